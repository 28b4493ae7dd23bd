// Sent as text each time: they are short, and EVALSHA fails inside a pipeline once Redis has restarted.

export interface Script {
  text: string;
  /** Each key is followed by the key of its lock. */
  usesLock: boolean;
}

/** Runs `body` for each key, with that key's own `parameters`, and lists the replies. */
function forEach(keys: ['key'] | ['key', 'lock'], parameters: string[], body: string): Script {
  const [width, count] = [keys.length, parameters.length];
  const ownKeys = keys.map((_, index) => `KEYS[${width} * (i - 1) + ${index + 1}]`);
  const text = `local function each(${[...keys, ...parameters].join(', ')}) ${body} end
local replies = {}
for i = 1, #KEYS / ${width} do
  replies[i] = each(${ownKeys.join(', ')}, unpack(ARGV, ${count} * (i - 1) + 1, ${count} * i)) or 0
end
return replies`;
  return { text, usesLock: keys.length > 1 };
}

export const LOCK = forEach(
  ['key', 'lock'],
  ['token', 'ttl', 'unlessStored'],
  `local value = redis.call('get', key)
  if (value and unlessStored == '1') or redis.call('exists', lock) == 1 then return {0, value} end
  if ttl ~= '0' then redis.call('set', lock, token, 'px', ttl) end
  return {1, value}`,
);

export const RENEW = forEach(
  ['key', 'lock'],
  ['token', 'ttl'],
  `if redis.call('get', lock) == token then redis.call('pexpire', lock, ttl) end`,
);

// With pcall, so that a Redis that is out of memory still frees the locks of the keys that follow.
export const RELEASE = forEach(
  ['key', 'lock'],
  ['token', 'value', 'ttl'],
  `if redis.call('get', lock) == token then redis.call('del', lock) end
  if ttl ~= '0' then redis.pcall('set', key, value, 'px', ttl) end`,
);

export const COUNT = forEach(
  ['key'],
  ['window'],
  `if redis.call('set', key, 1, 'nx', 'px', window) then return {1, tonumber(window)} end
  return {redis.call('incr', key), redis.call('pttl', key)}`,
);

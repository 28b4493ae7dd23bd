// Sent as text each time: they are short, and EVALSHA fails inside a pipeline once Redis has restarted.

/** Runs `body` for each pair of a key and its lock, with that pair's own `parameters`, and lists the replies. */
function forEachKey(parameters: string[], body: string): string {
  const count = parameters.length;
  return `local function each(key, lock, ${parameters.join(', ')}) ${body} end
local replies = {}
for i = 1, #KEYS / 2 do
  replies[i] = each(KEYS[2 * i - 1], KEYS[2 * i], unpack(ARGV, ${count} * (i - 1) + 1, ${count} * i)) or 0
end
return replies`;
}

export const LOCK = forEachKey(
  ['token', 'ttl', 'unlessStored'],
  `local value = redis.call('get', key)
  if (value and unlessStored == '1') or redis.call('exists', lock) == 1 then return {0, value} end
  if ttl ~= '0' then redis.call('set', lock, token, 'px', ttl) end
  return {1, value}`,
);

export const RENEW = forEachKey(
  ['token', 'ttl'],
  `if redis.call('get', lock) == token then redis.call('pexpire', lock, ttl) end`,
);

// With pcall, so that a Redis that is out of memory still frees the locks of the keys that follow.
export const RELEASE = forEachKey(
  ['token', 'value', 'ttl'],
  `if redis.call('get', lock) == token then redis.call('del', lock) end
  if ttl ~= '0' then redis.pcall('set', key, value, 'px', ttl) end`,
);

export const COUNT = forEachKey(
  ['window'],
  `redis.call('set', key, 0, 'nx', 'px', window)
  return {redis.call('incr', key), redis.call('pttl', key)}`,
);

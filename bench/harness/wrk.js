import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { fileOfUsers, SHOP_TOKENS } from './users.js';

const SCRIPT = fileURLToPath(new URL('load.lua', import.meta.url));
/** More than one Node process can verify, so the users never run out. */
const MOST_USERS_PER_SECOND = 25_000;
let runs = 0;

// For printable ASCII and newlines, a JSON string is also a Lua string.
const toLua = (value) => (Array.isArray(value) ? `{${value.map(toLua).join(',')}}` : JSON.stringify(value));

/** Reserves `count` numbers of a sequence that this deployment has not been sent, and gives the first. */
export function advance({ cursors }, sequence, count) {
  const first = cursors[sequence] ?? 0;
  cursors[sequence] = first + count;
  return first;
}

/** One run of wrk. `onBegin` is called with its first request, after its own preparations. */
export async function runWrk(stack, deployment, workload, { connections, seconds, onBegin }) {
  const { server, processes } = deployment;
  const sequence = workload.users ?? workload.name;
  const first = advance(deployment, sequence, 0);
  const described = workload.load(stack.fixtures);
  const usersNeeded = described.cycle ?? first + MOST_USERS_PER_SECOND * (seconds + 0.5);

  const load = {
    ...described,
    first,
    users: workload.users && fileOfUsers(workload.users, usersNeeded),
    shopTokens: described.followUp && SHOP_TOKENS,
    anyOrder: server.isFixed,
  };
  const fields = Object.entries(load).filter(([, value]) => value !== undefined);
  const file = join(stack.folder, `load-${++runs}.lua`);
  writeFileSync(file, `return {${fields.map(([name, value]) => `${name}=${toLua(value)}`).join(',')}}`);

  const flags = ['-t1', `-c${connections}`, `-d${Math.ceil(seconds)}`, '--timeout', '10', '-s', SCRIPT];
  const wrk = spawn('wrk', [...flags, `${processes[0].origin}/graphql`, '--', file], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  let result, timer;
  createInterface({ input: wrk.stdout }).on('line', (line) => {
    if (line === 'began') {
      onBegin?.();
      // wrk takes only whole seconds, but reports as usual when it is interrupted.
      if (!Number.isInteger(seconds)) timer = setTimeout(() => wrk.kill('SIGINT'), seconds * 1000);
    }
    if (line.startsWith('result ')) result = JSON.parse(line.slice('result '.length));
    if (line.startsWith('sample ')) result.sample = line.slice('sample '.length) || undefined;
  });
  const [code, signal] = await once(wrk, 'close');
  clearTimeout(timer);
  rmSync(file);
  if (!result)
    throw new Error(`wrk ended with ${signal ?? `status ${code}`} on ${server.name}, ${workload.name}.`);
  advance(deployment, sequence, result.sent);
  return result;
}

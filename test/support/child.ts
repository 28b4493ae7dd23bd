/** A Node process of a test's own, with its output kept. */
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { waitUntil } from '../../src/cli/services/wait.js';
import { tieToOwnLife } from '../../src/cli/services/watchdog.js';
import { onCleanup } from './cleanup.js';
import { cleanEnvironment, ROOT } from './environment.js';

const KEPT_LINES = 100_000;
const TIMEOUT_MS = 60_000;

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface ChildOptions {
  /** `undefined` leaves a variable out. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

/** Killed on cleanup, when its last lines are shown if the test failed. */
export function spawnNode(args: string[], { env, cwd = ROOT }: ChildOptions = {}) {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...cleanEnvironment(), ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  tieToOwnLife(child, 'SIGKILL');

  const logs: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on('line', (line) => {
      if (logs.push(line) > KEPT_LINES) logs.splice(0, KEPT_LINES / 2);
    });
  }
  let exit: Exit | undefined;
  child.on('close', (code, signal) => (exit = { code, signal }));

  const tail = () => `Process ${child.pid} last printed:\n${logs.slice(-15).join('\n')}`;
  const exited = async (): Promise<Exit> => {
    if (await waitUntil(() => exit !== undefined, TIMEOUT_MS)) return exit!;
    throw new Error(`It did not exit within ${TIMEOUT_MS} ms. ${tail()}`);
  };
  const end = (signal: NodeJS.Signals) => {
    child.kill(signal);
    child.kill('SIGCONT');
    return exited();
  };
  onCleanup(async ({ failed }) => {
    await end('SIGKILL');
    if (failed) console.error(`\n${tail()}`);
  });

  return {
    pid: child.pid!,
    /** The lines of stdout and stderr so far. */
    logs,
    /** Waits for a line that matches, and throws if the process ends without one. */
    async line(pattern: RegExp): Promise<string> {
      const find = () => logs.find((line) => pattern.test(line));
      await waitUntil(() => exit !== undefined || find() !== undefined, TIMEOUT_MS);
      const found = find();
      if (found === undefined) throw new Error(`No line matched ${pattern}. ${tail()}`);
      return found;
    },
    exited,
    stop: (signal: NodeJS.Signals = 'SIGTERM') => end(signal),
    kill: () => end('SIGKILL'),
    pause: () => void child.kill('SIGSTOP'),
    resume: () => void child.kill('SIGCONT'),
  };
}

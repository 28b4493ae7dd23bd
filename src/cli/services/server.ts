import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Account } from './account.js';
import { freePort } from './ports.js';
import { isRunning, readRecord, writeRecord } from './process-record.js';
import { lastLines } from './run.js';
import { waitUntil } from './wait.js';
import { tieToOwnLife } from './watchdog.js';

const START_TIMEOUT_MS = 60_000;
const STOP_TIMEOUT_MS = 10_000;
const PORT_ATTEMPTS = 3;
const RECORD = 'process.json';

/** What differs between one kind of server and another. */
export interface ServerKind {
  name: string;
  /** The log line that says it takes connections. A port that answers could be somebody else's. */
  ready: RegExp;
  stopSignal: NodeJS.Signals;
  /** Ends it at once, together with its children. */
  crashSignal: NodeJS.Signals;
}

export interface Server {
  pid: number;
  port: number;
  /** Resolves once the process has ended. Safe to call again. */
  stop(): Promise<void>;
  /** The same, with no chance to save or say goodbye. */
  crash(): Promise<void>;
}

interface Launch {
  program: string;
  args: (port: number) => string[];
  /** Its working folder, which also gets its log. */
  folder: string;
  account?: Account;
  port?: number;
}

/** Starts a server that cannot outlive this process, and resolves when it takes connections. */
export async function startServer(kind: ServerKind, launch: Launch): Promise<Server> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await startOnPort(kind, launch, launch.port ?? (await freePort()));
    } catch (error) {
      if (attempt === PORT_ATTEMPTS || !/already in use/i.test(String(error))) throw error;
    }
  }
}

async function startOnPort(kind: ServerKind, launch: Launch, port: number): Promise<Server> {
  const logFile = join(launch.folder, 'server.log');
  const log = openSync(logFile, 'w', 0o600);
  // Detached, so that Ctrl-C reaches only this process, which can then drain before its stores go.
  const child = spawn(launch.program, launch.args(port), {
    ...launch.account,
    cwd: launch.folder,
    env: { PATH: process.env.PATH, LC_ALL: 'C' },
    detached: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  tieToOwnLife(child, kind.crashSignal);
  await once(child, 'spawn');
  const pid = child.pid!;

  const ended = (): boolean => child.exitCode !== null || child.signalCode !== null;
  const send = (signal: NodeJS.Signals): void => void child.kill(signal);
  const stop = (): Promise<void> => end([kind.stopSignal, kind.crashSignal], send, ended);
  const crash = (): Promise<void> => end([kind.crashSignal], send, ended);
  const logged = (): string => readFileSync(logFile, 'utf8');

  try {
    writeRecord(join(launch.folder, RECORD), pid);
    const inTime = await waitUntil(() => ended() || kind.ready.test(logged()), START_TIMEOUT_MS);
    if (inTime && !ended()) return { pid, port, stop, crash };
    throw new Error(`${kind.name} did not start. ${logFile} ends:\n${lastLines(logged())}`);
  } catch (error) {
    await crash();
    throw error;
  }
}

/** Ends the server last started in `folder` if that very process still runs, and returns the id it had. */
export async function endLeftover(kind: ServerKind, folder: string): Promise<number | undefined> {
  const record = readRecord(join(folder, RECORD));
  if (!record) return undefined;
  const send = (signal: NodeJS.Signals): void => {
    try {
      process.kill(record.pid, signal);
    } catch (error) {
      if (isRunning(record)) throw error;
    }
  };
  await end([kind.crashSignal], send, () => !isRunning(record));
  return record.pid;
}

async function end(
  signals: NodeJS.Signals[],
  send: (signal: NodeJS.Signals) => void,
  ended: () => boolean,
): Promise<void> {
  for (const signal of [...signals, 'SIGKILL' as const]) {
    if (ended()) return;
    send('SIGCONT');
    send(signal);
    await waitUntil(ended, STOP_TIMEOUT_MS);
  }
}

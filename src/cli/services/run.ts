import { execFile, type ExecFileOptions } from 'node:child_process';
import { basename } from 'node:path';
import { tieToOwnLife } from './watchdog.js';

export function lastLines(text: string): string {
  return text.trim().split('\n').slice(-8).join('\n');
}

/** Runs a program to its end and returns what it printed. A failure quotes its last lines. */
export function run(program: string, args: string[], options: ExecFileOptions = {}): Promise<string> {
  const settings = { cwd: '/', timeout: 120_000, maxBuffer: 2 ** 24, ...options, encoding: 'utf8' as const };
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, settings, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const reason = error.killed ? 'took too long' : 'failed';
      reject(new Error(`${basename(program)} ${reason}: ${lastLines(stdout + stderr) || error.message}`));
    });
    tieToOwnLife(child, 'SIGTERM');
  });
}

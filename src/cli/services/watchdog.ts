import { spawn, type ChildProcess } from 'node:child_process';

/**
 * Runs a shell script once this process has ended, however it ends: the script waits on a pipe that
 * the system closes even after SIGKILL. Returns a function that calls it off.
 */
export function afterOwnExit(script: string, args: string[]): () => void {
  const watchdog = spawn('/bin/sh', ['-c', `read _; ${script}`, 'breakwater-watchdog', ...args], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watchdog.unref();
  return () => void watchdog.kill('SIGKILL');
}

/** Sends `signal` to `child` if this process ends first. */
export function tieToOwnLife(child: ChildProcess, signal: NodeJS.Signals): void {
  if (child.pid === undefined) return;
  // A paused process acts on no signal but SIGKILL, so it and its children are woken.
  const script = 'kill -s CONT "$1" $(pgrep -P "$1"); kill -s "$2" "$1"';
  // Called off at the child's exit, after which its id may go to another process.
  child.once('exit', afterOwnExit(script, [String(child.pid), signal.slice('SIG'.length)]));
}

import { spawnSync } from 'node:child_process';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';

/** Names one process for good: an id alone is reused, but not with the same start time. */
export interface ProcessRecord {
  pid: number;
  startedAt: string | undefined;
}

export function writeRecord(file: string, pid: number): void {
  writeFileSync(`${file}.draft`, JSON.stringify({ pid, startedAt: startTime(pid) }));
  renameSync(`${file}.draft`, file);
}

export function readRecord(file: string): ProcessRecord | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as ProcessRecord;
  } catch {
    return undefined;
  }
}

export function isRunning({ pid, startedAt }: ProcessRecord): boolean {
  return startedAt !== undefined && startTime(pid) === startedAt;
}

/** Undefined for a process that has ended, even if it lingers because nothing reaps it. */
function startTime(pid: number): string | undefined {
  if (process.platform !== 'linux') {
    const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
    const { stdout } = spawnSync('ps', ['-o', 'state=,lstart=', '-p', String(pid)], {
      encoding: 'utf8',
      env,
    });
    return /^[^Z\s]\S*\s+(.+)/.exec(stdout.trim())?.[1];
  }
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return fields[0] === 'Z' ? undefined : `${boot}/${fields[19]}`;
  } catch {
    return undefined;
  }
}

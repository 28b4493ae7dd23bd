import { spawnSync } from 'node:child_process';
import { chmodSync, chownSync, mkdirSync } from 'node:fs';

/** Whom a program runs as, in the shape that `spawn` takes. Empty for the current user. */
export interface Account {
  uid?: number;
  gid?: number;
}

const NOBODY = 65534;
let unprivileged: Account | undefined;

export const isRoot = (): boolean => process.getuid?.() === 0;

/** Postgres refuses to run as root, so root lends it the `postgres` user, or else `nobody`. */
export function postgresAccount(): Account {
  if (!isRoot()) return {};
  return (unprivileged ??= lookUp('postgres') ?? lookUp('nobody') ?? { uid: NOBODY, gid: NOBODY });
}

function lookUp(name: string): Account | undefined {
  const id = (flag: string): number => parseInt(spawnSync('id', [flag, name], { encoding: 'utf8' }).stdout);
  const uid = id('-u');
  return uid > 0 ? { uid, gid: id('-g') } : undefined;
}

/** Asks the system rather than reading modes, so that every parent folder and ACL counts. */
export function canEnter(account: Account, folder: string): boolean {
  return spawnSync('/bin/sh', ['-c', 'cd "$1"', 'sh', folder], { ...account, cwd: '/' }).status === 0;
}

export function handOver(path: string, { uid, gid }: Account): void {
  if (uid !== undefined && gid !== undefined) chownSync(path, uid, gid);
}

/** Makes a folder that others can pass through but not list, whatever the umask is. */
export function makePassage(folder: string): string {
  if (mkdirSync(folder, { recursive: true })) chmodSync(folder, 0o711);
  return folder;
}

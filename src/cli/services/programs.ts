import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { postgresAccount } from './account.js';
import { advice, install, installedFolders, isExecutable, pathFolders } from './install.js';
import type { Package, Say } from './install.js';

const OLDEST_POSTGRES = 14;
const USUAL_FOLDERS = ['/usr/local/bin', '/usr/bin', '/opt/homebrew/bin', '/opt/local/bin'];

/** Folders that hold one folder for each version: Debian, Red Hat, Homebrew, MacPorts, Postgres.app. */
const POSTGRES_PARENTS: [parent: string, name: RegExp][] = [
  ['/usr/lib/postgresql', /^\d/],
  ['/usr', /^pgsql-/],
  ['/usr/local', /^pgsql$/],
  ['/opt/homebrew/opt', /^postgresql/],
  ['/usr/local/opt', /^postgresql/],
  ['/opt/local/lib', /^postgresql/],
  ['/Applications/Postgres.app/Contents/Versions', /^\d/],
];

const REDIS: Package = {
  name: 'Redis',
  conda: 'redis-server',
  apt: 'redis-server',
  brew: 'redis',
  dnf: 'redis',
  pacman: 'valkey',
  apk: 'redis',
};

const postgresPackage = (major?: number): Package => ({
  name: major ? `Postgres ${major}, which the existing data needs,` : `Postgres ${OLDEST_POSTGRES} or later`,
  conda: major ? `postgresql=${major}` : 'postgresql',
  apt: major ? `postgresql-${major}` : 'postgresql',
  brew: `postgresql@${major ?? 17}`,
  dnf: 'postgresql-server postgresql-contrib',
  pacman: 'postgresql',
  apk: `postgresql${major ?? ''} postgresql${major ?? ''}-contrib`,
});

/** The folder of Postgres's programs, installed under `home` if need be. Existing data needs its own `major`. */
export function ensurePostgres(home: string, say: Say, major?: number): Promise<string> {
  const suits = (folder: string): boolean => {
    const found = postgresMajor(folder);
    return major ? found === major : found >= OLDEST_POSTGRES;
  };
  const find = (): string | undefined =>
    [...pathFolders(), ...versionedFolders(), ...USUAL_FOLDERS, ...installedFolders(home)]
      .map((folder) => join(folder, 'initdb'))
      .filter(isExecutable)
      .map((initdb) => dirname(realpathSync(initdb)))
      .find(suits);
  return ensure(postgresPackage(major), find, home, say);
}

/** The path of Redis's or Valkey's server, installed under `home` if need be. */
export function ensureRedis(home: string, say: Say): Promise<string> {
  const find = (): string | undefined =>
    [...pathFolders(), ...USUAL_FOLDERS, ...installedFolders(home)]
      .flatMap((folder) => [join(folder, 'redis-server'), join(folder, 'valkey-server')])
      .find(isExecutable);
  return ensure(REDIS, find, home, say);
}

async function ensure(
  wanted: Package,
  find: () => string | undefined,
  home: string,
  say: Say,
): Promise<string> {
  const present = find();
  if (present) return present;
  await install(wanted, home, say);
  const installed = find();
  if (!installed) throw new Error(`${wanted.name} is still missing after the install. ${advice(wanted)}`);
  return installed;
}

/** Newest version first. */
function versionedFolders(): string[] {
  return POSTGRES_PARENTS.filter(([parent]) => existsSync(parent)).flatMap(([parent, pattern]) =>
    readdirSync(parent)
      .filter((name) => pattern.test(name))
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((name) => join(parent, name, 'bin')),
  );
}

/** Asked as the user that will run it, so a copy that this user cannot reach gives NaN. */
function postgresMajor(folder: string): number {
  const options = { ...postgresAccount(), cwd: '/', timeout: 10_000, encoding: 'utf8' as const };
  const { stdout } = spawnSync(join(folder, 'postgres'), ['--version'], options);
  return Number(/\) (\d+)/.exec(stdout ?? '')?.[1]);
}

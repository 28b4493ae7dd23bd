import { accessSync, constants, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { isRoot, makePassage } from './account.js';
import { run } from './run.js';

const INSTALL_TIMEOUT_MS = 600_000;
const COMPLETE = '.complete';

export type Say = (line: string) => void;

/** A program's name for people, and for each package manager. */
export interface Package {
  name: string;
  conda: string;
  apt: string;
  brew: string;
  dnf: string;
  pacman: string;
  apk: string;
}

export function pathFolders(): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder));
}

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function onPath(name: string): string | undefined {
  return pathFolders()
    .map((folder) => join(folder, name))
    .find(isExecutable);
}

/** The `bin` folders of the finished installs under `home`. */
export function installedFolders(home: string): string[] {
  const programs = join(home, 'programs');
  return (existsSync(programs) ? readdirSync(programs) : [])
    .filter((name) => existsSync(join(programs, name, COMPLETE)))
    .map((name) => join(programs, name, 'bin'));
}

/** Installs a package if this machine has a way to, and otherwise throws what to do by hand. */
export async function install(wanted: Package, home: string, say: Say): Promise<void> {
  const micromamba = onPath('micromamba');
  const aptGet = isRoot() ? onPath('apt-get') : undefined;
  try {
    if (micromamba) return await installFromConda(micromamba, wanted, home, say);
    if (aptGet) return await installFromApt(aptGet, wanted, say);
  } catch (cause) {
    const reason = (cause as Error).message;
    throw new Error(`${wanted.name} could not be installed. ${advice(wanted)}\n${reason}`, { cause });
  }
  throw new Error(`${wanted.name} was not found. ${advice(wanted)}`);
}

async function installFromConda(micromamba: string, wanted: Package, home: string, say: Say): Promise<void> {
  const programs = makePassage(join(home, 'programs'));
  say(`${wanted.name} was not found: installing it with micromamba, from conda-forge, into ${programs}`);
  // A conda prefix cannot be moved into place, so each attempt has its own, marked when it is whole.
  const attempt = mkdtempSync(join(programs, `${wanted.conda.split('=')[0]}-`));
  const args = [
    'create',
    '-y',
    '-q',
    '-p',
    attempt,
    '--override-channels',
    '-c',
    'conda-forge',
    wanted.conda,
  ];
  // micromamba refuses a folder that exists, and Postgres's user must be able to read what it writes.
  rmSync(attempt, { recursive: true });
  const umask = process.umask(0o022);
  const installing = run(micromamba, args, { timeout: INSTALL_TIMEOUT_MS });
  process.umask(umask);
  try {
    await installing;
    writeFileSync(join(attempt, COMPLETE), '');
  } catch (error) {
    rmSync(attempt, { recursive: true, force: true });
    throw error;
  }
}

async function installFromApt(aptGet: string, wanted: Package, say: Say): Promise<void> {
  say(`${wanted.name} was not found: installing it with apt-get install ${wanted.apt}`);
  const options = { timeout: INSTALL_TIMEOUT_MS, env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  // One unreachable source fails the update, though the install may not need it.
  await run(aptGet, ['update'], options).catch((error: Error) => say(error.message));
  await run(aptGet, ['install', '-y', '--no-install-recommends', wanted.apt], options);
}

export function advice(wanted: Package): string {
  const sudo = isRoot() ? '' : 'sudo ';
  const commands = {
    'apt-get': `${sudo}apt-get install ${wanted.apt}`,
    dnf: `${sudo}dnf install ${wanted.dnf}`,
    pacman: `${sudo}pacman -S ${wanted.pacman}`,
    apk: `${sudo}apk add ${wanted.apk}`,
    brew: `brew install ${wanted.brew}`,
  };
  const usual = process.platform === 'darwin' ? commands.brew : commands['apt-get'];
  const command = Object.entries(commands).find(([manager]) => onPath(manager))?.[1] ?? usual;
  return `Run \`${command}\`, or start the services in compose.yaml and set DATABASE_URL and REDIS_URL as it says.`;
}

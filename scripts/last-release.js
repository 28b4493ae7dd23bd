// Built copies of the releases, for the benchmark's baseline and the upgrade tests.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** Each release's commit, oldest first. */
const COMMITS = {
  '0.1.0': '8f1445d23c24b2b180b89fe336628330be8264bb',
  '0.2.0': '4d1bbb8b5de6886b0357bcb5abcf0cffd6ec5080',
};
export const RELEASES = Object.keys(COMMITS);

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const STEP_TIMEOUT_MS = 600_000;

const run = (cwd, program, ...args) => promisify(execFile)(program, args, { cwd, timeout: STEP_TIMEOUT_MS });

async function buildIn(draft, commit) {
  await run(ROOT, 'git', 'cat-file', '-e', `${commit}^{commit}`).catch((cause) => {
    throw new Error(
      `A release is built from commit ${commit}, which git cannot find here. ` +
        'It needs a clone with its history. In a shallow one, run `git fetch --unshallow`.',
      { cause },
    );
  });
  const archive = join(draft, 'source.tar');
  await run(ROOT, 'git', 'archive', '--output', archive, commit);
  await run(draft, 'tar', '-xf', archive);
  await rm(archive);
  // NODE_ENV=production would leave out the compiler.
  await run(draft, 'npm', 'ci', '--include=dev', '--prefer-offline', '--no-audit', '--no-fund');
  // `npm ci` has built it already, unless the user has turned scripts off.
  await run(draft, process.execPath, 'scripts/build.js');
}

/** The copy's folder, with its command at `bin/breakwater.js`. The first call takes about a minute. */
export async function builtRelease(version) {
  const commit = COMMITS[version];
  const folder = join(ROOT, '.breakwater', 'releases', commit.slice(0, 7));
  if (existsSync(folder)) return folder;
  await mkdir(dirname(folder), { recursive: true });
  // It gets its name only once it is whole, so an interrupted build is never taken for a copy.
  const draft = await mkdtemp(`${folder}-draft-`);
  try {
    await buildIn(draft, commit);
    await rename(draft, folder);
  } catch (error) {
    // Another process may have finished first.
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}

export const lastRelease = () => builtRelease(RELEASES.at(-1));

import { cpSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../support/index.js';
import { packTarball } from '../examples.js';
import { installInEmptyFolder } from '../tools.js';

/** Gives a function that installs the tarball and these packages once, for all the suites of a file, beside host/. */
export function sharedInstall(packages: string[], finish?: (folder: string) => Promise<unknown>) {
  async function install(): Promise<string> {
    // Prisma's scripts would download an engine that only its migrations use.
    const installed = await installInEmptyFolder('--ignore-scripts', ...packages, await packTarball());
    // Where it is, it would be removed when the first suite ends.
    const folder = mkdtempSync(join(tmpdir(), 'stacks-'));
    process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
    renameSync(installed, folder);
    cpSync(join(ROOT, 'test/install/stacks/host'), join(folder, 'host'), { recursive: true });
    await finish?.(folder);
    return folder;
  }
  let installing: Promise<string> | undefined;
  return () => (installing ??= install());
}

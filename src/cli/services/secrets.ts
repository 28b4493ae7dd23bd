import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stateFolder } from './folders.js';

/** The secret in `file`, generated on first use and readable by its owner alone. */
export function keptSecret(file: string): string {
  if (!existsSync(file)) {
    // A link appears whole or not at all, so two first uses at once agree on one secret.
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, randomBytes(32).toString('hex'), { mode: 0o600 });
    try {
      linkSync(draft, file);
    } catch (error) {
      if (!existsSync(file)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(file, 'utf8').trim();
}

/** The JWT secret for development. `root` is the folder that holds `.breakwater/`. */
export function developmentSecret(root: string): string {
  return keptSecret(join(stateFolder(root), 'jwt-secret'));
}

import { chmodSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { canEnter, makePassage, postgresAccount } from './account.js';

// Unlike a temporary folder, nothing cleans this one up and no other user can plant a name in it.
const OUTSIDE = '/var/lib/breakwater';

export function stateFolder(root: string): string {
  return makePassage(resolve(root, '.breakwater'));
}

/**
 * Where Postgres's data and installed programs go: `.breakwater/`, unless the user that root runs
 * Postgres as cannot reach it. The other folder is noted in `.breakwater/`, so that the next start
 * finds it, and a new clone at the same path does not.
 */
export function postgresHome(root: string): string {
  const state = stateFolder(root);
  const note = join(state, 'postgres-location');
  const noted = existsSync(note) ? readFileSync(note, 'utf8').trim() : '';
  if (existsSync(noted)) return noted;
  if (canEnter(postgresAccount(), state)) return state;

  const home = mkdtempSync(join(makePassage(OUTSIDE), 'project-'));
  chmodSync(home, 0o711);
  writeFileSync(note, `${home}\n`);
  return home;
}

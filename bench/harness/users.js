// Numbered users, each with a token and an idempotency key of their own.
import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { stateFolder } from '../../dist/cli/services/index.js';
import { tokenFor } from './provider.js';
import { ROOT } from './servers.js';

const BATCH = 10_000;

/** Where each group's numbers begin. Nobody is in two, so a new user is new to every cache. */
export const GROUPS = { newcomers: 0, regulars: 1e9, viewers: 2e9, driven: 3e9, invited: 4e9 };

/** The shop's workers, who confirm orders. One alone would reach the rate limit for a user. */
export const SHOP_TOKENS = Array.from({ length: 100 }, (_, index) => tokenFor(`shop-${index}`, ['admin']));

// Scattered, as real ids are: in order, they would all land on one page of each index.
const hexOf = (number) => (Math.imul(number, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0');

export const userIdOf = (number) => `user-${hexOf(number)}`;

export const keyOf = (number) => `${hexOf(number)}-0000-4000-8000-000000000000`;

export function userOf(number) {
  const id = userIdOf(number);
  return { id, token: tokenFor(id), key: keyOf(number) };
}

function lineOf(number) {
  const { key, token } = userOf(number);
  return `${key} ${token}\n`;
}

export const LINE_LENGTH = lineOf(0).length;

export function parseUser(line) {
  const space = line.indexOf(' ');
  return { key: line.slice(0, space), token: line.slice(space + 1, -1) };
}

/**
 * A file of at least `count` users of a group, which is kept between runs. All its lines have one length, so that a
 * run can seek to its first user.
 */
export function fileOfUsers(group, count) {
  const first = lineOf(GROUPS[group]);
  const folder = join(stateFolder(ROOT), 'tokens');
  // Named after its first line, so that a change to the tokens starts a new file.
  const file = join(folder, `${group}-${createHash('sha256').update(first).digest('hex').slice(0, 8)}`);
  mkdirSync(folder, { recursive: true });
  appendFileSync(file, '');
  let written = Math.floor(statSync(file).size / LINE_LENGTH);
  // An interrupted run may have left half a line.
  truncateSync(file, written * LINE_LENGTH);
  for (; written < count; written += BATCH) {
    const from = GROUPS[group] + written;
    appendFileSync(file, Array.from({ length: BATCH }, (_, index) => lineOf(from + index)).join(''));
  }
  return file;
}

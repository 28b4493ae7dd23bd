import { createHmac, randomBytes } from 'node:crypto';
import { appendFileSync } from 'node:fs';

const BATCH = 10_000;
const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const HEADER = encode({ alg: 'HS256', typ: 'JWT' });

/** Numbered users, each with a token and a key of their own. `file` is how wrk gets them. */
export function createUsers(file) {
  const secret = randomBytes(32).toString('hex');
  const exp = Math.floor(Date.now() / 1000) + 24 * 3600;
  let written = 0;

  function user(number) {
    // Scattered, as real ids are: in order, they would all land on one page of each index.
    const hex = (Math.imul(number, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0');
    const signed = `${HEADER}.${encode({ sub: `user-${hex}`, exp })}`;
    const token = `${signed}.${createHmac('sha256', secret).update(signed).digest('base64url')}`;
    return { token, key: `${hex}-0000-4000-8000-000000000000` };
  }

  /** One line for each, all of one length, so that a run can seek to its first user. */
  function writeUpTo(count) {
    for (; written < count; written += BATCH) {
      const batch = Array.from({ length: BATCH }, (_, index) => user(written + index));
      appendFileSync(file, batch.map(({ key, token }) => `${key} ${token}\n`).join(''));
    }
  }

  return { secret, file, user, writeUpTo };
}

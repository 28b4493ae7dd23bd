/** A pool from `createPool`, through PgBouncer in transaction mode. */
import * as assert from 'uvu/assert';
import { createPool } from '../../src/core/index.js';
import { assertPromisesOnPool } from '../core/pool/host.js';
import { createDatabase, onCleanup, suite } from '../support/index.js';
import { startPooler } from '../support/pooler.js';

const test = suite('createPool through a pooler');

test('keeps the promises, and the format of rows, with named statements too', () =>
  assertPromisesOnPool(async (url) => (await startPooler(url)).url));

test('sslmode=require checks the certificate, as it does for pg', async () => {
  const { url } = await startPooler((await createDatabase({ empty: true })).url);
  const pool = createPool({ connectionString: url.replace(/\?.*/, '?sslmode=require') });
  onCleanup(() => pool.end());
  assert.match(await pool.query('select').catch((error) => error.message), /certificate/);
});

test.run();

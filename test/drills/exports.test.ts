/**
 * At full length: Four exports run at once in a 256 MB heap, each of 2,000 registrations with 20 answers of 1,000
 * Chinese characters.
 *
 * What must hold: All four finish, and plain reads go on.
 */
import { once } from 'node:events';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { addActivity } from '../server/support.js';
import { createDatabase, startInstance, suite } from '../support/index.js';
import { ADMIN, fieldOf, NO_CACHE, readActivity, times } from './kit/calls.js';
import { figure, sized, timed } from './kit/figures.js';
import { startLoops } from './kit/loops.js';

const test = suite('Exports');

const ROWS = sized(600, 2000);
/** Twenty answers of 1,000 characters, at three bytes each. */
const ROW_BYTES = 60_000;

test('four exports of the largest rows fit a heap of 256 MB, and plain reads go on', async () => {
  const db = await createDatabase();
  const id = await addActivity(db);
  const keys = times(20, (n) => `q${n}`);
  await db.query('update activity set questions = $2 where id = $1', [
    id,
    JSON.stringify(keys.map((key) => ({ key, label: key, required: false, choices: [] }))),
  ]);
  await db.query(
    `insert into registration (activity_id, user_id, answers) select $1, 'u' || n, $2 from generate_series(1, $3) n`,
    [id, JSON.stringify(keys.map((key) => ({ key, value: '防波堤前的海浪很平静'.repeat(100) }))), ROWS],
  );
  const api = await startInstance({ DATABASE_URL: db.url }, { nodeFlags: ['--max-old-space-size=256'] });

  async function download() {
    const headers = { authorization: `Bearer ${ADMIN.token}` };
    const request = get(`${api.url}/exports/registrations.csv?activityId=${id}`, { agent: false, headers });
    const [response] = await once(request, 'response');
    let bytes = 0;
    for await (const chunk of response) bytes += chunk.length;
    return Math.floor(bytes / ROW_BYTES / (ROWS / 100));
  }

  fieldOf(await readActivity(api, id));
  let slowestMs = 0;
  const reads = startLoops([
    async () => {
      const [elapsedMs] = await timed(async () => fieldOf(await readActivity(api, id, NO_CACHE)));
      slowestMs = Math.max(slowestMs, elapsedMs);
      await sleep(20);
    },
  ]);
  const [elapsedMs, percentages] = await timed(() => Promise.all(times(4, download)));
  assert.ok((await reads.stop()) > 0);
  assert.equal(percentages, [100, 100, 100, 100]);
  figure('Four exports of 2,000 rows of 60 KB', elapsedMs / 1000, 's');
  figure('The slowest read meanwhile', slowestMs, 'ms', 1000);
});

test.run();

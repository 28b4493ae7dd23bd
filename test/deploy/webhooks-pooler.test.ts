import * as assert from 'uvu/assert';
import { startReceiver } from '../sales/events/receiver.js';
import { readerOf, signUps } from '../sales/events/support.js';
import { addActivity } from '../server/support.js';
import { createDatabase, eventually, startInstance, suite } from '../support/index.js';
import { startPooler } from '../support/pooler.js';

const test = suite('events through PgBouncer in transaction mode');

test('one instance sends, and the other takes over when it is paused, with nothing out of order', async () => {
  const db = await createDatabase();
  const [activityId, receiver] = await Promise.all([addActivity(db), startReceiver('/')]);
  const { url } = await startPooler(db.url, { client_tls_sslmode: 'allow', default_pool_size: 2 });
  const env = { DATABASE_URL: url, WEBHOOK_URLS: receiver.url, WEBHOOK_SECRETS: receiver.secrets.join() };
  const first = await startInstance(env);
  await eventually(async () => (await db.query('select from job_lease')).length > 0);
  const second = await startInstance(env);

  await db.query(signUps(activityId, 'early', 20));
  await eventually(
    async () => (await db.query('select from webhook_cursor where delivered_through = 20')).length > 0,
  );
  assert.is(receiver.taken.length, 20);
  assert.is((await second.metrics()).value('breakwater_webhook_attempts_total'), 0);

  first.pause();
  await db.query(signUps(activityId, 'late', 20));
  await eventually(() => receiver.taken.length === 40, { timeoutMs: 20_000 });
  first.resume();
  assert.equal(
    receiver.taken,
    (await readerOf(second).read()).map(({ userId }) => userId),
  );
});

test.run();

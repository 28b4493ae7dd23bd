import * as assert from 'uvu/assert';
import { nextBatch, STATUSES } from '../../../src/sales/webhooks/cursors.js';
import { addActivity } from '../../server/support.js';
import {
  createDatabase,
  eventually,
  gate,
  runCommand,
  startInstance,
  suite,
  tokenFor,
} from '../../support/index.js';
import { settingsFor, startReceiver } from './receiver.js';
import { mutate, numbered, readerOf, signUps } from './support.js';

const test = suite('webhooks');

let db, activityId, mailer, other, instances;

const start = () => startInstance({ DATABASE_URL: db.url, ...settingsFor({ mailer, other }) });
const cursorOf = async ({ url }) =>
  (await db.query(`select * from webhook_cursor where address like $1`, [`${new URL(url).host}/%`]))[0];
const caughtUp = () =>
  eventually(async () => {
    const behind = `select from webhook_cursor, sale_event_feed where delivered_through < numbered_through
      union all select from sale_event_pending`;
    return (await db.query(behind)).length === 0;
  });
const command = (...args) => runCommand(['webhooks', ...args], { env: { DATABASE_URL: db.url } });

test.before(async () => {
  db = await createDatabase();
  activityId = await addActivity(db);
  await db.query(signUps(activityId, 'before'));
  [mailer, other] = await Promise.all([startReceiver('/t0ken'), startReceiver('/')]);
  instances = [await start(), await start()];
});

test.after.each(async () => {
  for (const receiver of [mailer, other]) receiver.answer = () => 204;
  await db.query('update webhook_cursor set retry_at = null');
  await caughtUp();
  for (const receiver of [mailer, other]) Object.assign(receiver, { tries: [], taken: [] });
});

test('a new URL gets what follows, signed, once from two instances and in order, beside an open transaction', async () => {
  const analyst = await db.connect();
  await analyst.query(`begin isolation level repeatable read; ${signUps(activityId, 'uncommitted')}`);
  await db.query(`insert into registration (activity_id, user_id, name, email)
    values ('${activityId}', 'ada', 'Ada Ångström', 'ada@example.com')`);
  await db.query(signUps(activityId, 'crowd', 230));
  await caughtUp();

  const [, ...feed] = await readerOf(instances[1]).read();
  assert.is(feed.length, 231);
  for (const { tries } of [mailer, other])
    assert.equal(
      tries.map(({ headers }) => headers['webhook-id']),
      feed.map(({ id }) => id),
    );
  const [{ id, type, createdAt, subjectId }] = feed;
  assert.equal(mailer.tries[0].event, {
    type,
    timestamp: createdAt,
    data: {
      id,
      userId: 'ada',
      subjectId,
      saleId: activityId,
      name: 'Ada Ångström',
      email: 'ada@example.com',
    },
  });
  assert.is(mailer.tries[0].headers.authorization, `Basic ${btoa('hook:pa55word')}`);
});

test("a receiver's webhooks are signed with its own secrets alone", async () => {
  await db.query(signUps(activityId, 'signed'));
  await caughtUp();
  const [ours, theirs] = [mailer, other].map(({ tries }) => tries[0].headers['webhook-signature'].split(' '));
  assert.equal([ours.length, theirs.length, new Set([...ours, ...theirs]).size], [2, 2, 4]);
});

test('a receiver that hangs delays no sale and no other receiver, and holds no transaction', async () => {
  const hang = gate();
  mailer.answer = () => hang.then(() => 200);
  await db.query(signUps(activityId, 'early'));
  await eventually(() => mailer.tries.length === 1);
  const { outcome } = await mutate(
    instances[0],
    await tokenFor('bo'),
    `register(activityId: "${activityId}") { outcome }`,
  );
  assert.is(outcome, 'OK');
  await eventually(() => other.taken.includes('bo'));
  assert.equal(mailer.taken, []);
  const open = `select from pg_stat_activity where datname = current_database() and state = 'idle in transaction'`;
  await eventually(async () => (await db.query(open)).length === 0);
  hang.open();
  await eventually(() => assert.equal(mailer.taken, ['early1', 'bo']));
});

test('a redirect is a failure, which is tried again later, shows in the metrics, and logs no secret', async () => {
  mailer.answer = (response) => (response.setHeader('location', '/elsewhere'), 307);
  await db.query(signUps(activityId, 'moved', 2));
  await eventually(async () => (await cursorOf(mailer)).failures >= 2);
  const [first, second] = mailer.tries;
  assert.ok(second.atMs - first.atMs >= 990);
  assert.equal(
    new Set(mailer.tries.map(({ path, event }) => `${path} ${event.data.userId}`)),
    new Set(['/t0ken moved1']),
  );

  const { receiver } = await cursorOf(mailer);
  let failed = 0;
  for (const instance of instances) {
    const metrics = await eventually(async () => {
      const read = await instance.metrics();
      return read.value('breakwater_webhook_backlog_events', { receiver }) === 2 && read;
    });
    assert.ok(metrics.value('breakwater_webhook_lag_seconds', { receiver }) > 0);
    failed += metrics.value('breakwater_webhook_attempts_total', { receiver, outcome: 'failed' });
    assert.not.match(metrics.text + instance.logs.join(), /t0ken|pa55word|whsec/);
  }
  assert.ok(failed >= 2);
  assert.match(instances.flatMap(({ logs }) => logs).join(), 'redirects are not followed');
});

test('Retry-After puts off the next try', async () => {
  mailer.answer = (response) => (response.setHeader('retry-after', '7200'), 429);
  await db.query(signUps(activityId, 'busy'));
  const { retry_at } = await eventually(async () => {
    const cursor = await cursorOf(mailer);
    return cursor.failures > 0 && cursor;
  });
  assert.is(Math.round((retry_at - Date.now()) / 60_000), 120);
});

test('a 410 stops the sending until the cursor is moved, and loses nothing', async () => {
  mailer.answer = () => 410;
  await db.query(signUps(activityId, 'gone'));
  await eventually(async () => assert.is((await cursorOf(mailer)).retry_at, Infinity));
  mailer.answer = () => 200;
  await db.query(signUps(activityId, 'behind'));
  assert.match((await command()).output, /mailer .*status 410, stopped/);
  assert.is(mailer.tries.length, 1);
  await command('move', ' Mailer', 'same');
  await eventually(() => assert.equal(mailer.taken, ['gone1', 'behind1']));
});

test('the command skips an event that is refused, and sends events again from an instant', async () => {
  mailer.answer = () => (mailer.tries.at(-1).event.data.userId === 'poison1' ? 400 : 200);
  await db.query(`select pg_sleep(0.002); ${signUps(activityId, 'poison', 2)}`);
  await eventually(async () => (await cursorOf(mailer)).failures > 0);
  assert.is((await command('move', mailer.url, 'Next')).code, 0);
  await eventually(() => assert.equal(mailer.taken, ['poison2']));

  await caughtUp();
  const { output } = await command('move', (await cursorOf(other)).receiver, other.tries[0].event.timestamp);
  assert.match(output, `${(await cursorOf(mailer)).receiver}  up to date`);
  await eventually(() => assert.equal(other.taken, ['poison1', 'poison2', 'poison1', 'poison2']));

  const unknown = await command('move', 'http://127.0.0.1/unknown', 'now');
  assert.equal([unknown.code, /No instance has named/.test(unknown.output)], [1, true]);
});

test('a cursor that is moved during a delivery stays where it was put', async () => {
  const hang = gate();
  mailer.answer = () => hang.then(() => 500);
  await db.query(signUps(activityId, 'skipped', 2));
  await eventually(() => mailer.tries.length === 1);
  await db.query('update webhook_cursor set delivered_through = numbered_through from sale_event_feed');
  mailer.answer = () => 200;
  hang.open();
  await db.query(signUps(activityId, 'later'));
  await eventually(() => assert.equal(mailer.taken, ['later1']));
});

test('a cut connection is a failure, and a success needs no end to its body', async () => {
  mailer.answer = (response) => new Promise(() => response.destroy());
  await db.query(signUps(activityId, 'cut', 2));
  await eventually(async () => assert.is((await cursorOf(mailer)).last_failure, 'ECONNRESET'));
  mailer.answer = (response) => new Promise(() => response.write(Buffer.alloc(100_000)));
  await db.query('update webhook_cursor set retry_at = null');
  await caughtUp();
  assert.is(mailer.tries.at(-1).event.data.userId, 'cut2');
});

test('an event that is pruned before it was taken is given up, with an error in the log', async () => {
  await db.query(
    `update webhook_cursor set retry_at = now() + interval '1 hour'; ${signUps(activityId, 'old', 2)}`,
  );
  await numbered(db);
  await db.query(`delete from sale_event where user_id <> 'old2'; update webhook_cursor set retry_at = null`);
  await eventually(() => assert.equal(mailer.taken, ['old2']));
  await eventually(() =>
    assert.match(instances.flatMap(({ logs }) => logs).join(), '"events":1,"msg":"events were pruned'),
  );
});

test('no statement that runs all the time is costed so high that Postgres would compile it', async () => {
  for (const { text, values } of [STATUSES, nextBatch({ name: 'any', address: 'any' })]) {
    const [{ 'QUERY PLAN': plans }] = await db.query(`explain (format json) ${text}`, values);
    assert.ok(plans[0].Plan['Total Cost'] < 20_000, text);
  }
});

test('the cursor and the wait for a retry outlast every instance', async () => {
  mailer.answer = () => 503;
  await db.query(signUps(activityId, 'owed'));
  await eventually(async () => (await cursorOf(mailer)).failures > 0);
  await Promise.all(instances.map((instance) => instance.kill()));
  await db.query(`update webhook_cursor set retry_at = now() + interval '1 hour' where failures > 0;
    update job_lease set expires_at = now(); ${signUps(activityId, 'meanwhile')}`);
  Object.assign(mailer, { answer: () => 200, tries: [] });
  await start();
  await eventually(() => other.taken.includes('meanwhile1'));
  assert.equal(mailer.tries, []);
  await db.query('update webhook_cursor set retry_at = now()');
  await eventually(() => assert.equal(mailer.taken, ['owed1', 'meanwhile1']));
});

test.run();

/** The old value never comes back, on either of two real processes. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import {
  dedicatedPostgres,
  dedicatedRedis,
  eventually,
  gate,
  startInstance,
  startProxy,
  suite,
  tokenFor,
} from '../support/index.js';

const test = suite('fresh');
const NO_CACHE = { headers: { 'cache-control': 'no-cache' } };
/** The promise itself: what was committed this long ago shows everywhere. */
const theBound = () => sleep(251);
let db, redis, proxy, a, b, admin;

test.before(async () => {
  [db, redis, admin] = await Promise.all([
    dedicatedPostgres(),
    dedicatedRedis(),
    tokenFor('root', ['admin']),
  ]);
  proxy = await startProxy(db.url);
  [a, b] = await Promise.all(
    [proxy.url, db.url].map((url) => startInstance({ DATABASE_URL: url, REDIS_URL: redis.url })),
  );
});

/** Each `shape` is another document, and so is not answered by an earlier finished response. */
async function title(instance, id, options?, shape = '') {
  const body = await instance.gql(`{ activity(id: "${id}") { title ${shape} } }`, {}, options);
  assert.equal(Object.keys(body), ['data'], JSON.stringify(body));
  return body.data.activity?.title ?? null;
}

const everywhere = async (id) =>
  new Set(await Promise.all([a, b].flatMap((at) => [title(at, id), title(at, id, {}, 'id')])));
const rename = (id, to, client = db) =>
  client.query('update activity set title = $2 where id = $1', [id, to]);
const insert = async () => (await db.query(`insert into activity (title) values ('old') returning id`))[0].id;

async function cached() {
  const id = await insert();
  assert.equal(await everywhere(id), new Set(['old']));
  return id;
}

test("after the instance's own write, and on another with no-cache", async () => {
  const id = await cached();
  for (let version = 0; version < 20; version++) {
    await a.gql(
      `mutation { updateActivity(idempotencyKey: "${randomUUID()}", id: "${id}", input: { title: "v${version}" }) { outcome } }`,
      {},
      { token: admin },
    );
    assert.equal(await Promise.all([title(a, id), title(b, id, NO_CACHE)]), [`v${version}`, `v${version}`]);
  }
});

test('250 ms after plain SQL, however the id is spelt', async () => {
  const id = await cached();
  assert.is(await title(a, id.toUpperCase()), 'old');
  await rename(id, 'new').then(theBound);
  assert.equal([await everywhere(id), await title(a, id.toUpperCase())], [new Set(['new']), 'new']);
});

test('after a slow reader finishes late', async () => {
  const id = await insert();
  const release = gate();
  await db.statements.reset();
  const held = proxy.holdAfter((bytes) => bytes.includes(id), release);
  const slow = title(a, id);
  await held;
  await eventually(async () => (await db.statements.dataReads()) === 1);
  await rename(id, 'new');
  await title(a, await insert(), NO_CACHE);
  release.open();
  assert.is(await slow, 'old');
  await theBound();
  assert.equal(await everywhere(id), new Set(['new']));
});

test('after Redis restarts from an old dump', async () => {
  const id = await cached();
  await eventually(async () => (await redis.client.keys(`*${id}}`)).length === 1);
  await redis.save();
  await rename(id, 'new');
  await redis.restart();
  assert.match(await redis.client.get((await redis.client.keys(`*${id}}`))[0]), '"old"');
  const newcomer = await startInstance({ DATABASE_URL: db.url, REDIS_URL: redis.url });
  await theBound();
  assert.not.match(newcomer.logs.join('\n'), 'not up to date');
  assert.equal([await title(newcomer, id), await everywhere(id)], ['new', new Set(['new'])]);
});

test('after a long transaction commits behind later ones', async () => {
  const [id, other, long] = [await insert(), await cached(), await db.connect()];
  await long.query('begin');
  await rename(id, 'new', long);
  await rename(other, 'later').then(theBound);
  assert.equal([await everywhere(other), await everywhere(id)], [new Set(['later']), new Set(['old'])]);
  await long.query('commit').then(theBound);
  assert.equal(await everywhere(id), new Set(['new']));
});

test('after TRUNCATE', async () => {
  const id = await cached();
  const list = async () => (await a.gql('{ activities { nodes { id } } }')).data.activities.nodes;
  assert.ok((await list()).length > 0);
  // It locks its tables one by one, so Postgres may end it for a deadlock with a background job.
  await eventually(() => db.query('truncate activity cascade'));
  await theBound();
  assert.equal([await everywhere(id), await list()], [new Set([null]), []]);
});

test('after Postgres is restored to an earlier state, where lost writes are not replayed either', async () => {
  const id = await cached();
  const earlier = await db.copy();
  const update = `mutation { updateActivity(idempotencyKey: "lost", id: "${id}", input: { title: "lost" }) { replayed } }`;
  await a.gql(update, {}, { token: admin }).then(theBound);
  assert.equal(await everywhere(id), new Set(['lost']));
  await db.restore(earlier);
  await eventually(() => Promise.all([a, b].map((instance) => title(instance, randomUUID(), NO_CACHE))));
  assert.equal(await everywhere(id), new Set(['old']));
  assert.equal((await b.gql(update, {}, { token: admin })).data, { updateActivity: { replayed: false } });
});

test.run();

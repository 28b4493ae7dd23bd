import * as assert from 'uvu/assert';
import { createDatabase, eventually, startInstance, suite, tokenFor } from '../support/index.js';
import { addActivity, REGISTER } from './sale.js';

const test = suite('HTTP caching');
const FOR_CDN = 'public, max-age=0, s-maxage=30, must-revalidate';

let database, plain, behindCdn, id, token;

test.before(async () => {
  database = await createDatabase();
  id = await addActivity(database);
  token = await tokenFor('ada');
  [plain, behindCdn] = await Promise.all(
    [undefined, '30'].map((CDN_MAX_AGE_SECONDS) =>
      startInstance({ DATABASE_URL: database.url, CDN_MAX_AGE_SECONDS }),
    ),
  );
});

const get = (instance, query, options?) =>
  instance.request(`/graphql?${new URLSearchParams({ query })}`, options);
const activity = (fields, of = id) => `{ activity(id: "${of}") { ${fields} } }`;

/** Asks twice, since the second answer may be a kept one, which another piece of code writes. */
async function cacheControl(instance, query, options?) {
  const first = (await get(instance, query, options)).headers['cache-control'];
  assert.is((await get(instance, query, options)).headers['cache-control'], first);
  return first;
}

test('a public answer must be revalidated, unless the operator allows a CDN some seconds', async () => {
  for (const options of [{}, { token }]) {
    assert.is(await cacheControl(plain, activity('title remaining'), options), 'no-cache');
    assert.is(await cacheControl(behindCdn, activity('title remaining'), options), FOR_CDN);
  }
});

test('an answer that looked at the viewer is private, signed in or not', async () => {
  for (const instance of [plain, behindCdn]) {
    for (const query of ['{ viewer { userId } }', activity('viewerRegistration { id }')]) {
      for (const options of [{}, { token }]) {
        assert.is(await cacheControl(instance, query, options), 'private, no-cache');
        assert.match((await get(instance, query, options)).headers.vary, 'Authorization');
      }
    }
  }
});

test('a CDN may keep a status until opensAt, and no longer', async () => {
  const fresh = { headers: { 'cache-control': 'no-cache' } };
  const soon = await addActivity(database, 'Soon', 25_000);
  const later = await addActivity(database, 'Later', 3_600_000);
  const [{ opens_at: opensAt }] = await database.query('select opens_at from activity where id = $1', [soon]);
  // The second answer is a kept one.
  for (const options of [fresh, {}]) {
    const secondsLeft = () => Math.floor((opensAt - Date.now()) / 1000);
    const before = secondsLeft();
    const { headers } = await get(behindCdn, activity('status', soon), options);
    const [, seconds] = /^public, max-age=0, s-maxage=(\d+), must-revalidate$/.exec(headers['cache-control']);
    assert.ok(seconds <= before && seconds >= secondsLeft(), `${seconds} of ${before}`);
  }
  assert.is(await cacheControl(behindCdn, activity('status', later), fresh), FOR_CDN);
});

test('errors and mutations are never stored', async () => {
  for (const query of [
    '{ nonsense }',
    '{ activities(first: 0) { nodes { id } } }',
    activity('registrations { nodes { id } }'),
  ]) {
    assert.match(await cacheControl(behindCdn, query), /^(private, )?no-store$/);
  }
  const body = JSON.stringify({ query: REGISTER, variables: { key: 'k', id } });
  assert.match((await behindCdn.request('/graphql', { body, token })).headers['cache-control'], 'no-store');
});

test('a batch is no more public than its least public part', async () => {
  const queries = [activity('title'), '{ viewer { userId } }'];
  for (const batch of [queries, queries.toReversed()]) {
    const body = JSON.stringify(batch.map((query) => ({ query })));
    const { headers } = await behindCdn.request('/graphql', { body, token });
    assert.match(headers['cache-control'], /private|no-store/);
    assert.is(headers.etag, undefined);
  }
});

test('an ETag gives 304 on any instance, until the answer changes', async () => {
  const query = activity('title');
  const { etag } = (await get(plain, query)).headers;
  const revalidate = (instance) => get(instance, query, { headers: { 'if-none-match': etag } });
  for (const [instance, policy] of [
    [plain, 'no-cache'],
    [behindCdn, FOR_CDN],
  ]) {
    const { status, text, headers } = await revalidate(instance);
    assert.equal([status, text, headers.etag, headers['cache-control']], [304, '', etag, policy]);
  }

  await database.query(`update activity set title = 'Renamed' where id = $1`, [id]);
  await eventually(async () => (await revalidate(plain)).status === 200);
  const { text, headers } = await revalidate(plain);
  assert.match(text, 'Renamed');
  assert.is.not(headers.etag, etag);
});

test.run();

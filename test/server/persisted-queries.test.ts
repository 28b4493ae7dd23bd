import * as assert from 'uvu/assert';
import { eventually, type Instance, sharedRedis, startInstance, suite, tokenFor } from '../support/index.js';
import {
  codeOf,
  extensionsFor,
  hashOf,
  pathFor,
  registerMutation,
  serve,
  type Served,
  titleQuery,
} from './support.js';

const test = suite<Served & { other: Instance }>('persisted queries');

test.before(async (context) => {
  Object.assign(context, await serve());
  context.other = await startInstance({ DATABASE_URL: context.db.url });
});

const post = async (api: Instance, params: object, token?: string) =>
  JSON.parse((await api.request('/graphql', { token, body: JSON.stringify(params) })).text);
const teach = (api: Instance, query: string) => post(api, { query, extensions: extensionsFor(query) });
const ask = (api: Instance, query: string) => post(api, { extensions: extensionsFor(query) });

test('a query taught to one instance runs on another, by POST, by GET and in a batch', async ({
  api,
  other,
  id,
}) => {
  const query = titleQuery(id);
  const extensions = extensionsFor(query);
  const expected = { data: { activity: { title: 'Night run' } } };
  assert.equal((await ask(other, query)).errors, [
    { message: 'PersistedQueryNotFound', extensions: { code: 'PERSISTED_QUERY_NOT_FOUND' } },
  ]);
  await eventually(async () => {
    assert.equal(await teach(api, query), expected);
    assert.equal(await ask(other, query), expected);
  });
  assert.equal(JSON.parse((await other.request(pathFor({ extensions }))).text), expected);
  assert.equal(await post(other, [{ extensions }]), [expected]);
});

test('a query whose answer is cached can be taught again after Redis has lost it', async ({ api, id }) => {
  const query = `query Again ${titleQuery(id)}`;
  const { client } = sharedRedis();
  const keys = () => client.keys(`${api.redisPrefix}*${hashOf(query)}*`);
  for (let round = 0; round < 3; round++) {
    await eventually(async () => {
      await teach(api, query);
      assert.is((await keys()).length, 1);
    });
    await client.del(await keys());
  }
});

test('an invalid or very long query is not kept', async ({ api }) => {
  for (const query of ['{ nope }', '{', `{ __typename } #${'x'.repeat(32_000)}`]) {
    await teach(api, query);
    assert.is(codeOf(await ask(api, query)), 'PERSISTED_QUERY_NOT_FOUND');
  }
});

test('a hash names only its own query, whatever a client or Redis says', async ({ api, other }) => {
  const query = '{ mine: __typename }';
  assert.is(
    codeOf(await post(api, { query: '{ __typename }', extensions: extensionsFor(query) })),
    'BAD_REQUEST',
  );
  assert.is(
    codeOf(await post(api, { extensions: { persistedQuery: { version: 1, sha256Hash: '*' } } })),
    'BAD_REQUEST',
  );
  assert.is(codeOf(await ask(api, query)), 'PERSISTED_QUERY_NOT_FOUND');

  const { client } = sharedRedis();
  const key = await eventually(async () => {
    await teach(api, query);
    return (await client.keys(`${api.redisPrefix}*${hashOf(query)}*`))[0] ?? false;
  });
  await client.set(key, '{ __typename }');
  assert.is(codeOf(await ask(other, query)), 'PERSISTED_QUERY_NOT_FOUND');
});

test('a persisted mutation still needs a POST', async ({ api, id }) => {
  const query = registerMutation(id);
  const extensions = extensionsFor(query);
  const token = await tokenFor('ada');
  await teach(api, query);
  assert.is((await api.request(pathFor({ extensions }), { token })).status, 405);
  assert.equal((await post(api, { extensions }, token)).data.register, { outcome: 'OK', replayed: false });
});

test('a mutation with a string in its text, which may be a secret, stays out of Redis', async ({
  api,
  other,
}) => {
  const inline = 'mutation { register(idempotencyKey: "k", activityId: "a", code: "presale") { outcome } }';
  const plain =
    'mutation ($s: String!, $id: ID!) { register(idempotencyKey: $s, activityId: $id, code: $s) { outcome } }';
  await eventually(async () => {
    for (const query of [inline, plain]) await teach(api, query);
    assert.is.not(codeOf(await ask(other, plain)), 'PERSISTED_QUERY_NOT_FOUND');
  });
  assert.is(codeOf(await ask(api, inline)), 'UNAUTHENTICATED');
  assert.is(codeOf(await ask(other, inline)), 'PERSISTED_QUERY_NOT_FOUND');
});

test.run();

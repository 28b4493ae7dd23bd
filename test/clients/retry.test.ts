import { ApolloClient, HttpLink, InMemoryCache } from '@apollo/client';
import { Client, fetchExchange } from '@urql/core';
import * as assert from 'uvu/assert';
import { createDatabase, eventually, startInstance, startProxy, suite, tokenFor } from '../support/index.js';
import { signUpByApollo, signUpByFetch, signUpByUrql } from './recipes.js';
import { addActivity } from './sale.js';

const test = suite('the retry recipe, against a server');

const RECIPES = {
  fetch: (url, token, id, options) => signUpByFetch({ url, token }, id, options),
  Apollo(uri, token, id, options) {
    const link = new HttpLink({ uri, headers: { authorization: `Bearer ${token}` } });
    return signUpByApollo(new ApolloClient({ link, cache: new InMemoryCache() }), id, options);
  },
  urql(url, token, id, options) {
    const fetchOptions = { headers: { authorization: `Bearer ${token}` } };
    return signUpByUrql(new Client({ url, fetchOptions, exchanges: [fetchExchange] }), id, options);
  },
};

let database, toPostgres, toServer, instance;

test.before(async () => {
  database = await createDatabase();
  toPostgres = await startProxy(database.url);
  instance = await startInstance({
    DATABASE_URL: toPostgres.url,
    RATE_LIMIT: 'on',
    RATE_LIMIT_PER_USER: '5',
    RATE_LIMIT_WINDOW_SECONDS: '1',
  });
  toServer = await startProxy(`${instance.url}/graphql`);
});

/** One intent for each client, each of another user, and a count of the retries that each makes. */
async function intents(label: string, { token = undefined, ...options } = {}) {
  const id = await addActivity(database);
  const made = Object.entries(RECIPES).map(async ([name, recipe]) => {
    const retries = [];
    const own = token ?? (await tokenFor(`${name} ${label}`));
    const onRetry = (retry) => retries.push(retry);
    return { name, token: own, retries, signUp: recipe(toServer.url, own, id, { onRetry, ...options }) };
  });
  const effects = async () =>
    (
      await database.query(
        `select capacity - remaining as taken, (select count(*)::int from registration where activity_id = $1) as rows
        from activity_seats where activity_id = $1`,
        [id],
      )
    )[0];
  return { clients: await Promise.all(made), effects };
}

const resultOf = ({ data: { register } }) => [register.outcome, register.replayed];

test('a reply that is dropped is asked for again, and replayed', async () => {
  const { clients, effects } = await intents('dropped', { firstWaitMs: 10 });
  for (const { name, signUp, retries } of clients) {
    void toServer.cutAfter((bytes) => bytes.includes('mutation'));
    assert.equal(resultOf(await signUp()), ['OK', true], name);
    assert.is(retries.length, 1, name);
  }
  assert.equal(await effects(), { taken: 3, rows: 3 });
});

test('UNAVAILABLE is retried after the advised wait, until Postgres is back', async () => {
  const { clients, effects } = await intents('unavailable');
  toPostgres.refuse();
  const results = Promise.all(clients.map(({ signUp }) => signUp()));
  await eventually(() => clients.every(({ retries }) => retries.length > 0));
  toPostgres.restore();
  for (const result of await results) assert.equal(resultOf(result), ['OK', false]);
  for (const { name, retries } of clients) assert.ok(retries[0].waitMs >= 500, name);
  assert.equal(await effects(), { taken: 3, rows: 3 });
});

test('a 429 and a 401 reach the recipe with their codes, and not as network errors', async () => {
  for (const { name, signUp, token } of (await intents('limited', { attempts: 1 })).clients) {
    await eventually(async () => {
      await Promise.all(Array.from({ length: 12 }, () => instance.gql('{ __typename }', {}, { token })));
      const [{ extensions }] = (await signUp()).errors;
      assert.is(extensions.code, 'RATE_LIMITED', name);
      assert.ok(extensions.retryAfterMs > 0, name);
    });
  }
  for (const { name, signUp, retries } of (await intents('refused', { token: 'not-a-token' })).clients) {
    assert.is((await signUp()).errors[0].extensions.code, 'UNAUTHENTICATED', name);
    assert.equal(retries, [], name);
  }
});

test('a double click, and a click after that, have one effect', async () => {
  const { clients, effects } = await intents('eager');
  for (const { name, signUp } of clients) {
    for (const result of await Promise.all([signUp(), signUp()]))
      assert.equal(resultOf(result), ['OK', false], name);
    assert.equal(resultOf(await signUp()), ['OK', true], name);
  }
  assert.equal(await effects(), { taken: 3, rows: 3 });
});

test.run();

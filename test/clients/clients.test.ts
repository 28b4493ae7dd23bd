import { createHash } from 'node:crypto';
import { ApolloClient, gql, HttpLink, InMemoryCache } from '@apollo/client';
import { BatchHttpLink } from '@apollo/client/link/batch-http';
import { PersistedQueryLink } from '@apollo/client/link/persisted-queries';
import { relayStylePagination } from '@apollo/client/utilities';
import { cacheExchange, Client, fetchExchange } from '@urql/core';
import relay from 'relay-runtime';
import * as assert from 'uvu/assert';
import { createDatabase, eventually, onCleanup, startInstance, suite, tokenFor } from '../support/index.js';
import { apolloLink } from './recipes.js';
import placesFragment from './relay/__generated__/documents_places.graphql.js';
import listQuery from './relay/__generated__/documentsListQuery.graphql.js';
import registerMutation from './relay/__generated__/documentsRegisterMutation.graphql.js';
import { addActivity, recordingFetch, REGISTER } from './sale.js';

const test = suite('real clients');

const TITLES = ['E', 'D', 'C', 'B', 'A'];
const LIST = `query List($after: String) {
  activities(first: 2, after: $after) { edges { cursor node { id title } } pageInfo { hasNextPage endCursor } }
}`;
const PLACES = 'query Places($id: ID!) { activity(id: $id) { id remaining } }';
const WATCH = 'subscription Watch($id: ID!) { activityChanged(id: $id) { id remaining } }';

const ids: Record<string, string> = {};
let database, url, otherUrl, headers;

test.before(async () => {
  database = await createDatabase();
  for (const title of TITLES.toReversed()) {
    ids[title] = await addActivity(database, title);
    // Two rows made within one millisecond would be ordered by their random ids.
    await database.query(`update activity set created_at = created_at - interval '1 s'`);
  }
  const instances = await Promise.all([1, 2].map(() => startInstance({ DATABASE_URL: database.url })));
  [url, otherUrl] = instances.map((instance) => `${instance.url}/graphql`);
  headers = { authorization: `Bearer ${await tokenFor('ada')}` };
});

const titlesOf = ({ edges }) => edges.map(({ node }) => node.title);

function apollo(link) {
  const cache = new InMemoryCache({
    typePolicies: { Query: { fields: { activities: relayStylePagination() } } },
  });
  const client = new ApolloClient({ link, cache });
  onCleanup(() => client.stop());
  return client;
}

test('Apollo pages by GET, and a mutation updates its cache', async () => {
  const { sent, fetch } = recordingFetch();
  const client = apollo(new HttpLink({ uri: url, headers, useGETForQueries: true, fetch }));
  const query = gql(LIST);
  let { pageInfo } = (await client.query({ query })).data.activities;
  while (pageInfo.hasNextPage) {
    const variables = { after: pageInfo.endCursor };
    ({ pageInfo } = (await client.query({ query, variables, fetchPolicy: 'network-only' })).data.activities);
  }
  assert.equal(titlesOf(client.readQuery({ query }).activities), TITLES);

  const places = { query: gql(PLACES), variables: { id: ids.A } };
  assert.is((await client.query(places)).data.activity.remaining, 10);
  await client.mutate({ mutation: gql(REGISTER), variables: { key: 'apollo', id: ids.A } });
  assert.is(client.readQuery(places).activity.remaining, 9);
  assert.equal(
    sent.map(({ method }) => method),
    ['GET', 'GET', 'GET', 'GET', 'POST'],
  );
});

test('a persisted query that Apollo taught one instance is known to the other', async () => {
  const sha256 = (text) => createHash('sha256').update(text).digest('hex');
  const ask = async (uri) => {
    const { sent, fetch } = recordingFetch();
    const persisted = new PersistedQueryLink({ sha256, useGETForHashedQueries: true });
    const client = apollo(persisted.concat(new HttpLink({ uri, fetch })));
    assert.equal(titlesOf((await client.query({ query: gql(LIST) })).data.activities), ['E', 'D']);
    return sent.map(
      ({ method, url, body }) => `${method} ${`${url}${body}`.includes('edges') ? 'text' : 'hash'}`,
    );
  };
  assert.equal(await ask(url), ['GET hash', 'POST text']);
  assert.equal(await ask(otherUrl), ['GET hash']);
});

test('Apollo sends queries and mutations in one batch, and one that fails spoils no other', async () => {
  const { sent, fetch } = recordingFetch();
  const client = apollo(new BatchHttpLink({ uri: url, headers, fetch, batchMax: 4, batchInterval: 60_000 }));
  const register = (key) =>
    client.mutate({ mutation: gql(REGISTER), variables: { key, id: ids.B }, errorPolicy: 'all' });
  const [list, first, again, bad] = await Promise.all([
    client.query({ query: gql(LIST) }),
    ...['batch', 'batch', ''].map(register),
  ]);
  assert.is(sent.length, 1);
  assert.equal(titlesOf(list.data.activities), ['E', 'D']);
  assert.equal([first, again].map(({ data }) => data.register.replayed).sort(), [false, true]);
  assert.is(again.data.register.activity.remaining, 9);
  assert.is(bad.error.errors[0].extensions.code, 'BAD_USER_INPUT');
});

test('Apollo subscribes through an SSE link', async () => {
  const client = apollo(apolloLink({ url, headers }));
  const seen = [];
  const watching = client
    .subscribe({ query: gql(WATCH), variables: { id: ids.C } })
    .subscribe(({ data }) => seen.push(data.activityChanged.remaining));
  onCleanup(() => watching.unsubscribe());
  await eventually(() => assert.equal(seen, [10]));
  await client.mutate({ mutation: gql(REGISTER), variables: { key: 'sse', id: ids.C } });
  await eventually(() => assert.equal(seen, [10, 9]));
});

test('urql pages, mutates and subscribes', async () => {
  const { sent, fetch } = recordingFetch();
  const client = new Client({
    url,
    fetch,
    fetchOptions: { headers },
    fetchSubscriptions: true,
    exchanges: [cacheExchange, fetchExchange],
  });
  const titles = [];
  for (let pageInfo = { hasNextPage: true }; pageInfo.hasNextPage;) {
    const { activities } = (await client.query(LIST, { after: pageInfo.endCursor })).data;
    titles.push(...titlesOf(activities));
    ({ pageInfo } = activities);
  }
  assert.equal(titles, TITLES);
  assert.equal(
    sent.map(({ method }) => method),
    ['GET', 'GET', 'GET'],
  );

  const seen = [];
  const watching = client
    .subscription(WATCH, { id: ids.D })
    .subscribe(({ data }) => seen.push(data.activityChanged.remaining));
  onCleanup(() => watching.unsubscribe());
  await eventually(() => assert.equal(seen, [10]));
  const remaining = async () => (await client.query(PLACES, { id: ids.D })).data.activity.remaining;
  assert.is(await remaining(), 10);
  assert.is((await client.mutation(REGISTER, { key: 'urql', id: ids.D })).data.register.outcome, 'OK');
  assert.is(await remaining(), 9);
  await eventually(() => assert.equal(seen, [10, 9]));
});

test('Relay pages a connection, mutates, and refetches through node', async () => {
  const network = relay.Network.create(async ({ text }, variables) => {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify({ query: text, variables }),
    });
    return response.json();
  });
  const environment = new relay.Environment({ network, store: new relay.Store(new relay.RecordSource()) });
  const load = (query, variables) => {
    environment.retain(relay.createOperationDescriptor(query, variables));
    return relay.fetchQuery(environment, query, variables).toPromise();
  };

  let { activities } = await load(listQuery, {});
  while (activities.pageInfo.hasNextPage) {
    ({ activities } = await load(listQuery, { after: activities.pageInfo.endCursor }));
  }
  assert.equal(titlesOf(activities), TITLES);

  const { register } = await new Promise((onCompleted, onError) => {
    const variables = { key: 'relay', id: ids.E };
    relay.commitMutation(environment, { mutation: registerMutation, variables, onCompleted, onError });
  });
  const stored = () =>
    environment.lookup(relay.getSelector(placesFragment, register.activity)).data.remaining;
  assert.equal([register.outcome, stored()], ['OK', 9]);

  await database.query('update activity_seats set capacity = 20, remaining = 19 where activity_id = $1', [
    ids.E,
  ]);
  await eventually(async () => {
    await load(placesFragment.metadata.refetch.operation, { id: ids.E });
    assert.is(stored(), 19);
  });
});

test.run();

/** Published Yoga plugins under `startServer`, each from its own package. */
import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { EnvelopArmorPlugin } from '@escape.tech/graphql-armor';
import { useHive } from '@graphql-hive/yoga';
import { useCSRFPrevention } from '@graphql-yoga/plugin-csrf-prevention';
import { useDeferStream } from '@graphql-yoga/plugin-defer-stream';
import { useDisableIntrospection } from '@graphql-yoga/plugin-disable-introspection';
import { createInlineSigningKeyProvider, extractFromHeader, useJWT } from '@graphql-yoga/plugin-jwt';
import { usePersistedOperations } from '@graphql-yoga/plugin-persisted-operations';
import { usePrometheus } from '@graphql-yoga/plugin-prometheus';
import { createSigner } from 'fast-jwt';
import { execute, GraphQLError, parse, subscribe } from 'graphql';
import { Registry } from 'prom-client';
import * as assert from 'uvu/assert';
import { defineFeature } from '../../src/server/index.js';
import {
  createDatabase,
  eventually,
  gate,
  JWT_SECRET,
  onCleanup,
  suite,
  tokenFor,
} from '../support/index.js';
import { serveHere } from '../server/in-process.js';
import { OVERSIZED } from '../server/oversized.js';
import { addActivity, codeOf, extensionsFor, pathFor, titleQuery } from '../server/support.js';

const test = suite('Yoga plugins');
let db, id, TITLE, held;
const NIGHT_RUN = { data: { activity: { title: 'Night run' } } };

const extras = defineFeature({
  name: 'extras',
  typeDefs: `
    extend type Query { subject: String numbers(count: Int!): [Int!] endless: [Int] }
    extend type Activity { later: String crash: String numbers(count: Int!): [Int!] }`,
  resolvers: {
    Query: {
      subject: (_, __, { jwt }) => jwt?.payload.sub,
      numbers: (_, { count }) => Array(count).fill(1),
      async *endless() {
        for (;;) yield 1;
      },
    },
    Activity: {
      later: async () => (await held, 'Later'),
      crash: async () => Promise.reject((await held, new Error('inner detail'))),
      numbers: async (_, { count }) => (await held, Array(count).fill(1)),
    },
  },
});

test.before(async () => {
  db = await createDatabase();
  id = await addActivity(db);
  TITLE = titleQuery(id);
});

/** With the default for kept answers, which would skip the plugins. */
async function serve(plugins, env = {}) {
  const options = { features: [extras], plugins, finishedResponses: undefined };
  const { api, stop } = await serveHere({ ...options, env: { DATABASE_URL: db.url, ...env } });
  const post = async (params, headers?) =>
    JSON.parse((await api.request('/graphql', { body: JSON.stringify(params), headers })).text);
  return { ...api, post, stop };
}

const messageOf = ({ errors }) => errors?.[0].message;
const limitOf = ({ errors }) => errors?.[0].extensions.limit;

test('csrf-prevention refuses a request that had no preflight, however often it was answered with one', async () => {
  const { request, gql } = await serve([useCSRFPrevention()]);
  const path = pathFor({ query: TITLE });
  for (let run = 0; run < 5; run++) {
    const allowed = await request(path, { headers: { 'x-graphql-yoga-csrf': '1' } });
    assert.equal(JSON.parse(allowed.text), NIGHT_RUN);
    const { status, text } = await request(path);
    assert.equal([status, messageOf(JSON.parse(text))], [403, 'Required CSRF header(s) not present']);
  }
  assert.equal(await gql(TITLE), NIGHT_RUN);
});

test("jwt can require the server's own tokens, which the server checks first", async () => {
  const { request, gql } = await serve([
    useJWT({
      signingKeyProviders: [createInlineSigningKeyProvider(JWT_SECRET)],
      tokenVerification: { algorithms: ['HS256'] },
    }),
  ]);
  assert.equal(await gql('{ subject viewer { userId } }', {}, { token: await tokenFor('ada') }), {
    data: { subject: 'ada', viewer: { userId: 'ada' } },
  });
  assert.is((await request(pathFor({ query: TITLE }))).status, 401);
  assert.is(codeOf(await gql(TITLE, {}, { token: 'nonsense' })), 'UNAUTHENTICATED');
});

test("jwt can check another issuer's tokens in another header, and they sign nobody in", async () => {
  const key = 'the secret of a partner, and not of this server';
  const { gql } = await serve([
    useJWT({
      signingKeyProviders: [createInlineSigningKeyProvider(key)],
      tokenLookupLocations: [extractFromHeader({ name: 'x-partner' })],
      tokenVerification: { algorithms: ['HS256'] },
    }),
  ]);
  const as = (secret) => ({ headers: { 'x-partner': createSigner({ key: secret })({ sub: 'partner' }) } });
  assert.equal(await gql('{ subject viewer { userId } }', {}, as(key)), {
    data: { subject: 'partner', viewer: null },
  });
  assert.is(messageOf(await gql(TITLE, {}, as(`not ${key}`))), 'Unauthenticated');
});

test("prometheus's metrics follow ours behind the same token, or have a path of their own", async () => {
  const token = 'a-token-that-guards-the-metrics-of-this-test';
  const metrics = { graphql_envelop_execute_resolver: true };
  const { request, gql, url } = await serve(
    [
      usePrometheus({ registry: new Registry(), metrics }),
      usePrometheus({ registry: new Registry(), endpoint: '/yoga' }),
    ],
    { METRICS_TOKEN: token },
  );
  assert.equal(await gql(`query Title ${TITLE}`), NIGHT_RUN);
  const { text } = await request('/metrics', { token });
  assert.match(text, /^breakwater_requests_total\{answer="executed"\} 1$/m);
  assert.match(text, /^graphql_envelop_request\{.*"Title".*\} 1$/m);
  assert.match(text, /^graphql_envelop_execute_resolver_count\{.*"activity".*\} 1$/m);
  assert.match(text, /^graphql_yoga_http_duration_count\{.*statusCode="200".*\} 1$/m);
  assert.match((await request('/yoga')).text, /^graphql_envelop_request\{.*"Title".*\} 1$/m);

  assert.is((await request('/metrics')).status, 401);
  assert.is((await request('/other', { headers: { host: 'shop/metrics?' } })).status, 404);
  const [dotted] = await once(get(url, { path: '/other/../metrics' }), 'response');
  assert.is(dotted.resume().statusCode, 404);
});

test('hive reports usage, at the latest when the server stops', async () => {
  const reports = [];
  const hive = createServer(async (request, response) => {
    const body = await buffer(request);
    reports.push(
      JSON.parse(String(request.headers['content-encoding'] === 'gzip' ? gunzipSync(body) : body)),
    );
    response.end('{}');
  }).listen(0, '127.0.0.1');
  onCleanup(() => (hive.closeAllConnections(), hive.close()));
  await once(hive, 'listening');
  const url = `http://127.0.0.1:${hive.address().port}`;
  const { gql, stop } = await serve([
    useHive({
      enabled: true,
      token: 'hvo1/of-this-test',
      usage: { target: 'shop/sales/test' },
      reporting: false,
      printTokenInfo: false,
      autoDispose: [],
      selfHosting: { graphqlEndpoint: `${url}/graphql`, usageEndpoint: `${url}/usage`, applicationUrl: url },
    }),
  ]);
  const headers = { 'x-graphql-client-name': 'till', 'x-graphql-client-version': '1' };
  assert.equal(await gql(`query Title ${TITLE}`, {}, { headers }), NIGHT_RUN);
  await stop();
  const [{ size, map, operations }] = reports;
  assert.equal([size, operations[0].metadata.client.name], [1, 'till']);
  assert.ok(Object.values(map)[0].fields.includes('Activity.title'));
});

test('disable-introspection judges each request, also of a document that another may send', async () => {
  const { gql } = await serve([
    useDisableIntrospection({ isDisabled: (request) => !request.headers.has('x-staff') }),
  ]);
  const query = '{ __schema { queryType { name } } }';
  for (let run = 0; run < 2; run++) {
    assert.is((await gql(query, {}, { headers: { 'x-staff': '1' } })).data.__schema.queryType.name, 'Query');
    assert.match(messageOf(await gql(query)), 'introspection has been disabled');
  }
  assert.equal(await gql(TITLE), NIGHT_RUN);
});

test('persisted-operations answers its own list and nothing else, by hash or by documentId', async () => {
  const deep = JSON.parse(OVERSIZED.find(([, limit]) => limit === 'depth')[2]).query;
  const list = { text: TITLE, parsed: parse(TITLE), deep: parse(deep) };
  const { post, request } = await serve([
    usePersistedOperations({
      getPersistedOperation: (key) => list[key],
      extractPersistedOperationId: ({ documentId, extensions }) =>
        documentId ?? extensions?.persistedQuery.sha256Hash,
    }),
  ]);
  const named = (sha256Hash) => ({ extensions: { persistedQuery: { version: 1, sha256Hash } } });
  assert.equal(
    await post([named('text'), named('parsed'), { documentId: 'text' }]),
    Array(3).fill(NIGHT_RUN),
  );
  assert.equal(JSON.parse((await request(pathFor(named('text')))).text), NIGHT_RUN);
  assert.is(limitOf(await post(named('deep'))), 'depth');
  const extensions = extensionsFor(TITLE);
  assert.is(messageOf(await post({ query: TITLE, extensions })), 'PersistedQueryOnly');
  assert.is(codeOf(await post({ extensions })), 'PERSISTED_QUERY_NOT_IN_LIST');
});

test("an automatic persisted query does not slip past a plugin's check on the query", async () => {
  let results = 0;
  const { post } = await serve([
    {
      onParams({ params, request }) {
        if (params.query?.includes('title') && !request.headers.has('x-staff'))
          throw new GraphQLError('Staff only.');
      },
      onExecutionResult: () => void results++,
    },
  ]);
  const extensions = extensionsFor(TITLE);
  for (const query of [TITLE, undefined])
    assert.equal(await post({ query, extensions }, { 'x-staff': '1' }), NIGHT_RUN);
  assert.equal([messageOf(await post({ extensions })), results], ['Staff only.', 2]);
});

/** The parts of an answer, as they come. */
async function inParts(url, query, accept = 'multipart/mixed') {
  const response = await fetch(url + pathFor({ query }), { headers: { accept } });
  let text = '';
  const ended = (async () => {
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) text += chunk;
  })();
  const parts = () => [...text.matchAll(/^(?:data: )?(\{.*\})\r?\n/gm)].map(([, json]) => JSON.parse(json));
  return { headers: response.headers, parts, all: () => ended.then(parts) };
}
const deferring = (fields) => `{ activity(id: "${id}") { title ... @defer { ${fields} } } }`;

test('defer-stream sends the first part before the rest is made, and masks errors in the rest', async () => {
  const { url, request, metrics } = await serve([useDeferStream()]);
  for (const accept of ['multipart/mixed', 'text/event-stream']) {
    held = gate();
    const { headers, parts, all } = await inParts(url, deferring('later crash'), accept);
    await eventually(() => assert.equal(parts(), [{ ...NIGHT_RUN, hasNext: true }]));
    assert.ok((await metrics()).value('breakwater_operations_running') > 0);
    held.open();
    const [{ data, errors }] = (await all())[1].incremental;
    assert.equal([data, errors[0].message], [{ later: 'Later', crash: null }, 'Unexpected error.']);
    assert.match(headers.get('cache-control'), 'no-store');
  }
  const streamed = await (await inParts(url, '{ numbers(count: 3) @stream(initialCount: 1) }')).all();
  assert.equal(
    streamed.flatMap(
      ({ data, incremental = [] }) => data?.numbers ?? incremental.flatMap(({ items }) => items),
    ),
    [1, 1, 1],
  );
  assert.is(
    (await request(pathFor({ query: deferring('later') }), { headers: { accept: 'application/json' } }))
      .status,
    406,
  );
});

test('all the parts together have the limits and the deadline of one answer', async () => {
  const { url, gql, metrics } = await serve([useDeferStream()], { OPERATION_TIMEOUT_SECONDS: '1' });
  const lastOf = async (query) => (await (await inParts(url, query)).all()).at(-1);
  held = undefined;
  const tooMany = await lastOf(`{ numbers(count: 60000) ${deferring('numbers(count: 60000)').slice(1)}`);
  assert.equal([limitOf(tooMany), tooMany.hasNext ?? false], ['values', false]);
  assert.ok(/^(BAD_USER_INPUT|UNAVAILABLE)$/.test(codeOf(await lastOf('{ endless @stream }'))));
  assert.ok(/^(BAD_USER_INPUT|UNAVAILABLE)$/.test(codeOf(await gql('{ endless }'))));
  held = gate();
  const late = await lastOf(deferring('later'));
  assert.equal([codeOf(late), late.hasNext], ['UNAVAILABLE', false]);
  await eventually(async () => (await metrics()).value('breakwater_operations_running') === 0);
});

test("graphql-armor's limits hold, and so do ours where its own are looser", async () => {
  const strict = await serve([EnvelopArmorPlugin({ maxTokens: { n: 30 }, maxAliases: { n: 1 } })]);
  for (let run = 0; run < 2; run++) {
    assert.equal(await strict.gql(TITLE), NIGHT_RUN);
    assert.match(messageOf(await strict.gql(`{ ${'subject '.repeat(40)} }`)), 'Token limit of 30');
    assert.match(messageOf(await strict.gql('{ a: subject b: subject }')), 'Aliases limit of 1');
    assert.not.match(messageOf(await strict.gql('{ subjet }')), '"subject"');
  }
  const huge = { n: 1e9 };
  const loose = await serve([
    EnvelopArmorPlugin({
      maxTokens: huge,
      maxAliases: huge,
      maxDepth: huge,
      maxDirectives: huge,
      costLimit: { maxCost: 1e9 },
    }),
  ]);
  for (const [title, limit, body] of OVERSIZED)
    assert.is(limitOf(JSON.parse((await loose.request('/graphql', { body })).text)), limit, title);
});

test("the limits hold under a plugin's own executor", async () => {
  const { gql, url } = await serve([
    {
      onExecute: ({ setExecuteFn }) => setExecuteFn(execute),
      onSubscribe: ({ setSubscribeFn }) => setSubscribeFn(subscribe),
    },
  ]);
  held = undefined;
  assert.equal(await gql(TITLE), NIGHT_RUN);
  assert.is(limitOf(await gql('{ numbers(count: 100000) }')), 'values');
  const query = `subscription { activityChanged(id: "${id}") { numbers(count: 100000) } }`;
  const { parts, all } = await inParts(url, query, 'text/event-stream');
  all().catch(() => {});
  await eventually(() => assert.is(limitOf(parts()[0]), 'values'));
});

test("a plugin's response is sent, and no other path leads to the API", async () => {
  const { request } = await serve([
    {
      onRequest({ request, endResponse, fetchAPI }) {
        if (request.headers.has('x-closed')) endResponse(new fetchAPI.Response('Closed', { status: 418 }));
      },
      onResponse({ response }) {
        for (const cookie of ['a=1', 'b=2']) response.headers.append('set-cookie', cookie);
      },
    },
  ]);
  const path = pathFor({ query: TITLE });
  const { status, text, headers } = await request(path, { headers: { 'x-closed': '1' } });
  assert.equal([status, text, headers['cache-control']], [418, 'Closed', 'no-store']);
  assert.equal((await request(path)).headers['set-cookie'], ['a=1', 'b=2']);
  assert.is((await request(`${path.replace('/graphql', '/other')}&end=/graphql`)).status, 404);
});

test.run();

import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { GraphQLError } from 'graphql';
import * as assert from 'uvu/assert';
import { defineFeature } from '../../src/server/index.js';
import { eventually, gate, suite, tokenFor } from '../support/index.js';
import { frontEnd, withPlugins } from './front-end.js';
import { serveHere } from './in-process.js';
import { addLongActivities, codeOf, pathFor, registerMutation, titleQuery } from './support.js';

const test = suite('the request path');
const never = () => new Promise(() => {});
const seen = [];
let api, db, id, entered;

const trouble = defineFeature({
  name: 'trouble',
  typeDefs: `
    scalar Anything
    extend type Query { stuck: Int, unwritable: Anything }
    extend type Subscription { stuck: Int, broken: Int }`,
  resolvers: {
    Query: { stuck: () => (entered?.open(), never()), unwritable: () => 1n },
    Subscription: {
      stuck: { subscribe: never },
      broken: {
        async *subscribe() {
          yield { broken: 1 };
          throw new Error('inner detail');
        },
      },
    },
  },
});

/** Each hook notes that it ran, and does what the header `x-<hook>` says. */
const hook = (name) => (payload) => {
  seen.push(name);
  const order = (payload.request ?? payload.context?.request)?.headers.get(`x-${name}`);
  if (order === 'hang') return never();
  if (order === 'throw') throw new Error('inner detail');
  if (order === 'refuse')
    throw new GraphQLError('Busy.', {
      extensions: { code: 'UNAVAILABLE', http: { status: 503, headers: { 'X-Why': 'busy' } } },
    });
  if (order === 'bad header')
    throw new GraphQLError('No.', { extensions: { http: { headers: { 'x-why': 'a\r\nb' } } } });
};
const HOOKS = [
  'onRequest',
  'onRequestParse',
  'onParams',
  'onContextBuilding',
  'onExecute',
  'onExecutionResult',
  'onResultProcess',
  'onResponse',
];
const plugin = {
  ...Object.fromEntries([...HOOKS, 'onSubscribe'].map((name) => [name, hook(name)])),
  onValidate({ context, addValidationRule }) {
    if (context.request.headers.has('x-strict'))
      addValidationRule((validation) => ({
        Field: () => validation.reportError(new GraphQLError('Not you.')),
      }));
  },
};

test.before(async () => {
  const env = { OPERATION_TIMEOUT_SECONDS: '1' };
  ({ api, db, id } = await serveHere({ features: [trouble], plugins: frontEnd.isYoga ? [plugin] : [], env }));
});

const post = (params, headers = {}, token = undefined) =>
  api.request('/graphql', { body: JSON.stringify(params), headers, token });
const TYPENAME = { query: '{ __typename }' };
const EVENTS = { accept: 'text/event-stream' };
const allPlacesFree = () =>
  eventually(async () => {
    const metrics = await api.metrics();
    return (
      metrics.value('breakwater_operations_running') + metrics.value('breakwater_subscriptions_open') === 0
    );
  });

async function raw(...lines) {
  const socket = connect(Number(new URL(api.url).port), '127.0.0.1');
  await once(socket, 'connect');
  socket.write([...lines, 'Host: test', 'Connection: close', '', ''].join('\r\n'));
  return text(socket);
}

test("a null for a field's default fails that field alone, in either order and every time", async () => {
  const fields = [
    'register(idempotencyKey: $k, activityId: $id) { outcome }',
    'placeOrder(idempotencyKey: "q", skuId: $id, quantity: $q) { outcome }',
  ];
  for (const [order, selection] of [fields, fields.toReversed()].entries()) {
    for (let run = 0; run < 10; run++) {
      const { data, errors } = await api.gql(
        `mutation ($k: String!, $id: ID!, $q: Int) { ${selection.join(' ')} }`,
        { k: 'k', id, q: null },
        { token: await tokenFor(`user ${order} ${run}`) },
      );
      assert.equal([data.register, errors.map(({ path }) => path)], [{ outcome: 'OK' }, [['placeOrder']]]);
    }
  }
});

test('whatever a resolver or a plugin does, the operation is answered and frees its place', async () => {
  const cases = [
    [{ query: '{ stuck }' }, {}, 'UNAVAILABLE'],
    [{ query: 'subscription { stuck }' }, { accept: '*/*' }, 'UNAVAILABLE'],
    [{ query: '{ unwritable }' }, {}, 'INTERNAL_SERVER_ERROR'],
  ];
  if (frontEnd.isYoga) {
    cases.push([TYPENAME, { 'x-onParams': 'bad header' }, 'INTERNAL_SERVER_ERROR']);
    for (const name of HOOKS) {
      cases.push([TYPENAME, { [`x-${name}`]: 'hang' }, 'UNAVAILABLE']);
      cases.push([TYPENAME, { [`x-${name}`]: 'throw' }, 'INTERNAL_SERVER_ERROR']);
    }
  }
  const replies = await Promise.all(cases.map(([params, headers]) => post(params, headers)));
  assert.equal(
    replies.map(({ text }) => codeOf(JSON.parse(text))),
    cases.map(([, , code]) => code),
  );
  assert.not.match(replies.map(({ text }) => text).join(), 'inner detail');
  await allPlacesFree();
});

test('an operation whose client has left frees its place too', async () => {
  entered = gate();
  const leaving = new AbortController();
  const sent = fetch(api.url + pathFor({ query: '{ stuck }' }), { signal: leaving.signal }).catch(() => {});
  await entered;
  leaving.abort();
  await sent;
  await allPlacesFree();
});

test('a stream that breaks ends with a masked error', async () => {
  const { text } = await post({ query: 'subscription { broken }' }, EVENTS);
  assert.match(text, /"broken":1.*Unexpected error.*event: complete/s);
  await allPlacesFree();
});

test("in a batch, nothing that another operation does hides a sign-up's outcome", async () => {
  await addLongActivities(db);
  const large = { query: '{ activities(first: 100) { nodes { description } } }' };
  const others = [...Array(12).fill(large), { query: '{ unwritable }' }, { query: '{ stuck }' }, null];
  const { status, text } = await post(
    [...others, { query: registerMutation(id) }],
    {},
    await tokenFor('batcher'),
  );
  const results = JSON.parse(text);
  assert.equal([status, results.at(-1)], [200, { data: { register: { outcome: 'OK', replayed: false } } }]);
  assert.ok(results.some(({ errors }) => errors?.[0].extensions.limit === 'answer'));
});

test('a mutation whose own answer is too long keeps its outcome', async () => {
  await db.query(`update activity set description = repeat('x', 50000) where id = $1`, [id]);
  const aliases = Array.from({ length: 90 }, (_, n) => `a${n}: description`);
  const query = `mutation { register(idempotencyKey: "k", activityId: "${id}") { outcome activity { ${aliases} } } }`;
  const { status, text } = await post(
    { query },
    { accept: 'application/graphql-response+json' },
    await tokenFor('long'),
  );
  const { data, errors } = JSON.parse(text);
  assert.equal(
    [status, data, errors[0].extensions.limit],
    [200, { register: { outcome: 'OK', activity: null } }, 'answer'],
  );
});

withPlugins(test)('a plugin sees every operation that executes', async () => {
  const token = await tokenFor('repeater');
  seen.length = 0;
  for (let run = 0; run < 20; run++) await post({ query: registerMutation(id) }, {}, token);
  assert.equal(seen, Array(20).fill(HOOKS).flat());
  await post({ query: 'subscription { broken }' }, EVENTS);
  assert.ok(seen.includes('onSubscribe'));
});

withPlugins(test)(
  "a plugin's rule judges a document that is known to be valid, and its status and headers are sent",
  async () => {
    await post(TYPENAME);
    assert.is(
      codeOf(JSON.parse((await post(TYPENAME, { 'x-strict': '1' })).text)),
      'GRAPHQL_VALIDATION_FAILED',
    );
    const { status, headers } = await post(TYPENAME, { 'x-onExecute': 'refuse' });
    assert.equal([status, headers['x-why'], headers['retry-after']], [503, 'busy', '1']);
  },
);

test('Accept is read with its weights, in any case', async () => {
  const [json, graphql] = ['application/json', 'application/graphql-response+json'];
  for (const [accept, expected] of [
    [`${graphql};q=0, ${json}`, json],
    [`${json};q=0.5, ${graphql}`, graphql],
    [`${json};q=0, */*`, graphql],
    [`${graphql}, ${json}`, graphql],
    ['Application/JSON; Charset=UTF-8', json],
    [`multipart/mixed;deferSpec=20220824, ${json}`, json],
    [`${json};q=0, text/event-stream`, 'text/event-stream'],
  ]) {
    assert.is((await post(TYPENAME, { accept })).headers['content-type'].split(';')[0], expected, accept);
  }
  assert.is((await post(TYPENAME, { accept: `${json};q=0` })).status, 406);
  const { headers } = await api.request(pathFor(TYPENAME), { headers: { accept: 'text/html;q=0, */*' } });
  assert.match(headers['content-type'], json);
});

test('multipart is valid HTTP', async () => {
  const [head, ...body] = (await raw(`GET ${pathFor(TYPENAME)} HTTP/1.1`, 'Accept: multipart/mixed')).split(
    '\r\n\r\n',
  );
  assert.not.match(head, /transfer-encoding/i);
  assert.match(head, `content-length: ${body.join('\r\n\r\n').length}\r\n`);
  assert.is(body.at(-1), '{"data":{"__typename":"Query"}}\r\n-----\r\n');
});

test('Content-Type is read in any case, alone and in a batch', async () => {
  for (const params of [TYPENAME, [TYPENAME]]) {
    assert.is((await post(params, { 'content-type': 'Application/JSON ; charset=UTF-8' })).status, 200);
  }
});

test('a request line may have an absolute URL', async () => {
  assert.match(
    await raw(`GET HTTP://shop.example:80${pathFor({ query: titleQuery(id) })} HTTP/1.1`),
    'Night run',
  );
  assert.match(await raw('GET https://shop.example/healthz HTTP/1.1'), /^HTTP\/1.1 200/);
});

test('a compressed body is refused by the name of its encoding', async () => {
  const body = JSON.stringify(TYPENAME);
  for (const headers of [{ 'content-encoding': 'gzip' }, { 'transfer-encoding': 'gzip, chunked' }]) {
    const { status, text } = await api.request('/graphql', { body: gzipSync(body), headers });
    assert.equal([status, text.includes('gzip')], [415, true]);
  }
  assert.is((await post(TYPENAME, { 'content-encoding': 'Identity' })).status, 200);
});

test('what a signed-in caller is sent as events, or in a batch that read the caller, is private', async () => {
  const batch = [TYPENAME, { query: '{ viewer { userId } }' }];
  for (const [params, headers] of [
    [batch, EVENTS],
    [batch[1], EVENTS],
    [batch, {}],
  ]) {
    assert.match(
      (await post(params, headers, await tokenFor('ada'))).headers['cache-control'],
      /^private, no-store/,
    );
  }
});

test("a private page shows its caller's own write at once, and never another's", async () => {
  const query = `{ activity(id: "${id}") { title viewerRegistration { userId } } }`;
  const [ada, bob] = [await tokenFor('returning ada'), await tokenFor('returning bob')];
  async function ask(token) {
    const { text, headers } = await post({ query }, {}, token);
    assert.equal([headers['cache-control'], headers.etag], ['private, no-cache', undefined]);
    return JSON.parse(text).data.activity.viewerRegistration?.userId;
  }
  for (const same of [ada, ada, ada]) assert.is(await ask(same), undefined);
  await post({ query: registerMutation(id) }, {}, ada);
  assert.is(await ask(ada), 'returning ada');
  for (const other of [bob, bob, undefined]) assert.is(await ask(other), undefined);
});

test.run();

/** However an operation is sent, and however often, it gets what Yoga with the plugin gives. */
import fc from 'fast-check';
import { GraphQLError } from 'graphql';
import { createYoga } from 'graphql-yoga';
import * as assert from 'uvu/assert';
import { useBreakwater } from '../../src/adapters/index.js';
import { sales } from '../../src/sales/index.js';
import { combineFeatures, defineFeature } from '../../src/server/index.js';
import { openOrm } from '../sales/orm.js';
import { UNKNOWN_ID } from '../sales/service.js';
import { onCleanup, suite, tokenFor } from '../support/index.js';
import { serveHere } from './in-process.js';
import { extensionsFor, pathFor } from './support.js';

const test = suite('transports');

const odd = defineFeature({
  name: 'odd',
  finishedResponses: true,
  typeDefs: `
    extend type Activity { odd: Odd @cache(ttlSeconds: 60) }
    type Odd { promised: Int, method(n: Int = 2): Int, crash: Int, refused: Int, required: Int! }`,
  resolvers: {
    Activity: {
      odd: () => ({
        promised: Promise.resolve(1),
        method: ({ n }) => n,
        crash: () => Promise.reject(new Error('inner detail')),
        refused: () => new GraphQLError('No.', { extensions: { code: 'FORBIDDEN' } }),
      }),
    },
  },
});

/** Some of these fields, with aliases, inline fragments and directives. */
const selection = (type, fields) =>
  fc
    .array(
      fc.tuple(fc.oneof(...fields.map((f) => (typeof f === 'string' ? fc.constant(f) : f))), fc.nat(5)),
      { minLength: 1, maxLength: 4 },
    )
    .map((chosen) => {
      const forms = chosen.map(([field, form], n) => {
        const aliased = `f${n}: ${field}`;
        if (form === 0) return `... on ${type} { ${aliased} }`;
        if (form === 1) return `... @include(if: $flag) { ${aliased} }`;
        return form === 2 && /^\w+$/.test(field) ? field : aliased;
      });
      return `{ ${forms.join(' ')} }`;
    });
const nested = (head, inner) => inner.map((text) => `${head} ${text}`);

const activity = selection('Activity', [
  ...['__typename', 'title', 'closesAt', 'remaining', 'status', 'viewerRegistration { ...Owned }'],
  'registrations(first: $n) { nodes { id } }',
  ...Array(4).fill(
    nested('odd', selection('Odd', ['promised', 'method', 'method(n: $n)', 'crash', 'refused', 'required'])),
  ),
]);
const payload = selection('RegistrationPayload', [
  'outcome',
  'registration { ...Owned }',
  nested('activity', activity),
]);
const query = selection('Query', [
  nested('activity(id: $id)', activity),
  nested('activities(first: $n) { nodes', activity).map((text) => `${text} }`),
  'node(id: $id) { __typename id }',
  'viewer { userId }',
]).map((text) => ['query', text]);
const mutation = selection('Mutation', [
  nested('register(idempotencyKey: $id2, activityId: $id)', payload),
  'placeOrder(idempotencyKey: "q", skuId: $id, quantity: $n) { outcome }',
]).map((text) => ['mutation', text]);

const DECLARED = { id: 'ID!', id2: 'String!', n: 'Int = 3', flag: 'Boolean = true' };
function documentOf([type, text]) {
  const used = Object.entries(DECLARED).filter(([name]) => new RegExp(`\\$${name}\\b`).test(text));
  const variables = used.length > 0 ? `(${used.map(([name, kind]) => `$${name}: ${kind}`)})` : '';
  return `${type} ${variables} ${text} ${text.includes('...Owned') ? 'fragment Owned on Registration { userId }' : ''}`;
}

const post = (body, headers = {}) => ['/graphql', { body: JSON.stringify(body), headers }];
const form = (params) => ({
  body: pathFor(params).split('?')[1],
  headers: { 'content-type': 'application/x-www-form-urlencoded' },
});

/** Each gives a request for some parameters, and the way to find the result in its body. */
const TRANSPORTS = {
  json: { send: post },
  'graphql-response': { send: (params) => post(params, { accept: 'application/graphql-response+json' }) },
  'no-cache': { send: (params) => post(params, { 'cache-control': 'no-cache' }) },
  persisted: {
    send: ({ query, variables }, run) =>
      post({ ...(run === 0 && { query }), variables, extensions: extensionsFor(query) }),
  },
  get: { send: (params) => [pathFor(params), {}], readsOnly: true },
  form: { send: (params) => ['/graphql', form(params)], readsOnly: true },
  multipart: { send: (params) => post(params, { accept: 'multipart/mixed' }), find: /\r\n\r\n(.*)\r\n-----/ },
  batch: { send: (params) => post([params]), find: /^\[(.*)\]$/, neverStored: true },
  events: {
    send: (params) => post(params, { accept: 'text/event-stream' }),
    find: /^data: (.*)/m,
    neverStored: true,
  },
};

const essenceOf = ({ data, errors = [] }) => ({
  data,
  errors: errors.map(({ path, extensions }) => `${path} ${extensions?.code}`).sort(),
});

test('generated operations are answered alike by every transport, cold and for the twentieth time', async () => {
  const { api, db, id } = await serveHere({ features: [odd] });
  // With a plugin, a Yoga is the front end.
  const hosted = await serveHere({ features: [odd], plugins: [{}], env: { DATABASE_URL: db.url } });
  const { schema, ...behaviour } = combineFeatures([...sales, odd]);
  const user = ({ request }) => request.headers.get('x-user');
  const breakwater = useBreakwater({ ...behaviour, orm: await openOrm(db.url), user, rateLimit: false });
  onCleanup(breakwater.stop);
  const yoga = createYoga({ schema, plugins: [breakwater], logging: false });
  const token = await tokenFor('ada');
  await api.gql(
    `mutation { register(idempotencyKey: "${id}", activityId: "${id}") { outcome } }`,
    {},
    { token },
  );

  const variables = fc.record(
    { id: fc.constantFrom(id, id, UNKNOWN_ID), n: fc.constantFrom(1, 0, null), flag: fc.boolean() },
    { requiredKeys: ['id'] },
  );
  const seen = new Set();
  const property = fc.asyncProperty(
    fc.oneof(query, query, mutation),
    variables,
    fc.boolean(),
    async (operation, given, signedIn) => {
      const params = { query: documentOf(operation), variables: { ...given, id2: given.id } };
      const reference = await yoga.fetch('http://yoga/graphql', {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          'cache-control': 'no-cache',
          ...(signedIn && { 'x-user': 'ada' }),
        },
        body: JSON.stringify(params),
      });
      const expected = essenceOf(await reference.json());
      for (const error of expected.errors) seen.add(error.split(' ')[1]);

      const tryBy = async ([name, { send, find = /(.*)/, neverStored }]) => {
        for (let run = 0; run < 20; run++) {
          const [path, options] = send({ ...params, query: `${params.query} # ${name}` }, run);
          const { status, headers, text } = await (
            run % 5 === 1 && name !== 'persisted' ? hosted.api : api
          ).request(path, {
            ...options,
            token: signedIn ? token : undefined,
          });
          assert.equal(essenceOf(JSON.parse(find.exec(text)[1])), expected, `${name}, run ${run}`);
          assert.is(status, 200);
          if (neverStored) assert.match(headers['cache-control'], 'no-store');
          else assert.is(headers['cache-control'], reference.headers.get('cache-control'), name);
        }
      };
      const transports = Object.entries(TRANSPORTS).filter(
        ([, { readsOnly }]) => !readsOnly || operation[0] === 'query',
      );
      await Promise.all(transports.map(tryBy));
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 16, endOnFailure: true });
  for (const code of ['FORBIDDEN', 'UNAUTHENTICATED', 'BAD_USER_INPUT', 'INTERNAL_SERVER_ERROR'])
    assert.ok(seen.has(code), code);
});

test.run();

/** On the server, each feature says which of its own results are refusals. */
import * as assert from 'uvu/assert';
import { inGroups, sql } from '../../src/core/index.js';
import { sales } from '../../src/sales/index.js';
import { combineFeatures, defineFeature } from '../../src/server/index.js';
import { createTestKit } from '../../src/testing/index.js';
import { createDatabase, suite, tokenFor } from '../support/index.js';
import { serveHere } from './in-process.js';

const test = suite("features' refusals");

const isFull = ({ outcome }) => outcome === 'FULL';

const noting = (name) => ({
  name,
  locks: () => [],
  read: () => sql`select 1 as one`,
  decide: (_state, outcomes) => ({
    results: outcomes.map((outcome) => ({ outcome })),
    write: () => [sql`insert into noted values (${name})`],
  }),
});

const writing =
  (name) =>
  async (_parent, { outcome }, { em }) => {
    await em.execute('insert into noted values (?)', [name]);
    return { outcome };
  };

/** Has a resolver and a handler, which each note the feature's name and give the outcome that they are sent. */
const feature = (name, more = {}, handler = noting(name)) =>
  defineFeature({
    name,
    typeDefs: `type Noted { outcome: String } type Query { nothing: Int } type Mutation {
      ${name}(idempotencyKey: String!, outcome: String!): Noted @idempotent
      ${name}InGroups(idempotencyKey: String!, outcome: String!): Noted @idempotent }`,
    resolvers: {
      Mutation: {
        [name]: writing(name),
        [`${name}InGroups`]: inGroups(handler, ({ outcome }) => outcome),
      },
    },
    ...more,
  });

async function serve(features, options = {}) {
  const db = await createDatabase();
  await db.query('create table noted (name text)');
  const { api } = await serveHere({ features, env: { DATABASE_URL: db.url }, ...options });
  const token = await tokenFor('ada');
  const noted = async () => (await db.query('delete from noted returning name')).length;
  /** The outcome or the error, and how many rows were kept. */
  async function call(field, args) {
    const query = `mutation { it: ${field}(idempotencyKey: "${crypto.randomUUID()}", ${args}) { outcome } }`;
    const { data, errors } = await api.gql(query, {}, { token });
    return [errors?.[0].message ?? data.it.outcome, await noted()];
  }
  return { call, noted };
}

test("a feature's isRefusal judges its mutations and its handlers, and neither the sales nor another feature", async () => {
  let instance;
  const handler = noting('own');
  const configure = () => ({ start: async (started) => void (instance = started) });
  const { call, noted } = await serve([
    feature('own', { isRefusal: isFull, configure }, handler),
    feature('silent', { resolvers: { Mutation: { silent: writing('silent') } } }),
  ]);
  await instance.breakwater.settle(handler, 'CREATED');
  assert.is(await noted(), 1);
  for (const field of ['own', 'ownInGroups']) {
    assert.equal(await call(field, 'outcome: "CREATED"'), ['CREATED', 1]);
    assert.equal(await call(field, 'outcome: "FULL"'), ['FULL', 0]);
  }
  const [message, kept] = await call('silent', 'outcome: "CREATED"');
  assert.match(message, /^Mutation.silent wrote .*isRefusal/);
  assert.is(kept, 0);
  assert.equal(await call('register', `activityId: "${crypto.randomUUID()}"`), ['NOT_FOUND', 0]);
});

test("startServer's isRefusal is for the features that have none", async () => {
  const { call } = await serve([feature('own', { isRefusal: () => false }), feature('silent')], {
    isRefusal: isFull,
  });
  assert.equal(await call('own', 'outcome: "FULL"'), ['FULL', 1]);
  assert.equal(await call('silent', 'outcome: "FULL"'), ['FULL', 0]);
  assert.equal(await call('silentInGroups', 'outcome: "CREATED"'), ['CREATED', 1]);
  assert.equal(await call('register', `activityId: "${crypto.randomUUID()}"`), ['NOT_FOUND', 0]);
});

test("the test kit goes by each feature's isRefusal, which must be a function", async () => {
  const api = combineFeatures([...sales, feature('own', { isRefusal: isFull })]);
  const kit = createTestKit(api, { commands: { ownInGroups: (outcome) => ({ outcome }) } });
  kit.signIn('ada');
  for (let click = 0; click < 2; click++)
    await kit.execute('mutation { ownInGroups(idempotencyKey: "k", outcome: "CREATED") { outcome } }');
  assert.is(kit.calls.length, 1);
  assert.throws(() => feature('own', { isRefusal: ['FULL'] }), /Feature own: isRefusal must be a function/);
});

test.run();

import { createSchema } from 'graphql-yoga';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { defineLoader, directiveTypeDefs } from '../../../src/core/index.js';
import { createTestKit } from '../../../src/testing/index.js';

const never = () => assert.unreachable('the real function ran');
const subject = {
  schema: createSchema({
    typeDefs: [
      directiveTypeDefs,
      `type Query { word(key: ID!): String @cache(ttlSeconds: 60) page: String }
      type Mutation { run(idempotencyKey: String!): Int @idempotent(retainHours: 1) direct(idempotencyKey: String!): Int @idempotent }`,
    ],
    resolvers: {
      Query: {
        word: (_parent, { key }, { loaders }) => loaders.word.load(key),
        page: (_parent, _args, { loaders }) => loaders.page.load({ first: 1 }),
      },
      Mutation: {
        run: (_parent, _args, { commands }) => commands.run({}),
        direct: (_parent, _args, { em }) => em.count('Word'),
      },
    },
  }),
  loaders: {
    word: defineLoader({ name: 'word', reads: { table: 'word', by: 'id', key: 'text' }, load: never }),
    page: defineLoader({ name: 'page', reads: { table: 'word', list: true }, load: never }),
  },
  commands: { run: never },
};

const complaint = async (query, fixtures?) => {
  const kit = createTestKit(subject, fixtures);
  kit.signIn('ada');
  return (await kit.execute(query)).errors[0].message;
};

test('a missing or wrong fixture says what to add', async () => {
  assert.match(await complaint('{ word(key: "a") }'), 'No fixture for the loader word');
  assert.match(
    await complaint('{ page }', { loaders: { page: {} } }),
    'must be a function, as its keys look like {"first":1}',
  );
  assert.match(await complaint('mutation { run(idempotencyKey: "k") }'), 'No fixture for the command run');
  assert.match(await complaint('mutation { direct(idempotencyKey: "k") }'), 'A resolver used em.count');
  assert.throws(
    () => createTestKit(subject, { loaders: { wrod: {} } }),
    /no loader wrod. Expected one of: word, page/,
  );
  assert.throws(() => createTestKit(subject, { now: 'ten' }), /now must be an instant/);
});

test('kits share nothing, and a key that every object has is not found', async () => {
  for (const value of ['one', 'two']) {
    const kit = createTestKit(subject, { loaders: { word: { a: value } } });
    const { data } = await kit.execute('{ word(key: "a") absent: word(key: "constructor") }');
    assert.equal(data, { word: value, absent: null });
  }
});

test('a change shows in the next operation, whether or not it was awaited', async () => {
  const word = { a: 'old' };
  const kit = createTestKit(subject, { loaders: { word } });
  await kit.execute('{ word(key: "a") }');
  word.a = 'new';
  kit.changed('word', 'a');
  assert.equal((await kit.execute('{ word(key: "a") }')).data, { word: 'new' });
});

test('a key is replayed until retainHours have passed', async () => {
  let runs = 0;
  const kit = createTestKit(subject, { commands: { run: () => ++runs } });
  kit.signIn('ada');
  const results = [];
  for (const seconds of [0, 3599, 601]) {
    kit.advance({ seconds });
    results.push((await kit.execute('mutation { run(idempotencyKey: "k") }')).data.run);
  }
  assert.equal(results, [1, 1, 2]);
});

test('without isRefusal, a refusal is an error if it wrote through em', async () => {
  const outcomeOf = async (work, isRefusal?) => {
    const schema = createSchema({
      typeDefs: [
        directiveTypeDefs,
        `type Query { a: Int } type Added { outcome: String }
        type Mutation { add(idempotencyKey: String!): Added @idempotent }`,
      ],
      resolvers: { Mutation: { add: async (_, __, { em }) => (await work(em), { outcome: 'CREATED' }) } },
    });
    const em = { create() {}, findOne: async () => null, nativeUpdate: async (rows) => rows };
    const kit = createTestKit({ schema, isRefusal }, { em });
    kit.signIn('ada');
    const { data, errors } = await kit.execute('mutation { add(idempotencyKey: "k") { outcome } }');
    return errors?.[0].message ?? data.add.outcome;
  };
  for (const write of [(em) => em.create(), (em) => em.nativeUpdate(1)]) {
    assert.match(await outcomeOf(write), /^Mutation.add wrote .*isRefusal/);
    assert.is(await outcomeOf(write, () => false), 'CREATED');
  }
  for (const look of [(em) => em.findOne(), (em) => em.nativeUpdate(0)])
    assert.is(await outcomeOf(look), 'CREATED');
});

test.run();

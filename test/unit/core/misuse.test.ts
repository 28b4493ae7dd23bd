import { readFileSync } from 'node:fs';
import { buildSchema } from 'graphql';
import { createSchema } from 'graphql-yoga';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { useBreakwater } from '../../../src/adapters/index.js';
import { defineLoader, directiveTypeDefs, inGroups, trackTableSql } from '../../../src/core/index.js';
import { createTestKit } from '../../../src/testing/index.js';

const start = (sdl, resolvers = {}, loaders = {}, more = {}) =>
  createTestKit({
    schema: createSchema({ typeDefs: [directiveTypeDefs, sdl], resolvers }),
    loaders,
    ...more,
  });
const query = (directive) => `type Query { a: Int ${directive} }`;
const mutation = (field) => `type Query { a: Int } type Mutation { ${field} }`;
const reads = { table: 'note', by: 'id', key: 'uuid' };
const load = async () => new Map();

for (const [sdl, message] of [
  [query('@cache(ttlSeconds: 0)'), 'Query.a: @cache(ttlSeconds:) must be at least 1, got 0.'],
  [query('@cache(ttlSeconds: 5, jitter: -0.1)'), 'Query.a: @cache(jitter:) must be at least 0, got -0.1.'],
  [
    query('@cache(ttlSeconds: 5, jitter: 20)'),
    'Query.a: @cache(jitter:) is a fraction, and must be at most 1, got 20.',
  ],
  [
    query('@cache(ttlSeconds: 5, missTtlSeconds: -1)'),
    'Query.a: @cache(missTtlSeconds:) must be at least 0, got -1.',
  ],
  [
    query('@cache(ttlSeconds: 5, staleSeconds: -1)'),
    'Query.a: @cache(staleSeconds:) must be at least 0, got -1.',
  ],
  [
    query('@cache(ttlSeconds: 5, localTtlSeconds: -1)'),
    'Query.a: @cache(localTtlSeconds:) must be at least 0, got -1.',
  ],
  [query('@cache(ttlSeconds: "long")'), 'Query.a: @cache: Argument "ttlSeconds" has invalid value "long".'],
  [query('@rateLimit(max: 0, windowSeconds: 1)'), 'Query.a: @rateLimit(max:) must be at least 1, got 0.'],
  [query('@idempotent'), 'Query.a: @idempotent belongs on a mutation.'],
  [mutation('b: Int @idempotent'), 'Mutation.b: @idempotent needs the argument idempotencyKey: String!.'],
  [
    mutation('b(idempotencyKey: Int): Int @idempotent'),
    'Mutation.b: @idempotent needs the argument idempotencyKey: String!.',
  ],
  [
    mutation('b: Int @cache(ttlSeconds: 5)'),
    "Mutation.b: a mutation cannot have @cache; put it on the payload's fields.",
  ],
  [
    `${query('')} interface I { c: Int @cache(ttlSeconds: 5) }`,
    'I.c: @cache belongs on the fields of object types.',
  ],
]) {
  test(`stops the start: ${message}`, () =>
    assert.throws(
      () => start(sdl),
      (error) => error.message === message,
    ));
}

test('a grouped resolver without @idempotent stops the start', () => {
  const resolvers = { Mutation: { b: inGroups({ name: 'b', locks: () => [] }, () => ({})) } };
  assert.throws(() => start(mutation('b: Int'), resolvers), /Mutation.b: inGroups needs @idempotent/);
  assert.throws(() => inGroups({ name: 'b', target: () => '1' }, () => ({})), /needs a claim handler/);
});

test('a wrong loader is named, with what was expected and what came', () => {
  assert.throws(() => defineLoader({ name: 'a b', reads, load }), /Loader a b: its name must be/);
  assert.throws(() => defineLoader({ name: 'n', reads }), /Loader n: load must be a function, got undefined/);
  assert.throws(
    () => defineLoader({ name: 'n', reads: { table: 'note' }, load }),
    /reads must be .* got {"table":"note"}/,
  );
  assert.throws(
    () => defineLoader({ name: 'n', reads: { ...reads, key: 'int' }, load }),
    /uuid, integer, bigint or text, got "int"/,
  );
  const twins = { a: defineLoader({ name: 'n', reads, load }), b: defineLoader({ name: 'n', reads, load }) };
  assert.throws(() => start(query(''), {}, twins), /Two loaders are named n/);
  assert.throws(
    () => start(query(''), {}, { helper: load }),
    /loaders.helper must come from defineLoader, got function/,
  );
});

test('wrong options and names are refused', () => {
  assert.throws(
    () => useBreakwater({ orm: Promise.resolve(), user: () => null }),
    /orm must be a MikroORM instance/,
  );
  assert.throws(() => trackTableSql({ table: "note'; --" }), /Expected a name of letters, digits and _/);
  assert.throws(() => trackTableSql({ table: 'note', by: [] }), /at least one column/);
});

test("the host's own context is never overwritten", async () => {
  const { errors } = await start(query(''), {}, {}, { context: { caller: {} } }).execute('{ a }');
  assert.match(errors[0].message, 'Breakwater adds caller to the context, which already has one');
});

test("the exported directives have the schema's arguments and defaults", () => {
  const shapes = (sdl) =>
    ['cache', 'idempotent', 'rateLimit'].map((name) =>
      buildSchema(sdl)
        .getDirective(name)
        .args.map((arg) => `${arg.name}: ${arg.type} = ${arg.defaultValue}`),
    );
  assert.equal(
    shapes(directiveTypeDefs),
    shapes(readFileSync(new URL('../../../schema.graphql', import.meta.url), 'utf8')),
  );
});

test.run();

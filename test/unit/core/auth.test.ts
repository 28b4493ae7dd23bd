import { createSchema } from 'graphql-yoga';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { directiveTypeDefs, forbidden } from '../../../src/core/index.js';
import { createTestKit } from '../../../src/testing/index.js';

const AUTH = `directive @auth(role: String) on SCHEMA | SCALAR | OBJECT | FIELD_DEFINITION | ARGUMENT_DEFINITION
  | INTERFACE | UNION | ENUM | ENUM_VALUE | INPUT_OBJECT | INPUT_FIELD_DEFINITION`;

const start = (sdl, authorize?) =>
  createTestKit({
    schema: createSchema({
      typeDefs: [directiveTypeDefs, AUTH, sdl],
      resolvers: { Query: { secret: () => 7 } },
    }),
    authorize,
  });

const GUARDED = 'type Query { secret: Int @auth(role: "admin") }';

/** The secret, or the error's code. */
async function answer(authorize, user = 'ada') {
  const kit = start(GUARDED, authorize);
  kit.signIn(user);
  const { data, errors } = await kit.execute('{ secret }');
  return errors?.[0].extensions.code ?? data.secret;
}

test('a falsy verdict is FORBIDDEN, at once or later, and no verdict lets a signed-in caller pass', async () => {
  for (const [expected, ...verdicts] of [
    ['FORBIDDEN', false, null, 0, '', forbidden('No.')],
    [7, true, undefined, { id: 'ada' }],
  ]) {
    for (const verdict of verdicts) {
      assert.is(await answer(() => verdict), expected, String(verdict));
      assert.is(await answer(async () => verdict), expected, String(verdict));
    }
  }
});

test('a caller who is signed out passes only on a verdict', async () => {
  for (const authorize of [() => false, (caller) => caller && caller.isAdmin, (caller) => caller?.isAdmin])
    assert.is(await answer(authorize, null), 'FORBIDDEN');
  assert.is(await answer(() => true, null), 7);
});

test('@auth without authorize stops the start, unless the host says that it enforces it', async () => {
  for (const sdl of [GUARDED, 'type Query @auth { secret: Int }'])
    assert.throws(() => start(sdl), /Query.secret has @auth.* authorize: 'host'/);
  assert.is(await answer('host'), 7);
  assert.throws(() => start(GUARDED, 'hots'), /authorize must be a function or 'host'/);
});

for (const [place, sdl] of Object.entries({
  'The schema': 'schema @auth { query: Query }',
  Money: 'scalar Money @auth',
  Found: 'union Found @auth = Query',
  Level: 'enum Level @auth { LOW }',
  'Level.HIGH': 'enum Level { LOW HIGH @auth }',
  Filter: 'input Filter @auth { all: Int }',
  'Filter.all': 'input Filter { all: Int @auth }',
  'Query.page(all:)': 'extend type Query { page(all: Int @auth): Int }',
  'Named.name': 'interface Named { name: Int @auth }',
  'Named.name(all:)': 'interface Named { name(all: Int @auth): Int }',
  '@debug(all:)': 'directive @debug(all: Int @auth) on FIELD',
})) {
  test(`@auth that cannot be checked stops the start: ${place}`, () => {
    const whole = `type Query { secret: Int } ${sdl}`;
    for (const authorize of [() => true, undefined]) {
      assert.throws(
        () => start(whole, authorize),
        ({ name, message }) => name === 'SetupError' && message.startsWith(`${place} has @auth`),
      );
    }
    start(whole, 'host');
  });
}

test.run();

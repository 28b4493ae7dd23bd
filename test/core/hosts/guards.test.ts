/** Whatever wraps a resolver runs: graphql-shield, graphql-middleware and `useOnResolve`. */
import { AsyncLocalStorage } from 'node:async_hooks';
import { useOnResolve } from '@envelop/on-resolve';
import { applyMiddleware } from 'graphql-middleware';
import { rule, shield } from 'graphql-shield';
import * as assert from 'uvu/assert';
import { forbidden } from '../../../src/core/index.js';
import { eventually, suite } from '../../support/index.js';
import { shopDatabase } from './host.js';
import { addBike, addingInGroups, atFirstBike, hostWith, MADE, REPLAYED, takeAdded } from './mutations.js';

const test = suite('guards');
let database;

test.before(async () => void (database = await shopDatabase()));

const QUEUED = {
  inGroups: addingInGroups(),
  inTurn: atFirstBike(async (_parent, _args, { em }) => (await addBike(em), { outcome: 'OK' })),
};

/** Wraps the first schema that it is given, as a host does that calls `applyMiddleware` once. */
function useMiddleware(middleware) {
  let isApplied = false;
  return {
    onSchemaChange({ schema, replaceSchema }) {
      if (isApplied) return;
      isApplied = true;
      replaceSchema(applyMiddleware(schema, middleware));
    },
  };
}

const GUARDS = {
  'graphql-shield': (allows) => useMiddleware(shield({ Mutation: { act: rule()(allows) } })),
  useOnResolve: (allows) =>
    useOnResolve(({ info }) => {
      if (info.fieldName === 'act' && !allows()) throw forbidden('Not Authorised!');
    }),
};

const ORDERS = { before: (own, other) => [other, own], after: (own, other) => [own, other] };

for (const [guardName, guard] of Object.entries(GUARDS)) {
  for (const [orderName, order] of Object.entries(ORDERS)) {
    test(`${guardName}, applied ${orderName} Breakwater, guards queued mutations and their replays`, async () => {
      for (const [kind, resolver] of Object.entries(QUEUED)) {
        let [isAllowed, checks] = [false, 0];
        const plugin = guard(() => (checks++, isAllowed));
        const host = await hostWith(database, resolver, { plugins: (own) => order(own, plugin) });
        const answers = [];
        for (isAllowed of [false, true, false, true])
          answers.push([await host.act(), await takeAdded(database)]);
        assert.equal(
          answers,
          [
            ['Not Authorised!', 0],
            [MADE, 1],
            ['Not Authorised!', 0],
            [REPLAYED, 0],
          ],
          kind,
        );
        assert.is(checks, 4, kind);
      }
    });
  }
}

test('middleware may load, change the arguments and see the result, and a key goes by what the client sent', async () => {
  const seen = [];
  async function stamping(resolve, parent, _args, context, info) {
    const { name } = await context.loaders.bike.load(1);
    const result = await resolve(parent, { name, stamp: Math.random() }, context, info);
    seen.push(result.replayed);
    return result;
  }
  const host = await hostWith(
    database,
    atFirstBike((_parent, { name }) => (seen.push(name), { outcome: 'OK' })),
    { plugins: (own) => [useMiddleware({ Mutation: stamping }), own] },
  );
  assert.equal([await host.act(), await host.act(), seen], [MADE, REPLAYED, ['Red', false, true]]);
});

test("a guard's refusal reaches onMutationError", async () => {
  const errors = [];
  const host = await hostWith(database, QUEUED.inGroups, {
    plugins: (own) => [GUARDS['graphql-shield'](() => false), own],
    onMutationError: ({ error }) => errors.push(error.message),
  });
  await host.act();
  assert.equal(errors, ['Not Authorised!']);
});

test('a queued resolver that is called inside a transaction says how to wrap it', async () => {
  const calling = (...call) => QUEUED.inGroups.resolve(...call);
  for (const resolver of [calling, atFirstBike(calling)])
    assert.match(await (await hostWith(database, resolver)).act(), /\{ \.\.\.field, resolve \}/);
  const host = await hostWith(database, { ...QUEUED.inGroups, resolve: calling });
  assert.equal([await host.act(), await takeAdded(database)], [MADE, 1]);
});

test("a turn runs in its own request's async context, and a group in none", async () => {
  const session = new AsyncLocalStorage();
  const users = ['a', 'b', 'c'];
  for (const [resolver, expected] of [
    [QUEUED.inTurn, users],
    [QUEUED.inGroups, [undefined]],
  ]) {
    const seen = new Set();
    const host = await hostWith(database, resolver, { prepare: () => void seen.add(session.getStore()) });
    const blocker = await database.connect();
    await blocker.query('begin; select from bike where id = 1 for update');
    const answers = users.map((user) => session.run(user, () => host.act(undefined, { 'x-user': user })));
    await eventually(() => host.breakwater.stats().groups.unanswered === users.length);
    await blocker.query('commit');
    assert.equal([await Promise.all(answers), await takeAdded(database)], [[MADE, MADE, MADE], 3]);
    assert.equal([...seen].sort(), expected);
  }
});

test.run();

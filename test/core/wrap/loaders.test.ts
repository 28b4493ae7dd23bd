/** `context.loaders`: the host's own beside ours, and what one request may clear or prime. */
import DataLoader from 'dataloader';
import * as assert from 'uvu/assert';
import { suite } from '../../support/index.js';
import { shopDatabase, startHost } from '../hosts/host.js';
import { startPlain } from './plain.js';

const test = suite('loaders');

let db;
test.before(async () => void (db = await shopDatabase()));

const shouting = () => new DataLoader(async (words) => words.map((word) => word.toUpperCase()));

class Lazy {
  #shout;
  get shout() {
    return (this.#shout ??= shouting());
  }
  get unused() {
    throw new Error('A getter was called that no resolver asked for.');
  }
}

const both = async (_parent, _args, { loaders }) => loaders.shout.load((await loaders.bike.load(1)).name);
const JOINED = {
  typeDefs: `extend type Query { plain: String cached: String @cache(ttlSeconds: 60) }
    type Mutation { write(idempotencyKey: String!): String @idempotent }`,
  resolvers: { Query: { plain: both, cached: both }, Mutation: { write: both } },
};

test("the host's loaders stay, as a plain object, a frozen one or a class with lazy getters", async () => {
  let loaders;
  const yoga = await startHost(db, { ...JOINED, context: () => ({ loaders }) });
  const plain = await startPlain(db, JOINED);
  const kinds = [{ shout: shouting() }, Object.freeze({ shout: shouting() }), new Lazy()];
  for (loaders of kinds) {
    const write = (by) => `mutation { write(idempotencyKey: "${by}${kinds.indexOf(loaders)}") }`;
    for (const query of ['{ plain }', '{ cached }', write('yoga')]) assert.is(await yoga.ask(query), 'RED');
    for (const query of ['{ plain }', '{ cached }', write('plain')])
      assert.equal(Object.values(await plain.ask(query, { user: 'ann', loaders })), ['RED']);
    assert.not('bike' in loaders);
  }
});

test("an answer that used one of the host's loaders is not kept", async () => {
  const context = () => ({ loaders: new Lazy() });
  const { ask, name, breakwater } = await startHost(db, { ...JOINED, context, finishedResponses: true });
  await ask('{ cached }');
  assert.is(breakwater.stats().responses.entries, 0);
  await name(1);
  assert.is(breakwater.stats().responses.entries, 1);
});

test('a resolver may replace the loaders under wrapSchema, and ours remain', async () => {
  const plain = (parent, args, context) => {
    context.loaders = { shout: shouting() };
    return both(parent, args, context);
  };
  const { ask } = await startPlain(db, {
    typeDefs: JOINED.typeDefs,
    resolvers: [JOINED.resolvers, { Query: { plain } }],
  });
  assert.equal(await ask('{ plain }', {}), { plain: 'RED' });
});

test('a clash of names is an error that names the loader', async () => {
  const context = { loaders: { bike: shouting() } };
  const yoga = await startHost(db, { context: () => context });
  const plain = await startPlain(db);
  for (const said of [await yoga.name(1), await plain.ask('{ bike(id: 1) { name } }', context)])
    assert.match(said, 'context.loaders.bike is also in the option loaders');
});

/** A host whose cached field `run` does what the test gives it with our loader. */
async function scripted(options?) {
  let script;
  const host = await startHost(db, {
    typeDefs: 'extend type Query { run: [String] @cache(ttlSeconds: 60) }',
    resolvers: { Query: { run: (_parent, _args, { loaders }) => script(loaders.bike) } },
    ...options,
  });
  return { ...host, run: (given) => ((script = given), host.ask('{ run }')) };
}

const nameOf = async (loader, id) =>
  (await loader.load(id).catch((error) => ({ name: error.message })))?.name;

test('a primed value is for its request alone, and reaches no cache and no kept answer', async () => {
  const { run, name, breakwater } = await scripted({ finishedResponses: true });
  const primed = await run(async (bike) => {
    await bike.load(2);
    bike.prime('1', { name: 'Primed' }).prime(1, { name: 'Second' }).prime(2, { name: 'Late' });
    bike.prime(3, new Error('Refused'));
    return [1, 2, 3].map((id) => nameOf(bike, id));
  });
  assert.equal(primed, ['Primed', 'Blue', 'Refused']);
  assert.is(breakwater.stats().responses.entries, 0);
  assert.equal([await run((bike) => [nameOf(bike, 1)]), await name(1)], [['Red'], 'Red']);
});

test('after clear or clearAll, a load shows what the resolver has just written', async () => {
  const { run } = await scripted();
  await db.query(`insert into bike (id, tenant, name) values (5, 'a', 'Old')`);
  const rename = (to) => db.query(`update bike set name = '${to}' where id = 5`);
  const seen = await run(async (bike) => {
    const names = [await nameOf(bike, 5)];
    await rename('New');
    names.push(await nameOf(bike, 5), await nameOf(bike.clear(5), 5));
    names.push(await nameOf(bike.clear(5).prime(5, { name: 'Primed' }), 5));
    await rename('Newer');
    return [...names, await nameOf(bike.clearAll(), 5)];
  });
  assert.equal(seen, ['Old', 'Old', 'New', 'Primed', 'Newer']);
});

test.run();

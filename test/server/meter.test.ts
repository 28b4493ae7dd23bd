/** What a host's resolvers and plugins make is bounded and kept apart, with no rule for them to follow. */
import { once } from 'node:events';
import { connect } from 'node:net';
import { visit } from 'graphql';
import * as assert from 'uvu/assert';
import { defineFeature } from '../../src/server/index.js';
import { viewUntilCleanup } from '../drills/kit/viewer.js';
import { eventually, gate, onCleanup, suite, tokenFor } from '../support/index.js';
import { frontEnd, withPlugins } from './front-end.js';
import { serveHere } from './in-process.js';
import { pathFor } from './support.js';

const test = suite('metered executions');
const RULE = { when: 'full', then: 'waitlist' };
const calls = { numbers: 0, slow: 0, saved: 0 };
let served, held;

const range = (count) => Array.from({ length: count }, (_, index) => index);
const aliases = (count, field) => range(count).map((index) => `a${index}: ${field}`);
const items = (_, { count }) => range(count).map((id) => ({ id }));

const unbounded = defineFeature({
  name: 'unbounded',
  typeDefs: `
    scalar Json
    type Rule { when: String then: String }
    type Item { id: Int slow: Int failing: Int failingLater: Int! }
    type Saved { outcome: String items(count: Int!): [Item!] note: String }
    extend type Query {
      rule: Rule laterRule: Rule cachedRule: Rule @cache(ttlSeconds: 60) rules: [Rule] jsonRule: Json
      numbers(count: Int!): [Int!] endless: [Int] items(count: Int!): [Item!] blob: Json rejecting: [Int]
    }
    extend type Activity { items(count: Int!): [Item!] rule: Rule }
    extend type Mutation { save: Saved setRule: Rule }`,
  resolvers: {
    Query: {
      rule: () => RULE,
      laterRule: async () => RULE,
      cachedRule: () => RULE,
      rules: () => [RULE],
      jsonRule: () => RULE,
      numbers: async (_, { count }) => (calls.numbers++, range(count)),
      *endless() {
        for (;;) yield 1;
      },
      items,
      blob: () => ({ parts: Array(50).fill('x'.repeat(100_000)) }),
      rejecting: () => [...range(5000), Promise.reject(new Error('Read in a later turn.'))],
    },
    Activity: { items, rule: () => RULE },
    Item: {
      slow: async ({ id }) => (calls.slow++, await held, id),
      failing: () => new Error('No.'),
      failingLater: () => Promise.reject(new Error('No.')),
    },
    Saved: { items },
    Mutation: { save: () => (calls.saved++, { outcome: 'OK', note: 'Kept.' }), setRule: () => RULE },
  },
});

/** `visit` copies only what changes, so the stripped document has the same operation node. */
const strip = (document) =>
  visit(document, {
    FragmentDefinition: (fragment) =>
      visit(fragment, { Field: ({ name }) => (/^(title|series)$/.test(name.value) ? null : undefined) }),
  });
const stripsForGuests = {
  onParse:
    ({ context }) =>
    ({ result, replaceParseResult }) => {
      if (!context.request.headers.has('authorization')) replaceParseResult(strip(result));
    },
};

test.before(
  async () =>
    void (served = await serveHere({
      features: [unbounded],
      plugins: frontEnd.isYoga ? [stripsForGuests] : [],
    })),
);

const limitOf = async (query) => {
  const { data, errors } = await served.api.gql(query);
  return [data, errors?.[0].extensions.code, errors?.[0].extensions.limit];
};
const over = (limit) => [undefined, 'BAD_USER_INPUT', limit];

function watch(query, token?) {
  const events = [];
  viewUntilCleanup(served.api.url, { query }, (event) => events.push(event), token);
  return events;
}

test('a value with a `then` that is no function is returned', async () => {
  const { api, id } = served;
  const fields = '{ when then }';
  assert.equal(
    await api.gql(`{ rule ${fields} laterRule ${fields} cachedRule ${fields} rules ${fields} jsonRule }`),
    {
      data: { rule: RULE, laterRule: RULE, cachedRule: RULE, rules: [RULE], jsonRule: RULE },
    },
  );
  assert.equal(await api.gql(`mutation { setRule ${fields} }`), { data: { setRule: RULE } });
  const events = watch(`subscription { activityChanged(id: "${id}") { rule ${fields} } }`);
  await eventually(() => assert.equal(events, [{ data: { activityChanged: { rule: RULE } } }]));
});

withPlugins(test)(
  "a fragment that a plugin strips for one caller is neither the next caller's plan nor cost",
  async () => {
    const { api, id } = served;
    const member = { token: await tokenFor('member'), headers: { 'cache-control': 'no-cache' } };
    const query = (name) =>
      `query ${name} { activity(id: "${id}") { ...F } } fragment F on Activity { remaining title }`;
    const fieldsOf = async (name, as?) => Object.keys((await api.gql(query(name), {}, as)).data.activity);
    assert.equal(
      [await fieldsOf('A'), await fieldsOf('A', { token: member.token })],
      [['remaining'], ['remaining', 'title']],
    );
    await fieldsOf('B', member);
    assert.equal(await fieldsOf('B', { headers: member.headers }), ['remaining']);

    const dear = `{ activities(first: 100) { nodes { ...F } } } fragment F on Activity {
    id series { activities(first: 100) { nodes { id description opensAt closesAt paused unlisted } } } }`;
    assert.is((await api.gql(dear)).errors, undefined);
    assert.is((await api.gql(dear, {}, member)).errors[0].extensions.limit, 'cost');
  },
);

withPlugins(test)('nor do the two share a feed', async () => {
  const { db, id } = served;
  const query = `subscription { it: activityChanged(id: "${id}") { ...F } } fragment F on Activity { description title }`;
  const member = watch(query, await tokenFor('member'));
  await eventually(() => member.length > 0);
  const guest = watch(query);
  await eventually(() => guest.length > 0);
  await db.query(`update activity set description = 'New' where id = $1`, [id]);
  await eventually(() => [member, guest].every((events) => events.at(-1).data.it.description === 'New'));
  assert.equal(
    [member, guest].map((events) => events.at(-1).data.it),
    [{ description: 'New', title: 'Night run' }, { description: 'New' }],
  );
});

test('scalars, objects, errors and text count as they are made, up to the limits', async () => {
  assert.equal((await served.api.gql('{ numbers(count: 99999) }')).data.numbers, range(99_999));
  assert.equal(await limitOf('{ numbers(count: 100000) }'), over('values'));
  assert.equal(await limitOf('{ endless }'), over('values'));
  assert.equal(await limitOf('{ items(count: 50000) { id } }'), over('values'));
  assert.equal(await limitOf('{ items(count: 5000) { failing } }'), over('values'));
  assert.equal(await limitOf('{ blob }'), over('answer'));
});

test('aliases of a long list are not all made before the first is counted', async () => {
  calls.numbers = 0;
  assert.equal(await limitOf(`{ ${aliases(100, 'numbers(count: 200000)')} }`), over('values'));
  assert.ok(calls.numbers <= 2, `${calls.numbers} calls`);
});

test('errors that a null hides do not count, and an item that is read late may have been rejected', async () => {
  const hidden = await served.api.gql('{ items(count: 10000) { failingLater } }');
  assert.equal(
    [hidden.data, hidden.errors.map(({ message }) => message)],
    [{ items: null }, ['Unexpected error.']],
  );
  const late = await served.api.gql('{ rejecting }');
  assert.equal(
    [late.data.rejecting, late.errors[0].path],
    [
      [...range(5000), null],
      ['rejecting', 5000],
    ],
  );
});

test('every field of a mutation runs and keeps its outcome, after the first payload has passed the limit', async () => {
  const payload = '{ items(count: 60000) { id } outcome note }';
  const { data, errors } = await served.api.gql(`mutation { ${aliases(3, `save ${payload}`)} }`);
  assert.equal(Object.values(data), Array(3).fill({ items: null, outcome: 'OK', note: 'Kept.' }));
  assert.equal([calls.saved, errors.map(({ extensions }) => extensions.limit)], [3, ['values']]);
});

test("a subscription's event is held to the same limit", async () => {
  const events = watch(`subscription { activityChanged(id: "${served.id}") { items(count: 60000) { id } } }`);
  await eventually(() => assert.is(events[0].errors[0].extensions.limit, 'values'));
});

test('large operations that wait hold a bounded memory, the rest are refused, and small ones go on', async () => {
  const { api, id } = served;
  held = gate();
  onCleanup(() => held.open());
  const ask = () =>
    api.gql('{ items(count: 3000) { slow } }').then(
      ({ data, errors }) =>
        !errors ? data.items.length : `${errors[0].extensions.code} ${errors[0].extensions.limit}`,
      (error) => error.message,
    );
  const answers = [];
  // A few at a time. One that is refused keeps its permit until its resolvers answer, and sixty would fill the lane.
  await eventually(
    async () => {
      if (answers.length < 120) answers.push(...range(4).map(ask));
      return (await api.metrics()).value('breakwater_requests_shed_total') > 0;
    },
    { timeoutMs: 20_000 },
  );
  assert.ok(calls.slow < 120_000, `${calls.slow} resolvers were started`);
  assert.equal(await api.gql(`{ activity(id: "${id}") { title } }`), {
    data: { activity: { title: 'Night run' } },
  });
  held.open();
  const verdicts = await Promise.all(answers);
  assert.equal([...new Set(verdicts)].sort(), [3000, 'UNAVAILABLE memory']);
  await eventually(async () => (await api.metrics()).value('breakwater_operations_running') === 0);
});

test('answers that nobody reads are bounded, and leave room when their clients go', async () => {
  const { api, db, id } = served;
  await db.query(`update activity set description = repeat('票', 39000) where id = $1`, [id]);
  const query = `{ activity(id: "${id}") { ${aliases(100, 'description')} } }`;
  await eventually(async () => (await api.gql(query)).data.activity.a0.length === 39_000);
  const { hostname, port } = new URL(api.url);
  const sockets = [];
  const statuses = [];
  // Each answer has 11.7 MB, so eleven fit.
  while (statuses.at(-1) !== '503' && statuses.length < 15) {
    const socket = connect(Number(port), hostname).on('error', () => {});
    onCleanup(() => void socket.destroy());
    sockets.push(socket);
    socket.write(`GET ${pathFor({ query })} HTTP/1.1\r\nHost: test\r\n\r\n`);
    await once(socket, 'readable');
    statuses.push(String(socket.read(12)).slice(-3));
  }
  assert.equal(statuses, [...Array(11).fill('200'), '503']);
  assert.is((await api.gql(`{ activity(id: "${id}") { title } }`)).errors, undefined);
  for (const socket of sockets) socket.destroy();
  await eventually(async () => (await api.request(pathFor({ query }))).status === 200);
});

test.run();

/** Answers with holes, for resolvers that depend on more than tracked rows: the clock, the request, or what is in a row. */
import * as assert from 'uvu/assert';
import { defineFeature } from '../../../src/server/index.js';
import { maxOf } from '../../../src/server/limits/limits.js';
import { createDatabase, eventually, startProxy, suite } from '../../support/index.js';
import { shelf } from './shelf.js';
import { serveShelf } from './support.js';

const test = suite("holes and a host's resolvers");
let served;

const more = defineFeature({
  name: 'more',
  finishedResponses: true,
  typeDefs: /* GraphQL */ `
    extend type Item {
      seenAt: Float @cache(ttlSeconds: 1, scope: PRIVATE)
      ticking: Float @cache(ttlSeconds: 60, scope: PRIVATE)
      locale: String @cache(ttlSeconds: 60)
      reversed(list: [Int!]!): [Int!] @cache(ttlSeconds: 60)
    }
  `,
  resolvers: {
    Item: {
      seenAt: (_item, _args, { now }) => now(),
      ticking: (_item, _args, { now, changesAt }) => (changesAt(now() + 100), Date.now()),
      locale: (_item, _args, { params }) => params.extensions?.locale ?? 'en',
      reversed: (_item, { list }) => list.reverse(),
    },
  },
});

const serve = (options = {}) => serveShelf({ features: [shelf(), more], ...options });
const itemOf = (text) => JSON.parse(text).data.item;

test.before(async () => void (served = await serve()));

test('a page that has lost its holes counts its values once', async () => {
  const page = `{ item(id: 1) { lateGreeting manyPublic(count: ${maxOf('values') * 0.6}) } }`;
  assert.is(itemOf((await served.ask(page, { user: 'ada' })).text).lateGreeting, '~ada~');
  await served.db.query('update stock set units = 2 where id = 1');
  await served.catchUp();
  const { data, errors } = JSON.parse((await served.ask(page, { user: 'ada' })).text);
  assert.equal([errors, data?.item.lateGreeting], [undefined, 'Hello']);
});

test("a field that reads the request's extensions finds them each time", async () => {
  const body = JSON.stringify({ query: '{ me item(id: 2) { locale } }', extensions: { locale: 'fr' } });
  for (let count = 0; count < 3; count++)
    assert.is(itemOf((await served.api.request('/graphql', { body })).text).locale, 'fr');
});

test('a resolver that changes its arguments gets them as they were sent', async () => {
  // `lateGreeting` shows only by running that it is a hole, so the public fields are executed twice.
  const page = 'query ($list: [Int!]!) { item(id: 3) { reversed(list: $list) lateGreeting } }';
  for (const user of ['ada', 'bob', 'cy'])
    assert.equal(itemOf((await served.ask(page, { user }, { list: [1, 2] })).text).reversed, [2, 1]);
});

test("an event does not repeat a viewer's hole that has outlived its ttlSeconds", async () => {
  const { events, close } = await served.subscribe('subscription { item(id: 3) { units seenAt } }', {
    user: 'ada',
  });
  const first = itemOf(events[0]).seenAt;
  await eventually(() => Date.now() > first + 1100);
  await served.db.query('update stock set units = 30 where id = 3');
  await eventually(() => events.length > 1);
  close();
  assert.ok(itemOf(events[1]).seenAt > first + 1000);
});

test('in an outage, an event that a hole alone has caused is marked stale', async () => {
  const db = await createDatabase();
  const proxy = await startProxy(db.url);
  const where = await serve({ env: { DATABASE_URL: proxy.url } });
  const { events, close } = await where.subscribe('subscription { item(id: 1) { units ticking } }');
  proxy.refuse();
  const cutAt = Date.now();
  const late = () => events.filter((text) => itemOf(text)?.ticking > cutAt + 400);
  await eventually(() => late().length > 0);
  close();
  assert.equal(JSON.parse(late()[0]).extensions, { cache: { stale: true } });
});

test.run();

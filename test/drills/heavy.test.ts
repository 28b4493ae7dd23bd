/**
 * At full length: An instance with a 256 MB heap has data at its largest. It is sent all that the pages and the
 * manual read, requests that outgrow their estimates, and generated queries and subscriptions. `SEED` picks others.
 *
 * What must hold: Each is answered, or refused with a limit's name. Plain reads, sign-ups and a viewer go on beside
 * them.
 */
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { getIntrospectionQuery, parse, print, separateOperations } from 'graphql';
import * as assert from 'uvu/assert';
import { graphiqlTabs } from '../../src/sales/demo/graphiql-tabs.js';
import { createDatabase, type Database, eventually, type Instance, type Json } from '../support/index.js';
import { ROOT, startInstance, suite, tokenFor } from '../support/index.js';
import { seeded } from './chaos/random.js';
import { limitOn, withBystanders } from './kit/bystanders.js';
import { ADMIN, NO_CACHE, order, tally, times } from './kit/calls.js';
import { documentOf } from './kit/documents.js';
import { figure, sized, timed } from './kit/figures.js';
import { addLargestSales, addProductsOf, type LargestSales } from './kit/largest.js';
import { atRate } from './kit/paced.js';
import { view, viewUntilCleanup } from './kit/viewer.js';

const test = suite('Heavy requests');

const SEED = Number(process.env.SEED ?? 1);
const GENERATED = sized({ rounds: 2, atOnce: 12 }, { rounds: 30, atOnce: 40 });
const ROUND_LIMIT_MS = 45_000;

let db: Database, api: Instance, sales: LargestSales;

test.before(async () => {
  db = await createDatabase();
  api = await startInstance({ DATABASE_URL: db.url }, { nodeFlags: ['--max-old-space-size=256'] });
  sales = await addLargestSales(db, api, { entrants: sized(10_000, 50_000), cancelledEach: sized(20, 50) });
});

const aliases = (count: number, field: string) => times(count, (index) => `a${index}: ${field}`).join(' ');

function firstEvent(body: object, token?: string): Promise<Json> {
  return new Promise((resolve) => {
    const close = view(api.url, body, (event) => (close(), resolve(event)), token);
  });
}

test('all that the pages, GraphiQL and the manual read is answered', async () => {
  const read = (file: string) => readFileSync(`${ROOT}/${file}`, 'utf8');
  const inManual = ['README.md', 'docs/frontend.md', 'docs/events.md'].flatMap((file) =>
    [...read(file).matchAll(/```graphql\n([^`]+)```/g)].map(([, text]) => text!),
  );
  const sources = [
    ...['admin', 'sale'].map((page) => read(`src/web/${page}/operations.graphql`)),
    ...Object.values(graphiqlTabs).map(({ query }) => query),
    ...inManual,
    '{ products(first: 100) { nodes { skus { id stock } } } }',
    getIntrospectionQuery({ specifiedByUrl: true, inputValueDeprecation: true, schemaDescription: true }),
  ];
  const { activityId, productId, seriesId, skuId, drawnSkuId } = sales;
  const queries = sources
    .flatMap((source) => Object.values(separateOperations(parse(source))).map(print))
    .filter((query) => !/^mutation/m.test(query));
  assert.ok(queries.length > 25);
  for (const query of queries) {
    const byRoot = { node: drawnSkuId, product: productId, series: seriesId, sku: skuId, skuChanged: skuId };
    const id = byRoot[/(\w+)\(id: \$id/.exec(query)?.[1]] ?? activityId;
    const variables = {
      id,
      skuId,
      absent: crypto.randomUUID(),
      first: 100,
      skip: 0,
      filter: {},
      search: 'a',
      afterLoss: true,
    };
    const answer = /^subscription/m.test(query)
      ? await firstEvent({ query, variables }, ADMIN.token)
      : await api.gql(query, variables, ADMIN);
    assert.equal(answer.errors, undefined, query);
    if (query.includes('$id')) assert.ok(Object.values(answer.data)[0], query);
  }
});

const FLOODS: [name: string, copies: number, query: () => string, verdicts: string[]][] = [
  [
    '49 aliases under 100 SKUs twice',
    1,
    () => `{ product(id: "${sales.productId}") { skus { product { skus { ${aliases(49, 'stock')} } } } } }`,
    ['values'],
  ],
  [
    '100 products of 100 SKUs',
    20,
    () => '{ products(first: 100) { nodes { skus { id stock status waitlist { waiting } } } } }',
    ['answered', 'memory'],
  ],
  [
    'the ids of thousands of long registrations',
    3,
    () =>
      `{ series(id: "${sales.seriesId}") { activities(first: 100) { nodes { registrations(first: 100) { nodes { id } } } } } }`,
    ['loaded', 'memory'],
  ],
  [
    '48 aliases of drawnIds',
    1,
    () =>
      `{ product(id: "${sales.productId}") { skus { product { skus { waitlist { ${aliases(48, 'drawnIds')} } } } } } }`,
    ['values'],
  ],
  [
    '100 activities with the longest forms',
    3,
    () => '{ activities(first: 100) { nodes { questions { choices } } } }',
    ['values', 'memory'],
  ],
  [
    '95 aliases of __schema',
    sized(10, 50),
    () => `{ ${aliases(95, '__schema { ...S }')} } fragment S on __Schema { types { name description
      fields { name description args { name description type { name kind } } type { name kind ofType { name kind } } } } }`,
    ['values', 'memory'],
  ],
];

for (const [name, copies, query, verdicts] of FLOODS) {
  test(`${name}, ${copies} at once`, async () => {
    const ask = async () =>
      limitOn(await api.gql(query(), {}, { ...NO_CACHE, ...(/registrations/.test(query()) && ADMIN) }));
    const got = await withBystanders(name, db, api, () => Promise.all(times(copies, ask)));
    assert.ok(got.includes(verdicts[0]!), JSON.stringify(tally(got)));
    assert.ok(
      got.every((verdict) => verdicts.includes(verdict)),
      JSON.stringify(tally(got)),
    );
  });
}

test('40 subscriptions of 4,500 fields each, at 10 orders a second, all reach the last state', async () => {
  const { skuId } = await addProductsOf(db, 1, 10);
  const selection = `skuChanged(id: "${skuId}") { stock product { skus { product { skus { ${aliases(45, 'stock')} } } } } }`;
  const stocks: number[] = [];
  const closes = times(40, (index) =>
    viewUntilCleanup(api.url, { query: `subscription S${index} { ${selection} }` }, (event) => {
      if (limitOn(event) === 'answered') stocks[index] = event.data.skuChanged.stock;
    }),
  );
  let orders = 0;
  const { verdicts } = await withBystanders('40 wide subscriptions', db, api, () =>
    atRate(10, sleep(sized(1500, 30_000)), async () => (await order(`buyer ${++orders}`, skuId))(api)),
  );
  assert.equal(verdicts, ['OK']);
  await eventually(() => assert.equal(stocks, Array(40).fill(100_000 - orders)), { timeoutMs: 30_000 });
  for (const close of closes) close();
});

test(`generated queries and subscriptions neither stall nor end the instance (SEED=${SEED})`, async () => {
  const random = seeded(SEED);
  const ids = {
    Activity: [sales.activityId],
    Series: [sales.seriesId],
    Product: [sales.productId],
    Sku: [sales.skuId, sales.drawnSkuId],
  };
  const tokens = [undefined, ADMIN.token, ADMIN.token, await tokenFor('user 1')];
  const verdicts: string[] = [];
  // Those who are not admins ask for fields that are not theirs, and a load may wait too long for a connection.
  const judge = ({ data = null, errors = [] }: Json) =>
    limitOn({
      data,
      errors: errors.filter(
        ({ extensions }) =>
          extensions.limit || !['UNAUTHENTICATED', 'FORBIDDEN', 'UNAVAILABLE'].includes(extensions.code),
      ),
    });

  async function round() {
    const closes: (() => void)[] = [];
    const watch = (query: string, token?: string) =>
      new Promise((resolve) => closes.push(viewUntilCleanup(api.url, { query }, resolve, token)));
    const answers = times(GENERATED.atOnce, (index) => {
      const token = random.pick(tokens);
      return index % 3 === 0
        ? watch(documentOf(random, 'subscription', ids), token)
        : api.gql(documentOf(random, 'query', ids), {}, { token, ...(random.chance(0.5) && NO_CACHE) });
    });
    // Each change makes the subscriptions that have opened run again.
    const changing = atRate(2, Promise.all(answers), async () =>
      (await order(crypto.randomUUID(), sales.skuId))(api),
    );
    verdicts.push(...(await Promise.all(answers)).map(judge));
    assert.equal((await changing).verdicts, ['OK']);
    for (const close of closes) close();
  }

  await withBystanders('Generated documents', db, api, async () => {
    for (let index = 0; index < GENERATED.rounds; index++) {
      const [elapsedMs] = await timed(round);
      assert.ok(elapsedMs < ROUND_LIMIT_MS, `round ${index} took ${elapsedMs} ms`);
    }
  });
  const counts = tally(verdicts);
  for (const [verdict, number] of Object.entries(counts)) figure(`Generated documents: ${verdict}`, number);
  assert.ok(counts.answered && (counts.values || counts.answer), JSON.stringify(counts));
  await eventually(async () => (await api.metrics()).value('breakwater_operations_running') === 0);
});

test.run();

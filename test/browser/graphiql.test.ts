import type { Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import { createDatabase, type Database, suite } from '../support/index.js';
import { type Browser, type Dev, shows, startBrowser, startDev } from './support.js';

const TABS = ['Browse', 'SignUp', 'Replay', 'Order', 'Subscribe', 'Administer', 'Trace'];

const test = suite('GraphiQL');
let db: Database, dev: Dev, browser: Browser, page: Page;

test.before(async () => {
  browser = await startBrowser();
  db = await createDatabase();
  dev = await startDev({ DATABASE_URL: db.url });
  // Monaco draws only the lines that fit.
  page = await browser.newPage({ viewport: { width: 1100, height: 1000 } });
  await page.goto(`${dev.url}/graphql`);
});

async function open(title: string) {
  await page.locator('.graphiql-query-editor .view-line').first().waitFor();
  await page.locator('.graphiql-tab-button', { hasText: title }).click();
  await shows(
    page.locator('.graphiql-query-editor .view-lines'),
    new RegExp(`(query|mutation|subscription)\\s${title}`),
  );
  // GraphiQL learns the operation's name a moment later, as it stores the text. Until then it runs the last one.
  await page.waitForFunction((name) => localStorage['breakwater:graphiql:query'].includes(` ${name}`), title);
}

const result = () => page.locator('.result-window .view-lines');

async function run(title: string) {
  await open(title);
  const answered = page.waitForResponse((response) => !!response.request().postData()?.includes(` ${title}`));
  await page.locator('.graphiql-execute-button').click();
  const { data, errors, extensions } = await (await answered).json();
  assert.is(errors, undefined);
  await shows(result(), '"data"');
  return { ...data, extensions };
}

test('every tab runs as it is', async () => {
  assert.is((await run('Browse')).activities.nodes[0].title, 'Harbour night run');
  assert.equal(await page.locator('.graphiql-tab-button').allInnerTexts(), TABS);

  for (const replayed of [false, true]) {
    const { register } = await run('SignUp');
    assert.equal([register.outcome, register.replayed, register.activity.remaining], ['OK', replayed, 499]);
  }
  const { click, again } = await run('Replay');
  assert.equal(again, { ...click, replayed: true });
  assert.is(click.replayed, false);
  assert.is((await run('Order')).placeOrder.order.status, 'HELD');

  await open('Subscribe');
  await page.locator('.graphiql-execute-button').click();
  await shows(result(), /"remaining":\s499/);
  await db.query('update activity_seats set remaining = 321 where remaining = 499');
  await shows(result(), /"remaining":\s321/);

  const { sku } = (await run('Administer')).adjustStock;
  assert.equal([sku.stock, sku.orders.nodes.length], [500 - 3 + 25, 2]);

  const { cache } = (await run('Trace')).extensions;
  assert.ok(cache.statements > 0);
  assert.ok(cache.loads.some(({ layer }) => layer === 'bloom'));
  browser.assertClean();
});

test("a field's cache policy shows on hover, which takes the language worker", async () => {
  await open('Browse');
  await page.locator('.graphiql-query-editor').getByText('activities').hover();
  await shows(page.locator('.monaco-hover').filter({ hasText: 'Query.activities' }), /300\ss/);
  browser.assertClean();
});

test('after the secret has changed, a return visit has the same tabs and tokens that work', async () => {
  await open('Administer');
  await page.waitForFunction(() =>
    localStorage['breakwater:graphiql:tabState'].includes('"activeTabIndex":5'),
  );
  await page.evaluate(() => (localStorage['breakwater:graphiql:headers'] = '{"Authorization":"Bearer old"}'));
  await dev.kill();
  dev = await startDev({ DATABASE_URL: db.url, PORT: dev.port, JWT_SECRET: 'another secret, '.repeat(3) });
  await page.reload();

  assert.is((await run('Administer')).adjustStock.replayed, true);
  assert.is((await run('SignUp')).register.replayed, true);
  assert.equal(await page.locator('.graphiql-tab-button').allInnerTexts(), TABS);
  browser.assertClean();
});

test.run();

import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import { SAMPLE_SKU_ID } from '../../src/sales/demo/sample-data.js';
import {
  createDatabase,
  type Database,
  type Instance,
  ROOT,
  startInstance,
  suite,
  tokenFor,
} from '../support/index.js';
import { type Browser, type Dev, inspect, shows, startBrowser, startDev } from './support.js';

const test = suite('GraphiQL');
let db: Database, dev: Dev, production: Instance, browser: Browser, page: Page;

test.before(async () => {
  [browser, db] = await Promise.all([startBrowser(), createDatabase()]);
  dev = await startDev({ DATABASE_URL: db.url });
  production = await startInstance({ DATABASE_URL: db.url });
  // Monaco draws only the lines that fit.
  page = await browser.newPage({ viewport: { width: 1400, height: 900 }, expected: /status of (400|503)/ });
});

const tab = (title: string) => page.locator('.graphiql-tab-button', { hasText: title });
const result = () => page.locator('.result-window .view-lines');
const execute = () => page.locator('.graphiql-execute-button').click();
const ready = () => page.locator('.graphiql-query-editor .view-line').first().waitFor();

async function open(title: string) {
  await ready();
  await tab(title).click();
  await shows(
    page.locator('.graphiql-query-editor .view-lines'),
    new RegExp(`(query|mutation|subscription)\\s${title}`),
  );
}

/** Replaces an editor's text, and waits until the window has kept it. */
async function type(editor: 'operation' | 'request-headers', text: string, mark: string) {
  await page.evaluate(
    `monaco.editor.getModels().find(({ uri }) => uri.path.includes('${editor}')).setValue(${JSON.stringify(text)})`,
  );
  await page.waitForFunction((mark) => sessionStorage['breakwater:graphiql-tabs']?.includes(mark), mark);
}

test('a failed set-up request is reported, and made again', async () => {
  await page.route('**/graphiql/setup', (route) => route.fulfill({ status: 503 }));
  await page.goto(`${dev.url}/graphql`);
  await shows(page.locator('#bar'), 'Still trying');
  await page.unroute('**/graphiql/setup');
  await open('Browse');
  await execute();
  await shows(result(), /Harbour\snight\srun/);
  browser.assertClean();
});

test("a field's cache policy shows on hover, which takes the language worker", async () => {
  await page.locator('.graphiql-query-editor').getByText('activities').hover();
  await shows(page.locator('.monaco-hover').filter({ hasText: 'Query.activities' }), /300\ss/);
});

test("the README's sign-up is replayed in the sign-up tab, and each tab says who it acts as", async () => {
  const [signUp] = /mutation \{\s+register\([^`]*/.exec(readFileSync(`${ROOT}/README.md`, 'utf8'))!;
  await shows(page.locator('#acting-as'), 'This tab acts as developer.');
  await type('operation', `# First\n${signUp}`, '# First');
  await execute();
  await shows(result(), /"replayed":\sfalse/);
  await type('operation', 'query Browse { __typename }', 'Browse { __typename');

  await open('Administer');
  await shows(page.locator('#acting-as'), 'This tab acts as admin.');
  await open('SignUp');
  await shows(page.locator('#acting-as'), 'This tab acts as developer.');
  await execute();
  await shows(result(), /"OK",\s+"replayed":\strue,\s+"registration"/);
  await type('operation', `# Again\n${signUp}`, '# Again');
  await execute();
  await shows(result(), /"OK",\s+"replayed":\strue,\s+"activity"[^]*499/);
  assert.is(
    await page.evaluate(() => document.documentElement.scrollHeight),
    900,
    'the editor fits under the bar',
  );
  await inspect(page, 'graphiql-dev');
  browser.assertClean();
});

test('a subscription goes on behind other tabs, and a slow answer lands in its own', async () => {
  await open('Subscribe');
  await execute();
  await shows(result(), /"stock":\s500/);

  await open('Order');
  const held = new Promise<() => Promise<void>>(
    (resolve) => void page.route('**/graphql', (route) => resolve(() => route.continue()), { times: 1 }),
  );
  await execute();
  const release = await held;
  await open('Subscribe');
  await release();
  await shows(result(), /"stock":\s498/);
  await page.getByLabel('Stop Order').waitFor({ state: 'detached' });
  assert.not.match(await result().innerText(), 'placeOrder');
  await open('Order');
  await shows(result(), 'HELD');
  await page.getByLabel('Stop Subscribe').click();
  browser.assertClean();
});

test('two operations with none chosen get a message, and no stack', async () => {
  await open('Events');
  await type('operation', '{ a: __typename } { b: __typename }', 'b: __typename');
  await page.evaluate(
    `monaco.editor.getEditors().find((editor) => editor.getModel().uri.path.includes('operation')).focus()`,
  );
  await page.keyboard.press('Control+Enter');
  await shows(result(), /operation/);
  assert.not.match(await result().innerText(), 'stack');
  browser.assertClean();
});

test("a pasted token is sent and outlives a reload, and another window's tabs are kept", async () => {
  const token = await tokenFor('pasted-user');
  await open('Replay');
  await type('operation', 'query Replay { viewer { userId } }', 'viewer { userId }');
  await page.getByRole('button', { name: 'Headers' }).click();
  await type('request-headers', JSON.stringify({ Authorization: `Bearer ${token}` }), token);
  await shows(page.locator('#acting-as'), 'acts as pasted-user, by its own Authorization header');

  const first = page;
  page = await first.context().newPage();
  await page.goto(first.url());
  await shows(page.locator('#bar'), 'Add them again in: Replay');
  await open('Series');
  await type('operation', 'query Theirs { __typename }', 'Theirs');
  await page.close();

  page = first;
  await open('Browse');
  await page.reload();
  await open('Theirs');
  await open('Replay');
  await execute();
  await shows(result(), 'pasted-user');
  assert.not.match(await page.evaluate(() => JSON.stringify(localStorage)), token);
  browser.assertClean();
});

test('tabs saved as one value are migrated, an edited sample among them', async () => {
  const tabs = [
    { id: 'Order', title: 'Edited', query: 'query Edited { __typename }', variables: null },
    { id: 'a1', title: 'Mine', query: 'query Mine { __typename }', variables: '{}' },
  ];
  await page.evaluate(
    (kept) => (localStorage['breakwater:graphiql:tabState'] = kept),
    JSON.stringify({ tabs }),
  );
  await page.reload();
  for (const title of ['Edited', 'Mine', 'Order']) await open(title);
  browser.assertClean();
});

test("in production one signs in above the tabs, which leaves Trace's header alone; and it fits a phone", async () => {
  await page.goto(`${production.url}/graphql`);
  await shows(page.locator('#acting-as'), 'an anonymous visitor');
  await page.getByLabel('Token').waitFor();
  await inspect(page, 'graphiql-sign-in');
  await page.getByLabel('Token').fill(await tokenFor('ada', ['admin']));
  await page.getByRole('button', { name: 'Sign in' }).click();
  await open('Trace');
  await execute();
  await shows(result(), '"statements"');
  await shows(page.locator('#acting-as'), 'This tab acts as ada.');
  browser.assertClean();
});

test("signing out ends the user's subscription, and removes their answers", async () => {
  await open('Subscribe');
  await type(
    'operation',
    `subscription Subscribe { skuChanged(id: "${SAMPLE_SKU_ID}") { stock } }`,
    SAMPLE_SKU_ID,
  );
  await execute();
  await shows(result(), '"stock"');
  await inspect(page, 'graphiql');

  const ended = page.waitForEvent('requestfailed', (request) => /skuChanged/.test(request.postData() ?? ''));
  await page.getByRole('button', { name: 'Sign out' }).click();
  await ended;
  await shows(result(), /signed\sout/);
  await shows(page.locator('#acting-as'), 'an anonymous visitor');
  assert.is(await page.getByLabel('Stop Subscribe').count(), 0);
  await open('Trace');
  assert.is((await result().innerText()).trim(), '');
  browser.assertClean();
});

test.run();

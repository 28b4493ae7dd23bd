import type { Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import {
  createDatabase,
  type Database,
  eventually,
  type Instance,
  JWT_SECRET,
  type Proxy,
  runCommand,
  startInstance,
  startProxy,
  suite,
  tokenFor,
} from '../support/index.js';
import { assertFits, type Browser, PHONE, shows, startBrowser } from './support.js';

const TITLE = '<script>throw 1</script><img src=x>';

const test = suite('the console');
let db: Database, postgres: Proxy, api: Instance, browser: Browser, admin: string;

test.before(async () => {
  browser = await startBrowser();
  db = await createDatabase();
  postgres = await startProxy(db.url);
  api = await startInstance({ DATABASE_URL: postgres.url });
  admin = await tokenFor('ada', ['admin']);
  await api.gql(
    'mutation ($title: String!) { createActivity(idempotencyKey: "a", input: { title: $title, capacity: 7 }) { outcome } }',
    { title: TITLE },
    { token: admin },
  );
});

async function signIn(page: Page, token: string, url = api.url) {
  await page.goto(new URL('/console', url).href);
  await page.getByLabel('Admin token').fill(token);
  await page.keyboard.press('Enter');
}

/** How many pixels of the plot have the blue of requests and whole answers, above the baseline. */
const bluePixels = (page: Page, panel: string) =>
  page.locator(`${panel} canvas`).evaluate((canvas: HTMLCanvasElement) => {
    const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height * 0.7);
    return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xffd88f2f).length;
  });

test('a non-admin gets nothing', async () => {
  const page = await browser.newPage({ expected: /status of 40[13]/ });
  const refusals = {
    [await tokenFor('eve')]: 'roles include "admin"',
    'a.b.c': 'not valid',
    令牌: 'not a token',
  };
  for (const [token, reason] of Object.entries(refusals)) {
    await signIn(page, token);
    await shows(page.getByRole('alert'), reason);
    assert.ok(await page.locator('main').isHidden());
    assert.is(await page.locator('.sale, #instance option').count(), 0);
  }
  browser.assertClean();
});

test('it plots a rehearsal, shows titles as text, and goes on without Postgres', async () => {
  const page = await browser.newPage(PHONE);
  page.on('request', (request) => assert.not.match(request.url(), admin));
  await signIn(page, ` Bearer ${admin} `);
  await shows(page.locator('.sale h3'), TITLE);
  assert.is(await bluePixels(page, '#traffic'), 0);

  const rehearsal = runCommand(['rehearse', '--url', api.url, '--seconds=4', '--users=12', '--readers=4'], {
    env: { JWT_SECRET },
  });
  await shows(page.locator('.sale', { hasText: 'Rehearsal' }), /Succeeded \d/);
  for (const panel of ['#traffic', '#layers'])
    await eventually(async () => (await bluePixels(page, panel)) > 0);
  await assertFits(page.locator('html'));
  assert.is((await rehearsal).code, 0);

  postgres.refuse();
  await shows(page.locator('#postgres .state'), 'Out of reach');
  await shows(page.locator('#poll .state'), 'Behind');
  await shows(page.locator('#sales'), /not answering[^]*7 of 7 left/);
  await shows(page.locator('#redis .state'), 'Up');
  postgres.restore();
  await shows(page.locator('#postgres .state'), 'Up');
  browser.assertClean();
});

test('it stays on its instance when a load balancer gives it another', async () => {
  const other = await startInstance({ DATABASE_URL: db.url, REDIS_URL: undefined });
  const balancer = await startProxy(api.url);
  const page = await browser.newPage({ expected: /net::ERR_/ });
  await signIn(page, admin, balancer.url);
  await shows(page.locator('#redis .state'), 'Up');

  balancer.repoint(other.url);
  balancer.drop();
  const options = page.locator('#instance option');
  await eventually(async () => (await options.count()) === 2);
  assert.match(await page.locator('#instance option:checked').innerText(), `:${new URL(api.url).port}`);
  await shows(page.locator('#redis .state'), 'Up');

  await page.getByLabel('Instance').selectOption({ index: 1 });
  await shows(page.locator('#redis .state'), 'Not in use');
  browser.assertClean();
});

test.run();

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
import { assertFits, type Browser, inspect, PHONE, shows, startBrowser } from './support.js';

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
  await page.getByLabel('Token').fill(token);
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
    [`${admin}x`]: 'not valid',
    令牌: 'not a token',
  };
  for (const [token, reason] of Object.entries(refusals)) {
    await signIn(page, token);
    await shows(page.getByRole('alert'), reason);
    assert.ok(await page.locator('.panels').isHidden());
    assert.is(await page.locator('.sale, #instances').count(), 0);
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

test('behind a balancer it shows the fleet, and an instance that is killed', async () => {
  const others = await Promise.all(
    [1, 2].map(() => startInstance({ DATABASE_URL: db.url, REDIS_URL: undefined })),
  );
  const balancer = await startProxy(others[0].url);
  const page = await browser.newPage({ expected: /net::ERR_/ });
  await signIn(page, admin, balancer.url);
  await shows(page.locator('#instances .state'), '3 live instances');

  const killedAt = performance.now();
  await others[0].kill();
  balancer.repoint(others[1].url);
  await shows(page.locator('#instances .state'), '2 live instances, 1 silent');
  console.log(`The console showed a killed instance after ${Math.round(performance.now() - killedAt)} ms.`);
  await shows(page.getByRole('row', { name: `:${new URL(others[0].url).port}` }), /Silent\s+\d+ s ago/);
  await inspect(page, 'console');

  await shows(page.locator('#redis .state'), 'Up');
  const chosen = page.getByRole('option', { name: `:${new URL(others[1].url).port}` });
  await page.getByLabel('Instance', { exact: true }).selectOption(await chosen.getAttribute('value'));
  await shows(page.locator('#redis .state'), 'Not in use');
  browser.assertClean();
});

test('an outage of the token keys is not taken for no answer', async () => {
  const keys = await startProxy(api.url);
  keys.refuse();
  const remote = await startInstance({
    DATABASE_URL: db.url,
    JWT_SECRET: undefined,
    JWKS_URL: keys.url,
    JWT_ISSUER: 'login',
    JWT_AUDIENCE: 'shop',
  });
  const page = await browser.newPage({ expected: /status of 503/ });
  const header = Buffer.from('{"alg":"RS256","kid":"a"}').toString('base64url');
  await signIn(page, admin.replace(/^[^.]+/, header), remote.url);
  await shows(page.locator('#connection'), 'The server answers, but cannot check your token.');
  browser.assertClean();
});

test.run();

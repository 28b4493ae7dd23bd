import type { Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import {
  dedicatedPostgres,
  type DedicatedPostgres,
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
let db: DedicatedPostgres, postgres: Proxy, api: Instance, browser: Browser, admin: string;
/** Two more instances, and a page that watches them through a load balancer. The fleet's tests share these. */
let doomed: Instance, survivor: Instance, balancer: Proxy, watcher: Page;

test.before(async () => {
  [browser, db] = await Promise.all([startBrowser(), dedicatedPostgres()]);
  postgres = await startProxy(db.url);
  api = await startInstance({ DATABASE_URL: postgres.url });
  admin = await tokenFor('ada', ['admin']);
  [doomed, survivor] = await Promise.all(
    [1, 2].map(() => startInstance({ DATABASE_URL: db.url, REDIS_URL: undefined })),
  );
  balancer = await startProxy(doomed.url);
  watcher = await browser.newPage({ expected: /net::ERR_/ });
  // These fill the console's twelve cards.
  for (let count = 0; count < 12; count++) await createActivity(count === 0 ? TITLE : `Idle ${count}`);
});

async function createActivity(title: string): Promise<string> {
  const { data } = await api.gql(
    'mutation ($title: String!) { createActivity(idempotencyKey: $title, input: { title: $title, capacity: 7 }) { activity { id } } }',
    { title },
    { token: admin },
  );
  return data.createActivity.activity.id;
}

const portOf = ({ url }: Instance) => new URL(url).port;
const rowOf = (instance: Instance) => watcher.getByRole('row', { name: `:${portOf(instance)}` });

async function choose(instance: Instance) {
  const option = watcher.getByRole('option', { name: `:${portOf(instance)}` });
  await watcher.getByLabel('Instance', { exact: true }).selectOption(await option.getAttribute('value'));
}

/** The share of a health tile's width that is blank at its right end, which is the present. */
const blankShare = (tile: string) =>
  watcher.locator(`${tile} canvas`).evaluate((canvas: HTMLCanvasElement) => {
    const { width, height } = canvas;
    const pixels = new Uint32Array(canvas.getContext('2d')!.getImageData(0, 0, width, height).data.buffer);
    return (
      1 - pixels.reduce((last, pixel, index) => (pixel ? Math.max(last, index % width) : last), 0) / width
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
  await inspect(page, 'console-sign-in');
  browser.assertClean();
});

test('it plots a rehearsal and keeps its card, shows titles as text, and goes on without Postgres', async () => {
  const page = await browser.newPage(PHONE);
  page.on('request', (request) => assert.not.match(request.url(), admin));
  await signIn(page, ` Bearer ${admin} `);
  await shows(page.locator('#sale-list'), TITLE);
  assert.is(await bluePixels(page, '#traffic'), 0);

  const rehearsal = runCommand(['rehearse', '--url', api.url, '--seconds=4', '--users=12', '--readers=4'], {
    env: { JWT_SECRET },
  });
  await shows(page.locator('.sale', { hasText: 'Rehearsal' }), /Succeeded \d/);
  for (const panel of ['#traffic', '#layers'])
    await eventually(async () => (await bluePixels(page, panel)) > 0);
  await assertFits(page.locator('html'));
  assert.is((await rehearsal).code, 0);
  await shows(page.locator('.sale').first(), /Rehearsal\s+Deleted\s+Succeeded \d/);

  postgres.refuse();
  await shows(page.locator('#postgres .state'), 'Out of reach');
  await shows(page.locator('#poll .state'), 'Behind');
  await shows(page.locator('#sales'), /not answering[^]*7 of 7 left/);
  await shows(page.locator('#redis .state'), 'Up');
  postgres.restore();
  await shows(page.locator('#postgres .state'), 'Up');
  browser.assertClean();
});

test('a sale keeps its card when it closes, on instances that never saw it open too', async () => {
  const id = await createActivity('Closing');
  await api.gql(
    `mutation { register(idempotencyKey: "r", activityId: "${id}") { outcome } }`,
    {},
    { token: admin },
  );
  await db.query('update activity set closes_at = now() where id = $1', [id]);

  await signIn(watcher, admin, balancer.url);
  const cards = watcher.locator('.sale');
  await shows(cards.nth(0), /Closing\s+Closed, 6 of 7 left[^]*Succeeded 1/);
  await shows(cards.nth(1), /Deleted\s+Succeeded \d/);
  assert.is(await cards.count(), 12);

  await api.gql(`mutation { callOff(idempotencyKey: "off", id: "${id}") { outcome } }`, {}, { token: admin });
  await shows(cards.nth(0), /Closing\s+Called off, /);
  browser.assertClean();
});

test('behind a balancer it shows the fleet, and an instance that is killed', async () => {
  await shows(watcher.locator('#instances .state'), '3 live instances');
  await doomed.kill();
  await shows(watcher.locator('#warning'), /These figures are .* old/);
  await shows(watcher.locator('#postgres .state'), 'Not heard');
  await inspect(watcher, 'console-unanswered');

  balancer.repoint(survivor.url);
  await shows(watcher.locator('#instances .state'), '2 live instances, 1 silent');
  await shows(rowOf(doomed), /Silent\s+\d+ s ago/);
  await inspect(watcher, 'console');

  await shows(watcher.locator('#redis .state'), 'Up');
  await choose(survivor);
  await shows(watcher.locator('#redis .state'), 'Not in use');
  assert.ok((await blankShare('#postgres')) < 0.04);
  browser.assertClean();
});

test("a silent instance's plots end where it fell silent", async () => {
  await choose(doomed);
  await shows(watcher.locator('#warning'), new RegExp(`:${portOf(doomed)} was last heard \\d+ s ago`));
  await shows(watcher.locator('#traffic .legend'), 'Requests –');
  await eventually(async () => {
    const blank = await blankShare('#postgres');
    assert.ok(blank > 0.06 && blank < 0.99, `${blank} is blank`);
  });
  await inspect(watcher, 'console-silent');
  browser.assertClean();
});

test('a dead instance is still listed after Postgres crashes', async () => {
  await db.crash();
  await shows(watcher.locator('#instances .state'), 'Postgres is not answering');
  await db.restart();
  await shows(watcher.locator('#instances .state'), '2 live instances, 1 silent');
  browser.assertClean();
});

test('a restarted instance is listed once, is not red, and stays chosen', async () => {
  await choose(doomed);
  await startInstance({ DATABASE_URL: db.url, REDIS_URL: undefined, PORT: portOf(doomed) });
  await shows(watcher.locator('#instances .state[data-tone=good]'), /^3 live instances$/);
  assert.is(await rowOf(doomed).count(), 1);
  await shows(rowOf(doomed), /Live\s+1 restart, \d+ m?s ago/);
  await shows(watcher.locator('#redis .state'), 'Not in use');
  await inspect(watcher, 'console-restarted');
  await watcher.close();
  browser.assertClean();
});

test('heartbeats do not wait for a synchronous standby that is gone', async () => {
  await db.query(`alter system set synchronous_standby_names = 'gone'`);
  await db.query('select pg_reload_conf()');
  const [{ since }] = await db.query(`select now() + interval '1 s' as since`);
  try {
    await eventually(
      async () => (await db.query('select from console_instance where heard_at > $1', [since])).length === 2,
    );
  } finally {
    await db.query('alter system reset synchronous_standby_names');
    await db.query('select pg_reload_conf()');
  }
});

test('an outage of the token keys is told from a balancer that has no instance', async () => {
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
  await page.route('**/console/data*', (route) =>
    route.fulfill({ status: 503, contentType: 'text/plain', body: 'no healthy upstream' }),
  );
  await shows(page.locator('#connection'), 'No answer');
  browser.assertClean();
});

test.run();

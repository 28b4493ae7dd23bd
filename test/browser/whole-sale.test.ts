/** Whole sales from the screens alone: two instances behind nginx with TLS, and a real OpenID provider. */
import type { Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import { freePort } from '../../src/cli/services/ports.js';
import { createDatabase, eventually, onCleanup, startInstance, suite } from '../support/index.js';
import { startNginx } from '../support/nginx.js';
import { agree, control, exported, fill, part, press, says } from './desk.js';
import { startProvider } from './provider.js';
import { inspect, shows, startBrowser } from './support.js';

const MARKUP = '<img src=x><b>';
const NAMES = { boss: 'Olive Organiser', ada: 'Ada Lovelace', bob: `Bob ${MARKUP}` };

const test = suite('whole sales');
let site: string, browser, provider, desk: Page, ada: Page, bob: Page;

test.before(async () => {
  const [db, port] = [await createDatabase(), await freePort()];
  site = `https://127.0.0.1:${port}`;
  provider = await startProvider(site, (user) => NAMES[user]);
  const start = () =>
    startInstance({ ...provider.settings, DATABASE_URL: db.url, SALE_PAGE: 'on', TRUST_PROXY: 'on' });
  const instances = await Promise.all([start(), start()]);
  await startNginx(
    instances.map(({ url }) => new URL(url).port),
    port,
  );
  browser = await startBrowser();
  const options = {
    ignoreHTTPSErrors: true,
    timezoneId: 'Europe/London',
    expected: /status of 40[01]|ERR_FAILED/,
  };
  desk = await browser.newPage(options);
  ada = await browser.newPage(options);

  bob = await browser.newPage({ ...options, colorScheme: 'dark' });
});
test.after.each(async () => {
  for (const page of [desk, ada, bob])
    assert.is(await page.locator('body :is(script, img[src=x])').count(), 0);
  browser.assertClean();
});

async function signIn(page: Page, user: string) {
  await press(page, 'Sign in');
  await page.getByLabel('User').fill(user);
  await page.keyboard.press('Enter');
  await page.getByText(`Signed in as ${NAMES[user]}`).waitFor();
}

async function createActivity(fields: Record<string, string>, more?: () => Promise<unknown>) {
  await desk.goto(`${site}/admin?activity=new`);
  await fill(desk, fields);
  await more?.();
  await press(desk, 'Create the activity');
  return saleAddress();
}

const saleAddress = async () =>
  site + (await desk.getByRole('link', { name: 'Open the sale page' }).getAttribute('href'));

test('people sign in at the provider and come back to where they were, and the desk is for admins', async () => {
  await desk.goto(`${site}/admin?series`);
  await says(desk, 'Sign in');
  await inspect(desk, 'desk-signed-out');
  await signIn(desk, 'ada');
  await desk.getByRole('link', { name: 'Activities' }).click();
  await says(desk, 'The desk is for admins');
  await press(desk, 'Sign out');
  await signIn(desk, 'boss');
  for (const [user, page] of Object.entries({ ada, bob })) {
    await page.goto(`${site}/sale?mine`);
    await signIn(page, user);
    assert.is(page.url(), `${site}/sale?mine`);
  }
});

test('a draw is made at the desk, entered, drawn, checked, cancelled, served from the line and exported', async () => {
  const description = 'Five kilometres along the sea wall, by lantern light.';
  const url = await createActivity(
    { Title: 'Harbour night run', Places: '1', Description: description },
    async () => {
      await desk.getByLabel('Time zone').selectOption('Asia/Tokyo');
      await fill(desk, { Opens: '2040-06-01T10:00' });
      await control(desk, 'Waitlist').selectOption('DRAW');
      await press(desk, 'Add a question');
      await fill(desk, { Wording: 'Shirt size', Choices: 'Small\nLarge' });
      await desk.getByLabel('Must be answered').check();
      await press(desk, 'Add a question');
      await fill(desk, { Wording: 'Club' });
      await inspect(desk, 'desk-new-activity');
    },
  );
  await says(desk, /From 1 Jun 2040, 10:00 (GMT\+9|JST)/);

  for (const page of [ada, bob]) {
    await page.goto(url);
    await says(page, '1 Jun 2040, 02:00 BST');
    await page.getByLabel('Shirt size').selectOption('Large');
    await fill(page, { Club: MARKUP });
    if (page === bob) await inspect(page, 'sale-before-the-draw');
    await press(page, 'Enter the draw');
    await says(page, 'You are in the draw');
  }
  await fill(desk, { Opens: '2020-06-01T10:00' });
  await press(desk, 'Save');
  for (const page of [ada, bob]) await says(page, /You have a place|You are number 1 in line/);
  const adaWon = (await ada.locator('#message').innerText()).includes('You have a place');
  const [winner, loser] = adaWon ? [ada, bob] : [bob, ada];
  await says(loser, 'You are number 1 in line');
  await loser.getByText('The draw has been made').click();
  await press(loser, 'Check the draw');
  await says(loser, /The draw checks out.*2 entries. Yours was drawn as number 2\.\s*$/);
  await inspect(loser, 'sale-after-the-draw');
  await shows(part(desk, 'Registrations'), `Club ${MARKUP}`);
  await shows(part(desk, 'Waitlist'), 'Number 1 in line');
  await inspect(desk, 'desk-activity');

  await press(winner, 'Cancel my place');
  await inspect(winner, 'sale-asking');
  await agree(winner, 'Give it up');
  await says(winner, 'You are not signed up');
  await says(loser, 'You have a place');
  const csv = await exported(desk, 'Export confirmed');
  assert.match(csv, new RegExp(`^(?=.*${adaWon ? 'bob' : 'ada'}@shop)(?=.*CONFIRMED).*Large`, 'm'));
});

test('a place in a series is swapped, paused and cancelled at the desk, and its owner erased', async () => {
  await desk.goto(`${site}/admin?series`);
  await fill(desk, { Title: `Workshops ${MARKUP}` });
  await press(desk, 'Create the series');
  await says(desk, '1 for one person');
  await inspect(desk, 'desk-series');
  const inSeries = () => desk.getByLabel('Series').selectOption({ label: `Workshops ${MARKUP}` });
  const knots = await createActivity({ Title: 'Knots', Places: '20' }, inSeries);
  const sails = await createActivity({ Title: `Sails ${MARKUP}`, Places: '20' }, inSeries);
  await bob.goto(knots);
  await press(bob, 'Sign up');
  await says(bob, 'You have a place');
  await bob.goto(sails);
  await press(desk, 'Pause');
  await says(bob, 'Paused');
  await press(desk, 'Resume');
  await press(bob, 'Swap from Knots');
  await agree(bob, 'Swap');
  await says(bob, /19 of 20 places left[^]*You have a place/);

  await press(desk, 'Delete');
  await agree(desk, 'Delete');
  await says(desk, 'People still have places');
  await press(desk, `Cancel: ${NAMES.bob}`);
  await desk.keyboard.press('Escape');
  await press(desk, `Cancel: ${NAMES.bob}`);
  await agree(desk, 'Cancel the place');
  await says(bob, 'You are not signed up');
  await part(desk, 'Registrations').getByLabel('Show').selectOption('Cancelled');
  await shows(part(desk, 'Registrations'), /bob@shop/);
  await press(desk, `Erase: ${NAMES.bob}`);
  await agree(desk, 'Erase');
  await eventually(async () =>
    assert.match(
      await part(desk, 'Registrations').innerText(),
      /^(?![^]*bob@)[^]*Cancelled[^]*has been erased/,
    ),
  );
});

test('a form keeps its input when it is wrong, refused, unanswered or reloaded, and is saved once', async () => {
  await desk.goto(`${site}/admin?activity=new`);
  await fill(desk, { Title: 'Regatta', Places: 'many' });
  await press(desk, 'Create the activity');
  await says(desk, '“Places” must be a whole number');
  await fill(desk, { Places: '1,000', Closes: '2001-01-01T10:00' });
  await press(desk, 'Create the activity');
  await says(desk, /Nothing was changed. “Closes” must be after “Opens”/);
  await desk.reload();
  await fill(desk, { Closes: '' });
  await desk.route('**/graphql', (route) => route.fetch().then(() => route.abort()));
  await press(desk, 'Create the activity');
  await says(desk, 'may or may not have been done');
  await desk.unrouteAll();
  await press(desk, 'Create the activity');
  await saleAddress();
  await desk.getByRole('link', { name: 'Activities' }).click();
  await says(desk, /Regatta[^]*1,000 places[^]*Knots/);
  await inspect(desk, 'desk-activities');
  await desk.getByLabel('Search').fill(' REGA');
  await shows(desk.locator('.list'), /^Regatta(?![^]*(Regatta|Knots))/);
});

test('a product is made at the desk, held as a cart, cancelled, served from the line, paid and exported', async () => {
  await desk.goto(`${site}/admin?product=new`);
  await fill(desk, { Name: 'Storm jacket', Description: `Keeps out the sea. ${MARKUP}` });
  await press(desk, 'Create the product');
  await control(desk, 'Waitlist').selectOption('IN_ORDER');
  await fill(desk, { Size: 'Medium', Price: '89.50', Currency: 'gbp', Stock: '1' });
  await press(desk, 'Add the size');
  await part(desk, 'Medium').waitFor();
  await desk.getByLabel('Size', { exact: true }).first().fill('Large');
  await fill(desk, { Stock: '5' });
  await press(desk, 'Add the size');
  const url = await saleAddress();

  await ada.goto(url);
  for (const size of ['Medium', 'Large']) await press(ada, `Add one ${size}`);
  await press(ada, 'Hold 2 items for £179.00');
  await says(ada, /Your order is held[^]*left to pay/);
  await inspect(ada, 'sale-shop');
  await bob.goto(url);
  await press(bob, 'Join the waitlist for Medium');
  await says(bob, 'You are number 1 in line');
  await press(ada, 'Release Medium');
  await agree(ada, 'Release it');
  await says(bob, 'Your order is held');

  await press(desk, `Mark as paid: ${NAMES.bob}`);
  await agree(desk, 'Mark as paid');
  await says(bob, 'Your order is paid for');
  await desk.getByText('Adjust the stock').click();
  await fill(desk, { 'Units to add': '+3' });
  await press(desk, 'Adjust');
  await says(bob, /Medium[^]*3 left/);
  await inspect(desk, 'desk-product');
  await part(desk, 'Orders').getByLabel('Show').selectOption('Paid');
  await shows(part(desk, 'Orders').locator('.list'), /^Bob(?![^]*Ada)/);
  assert.match(await exported(desk, 'Export paid'), /^(?=.*bob@shop)(?=.*CONFIRMED).*Medium/m);

  await ada.getByRole('link', { name: 'Mine' }).click();
  await says(ada, /Harbour night run[^]*Storm jacket, Large[^]*Served/);
  await inspect(ada, 'sale-mine');
  await desk.getByRole('link', { name: 'Products' }).click();
  await says(desk, '1 held · 1 paid');
  await inspect(desk, 'desk-products');
  await desk.getByRole('link', { name: 'People' }).click();
  await says(desk, 'Find or erase a person');
});

test('a token is renewed, by one tab at a time, until the provider ends the session', async () => {
  provider.state.tokenSeconds = 4;
  await press(ada, 'Sign out');
  await signIn(ada, 'ada');
  const second = await ada.context().newPage();
  onCleanup(() => second.close());
  await second.goto(`${site}/sale?mine`);
  // The provider rotates refresh tokens, and would end the session if one were used twice.
  await eventually(() => provider.state.renewals >= 2, { timeoutMs: 40_000 });
  for (const page of [ada, second]) await says(page, /Live[^]*Storm jacket/);
  provider.state.banned = 'ada';
  for (const page of [ada, second]) await says(page, /^(?![^]*Storm jacket)[^]*Sign in/);
});

test('no page asks for offline access, and one whose token cannot be renewed says when it has ended', async () => {
  Object.assign(provider.state, { tokenSeconds: 6, refreshTokens: false });
  await press(desk, 'Sign out');
  await signIn(desk, 'boss');
  // This screen asks the server nothing, so the page must notice by itself.
  await says(desk, 'Find or erase a person');
  await says(desk, 'Please sign in again. The token has expired.');

  // The provider still knows who it is, so one click leads back to the same screen.
  provider.state.tokenSeconds = 3600;
  await press(desk, 'Sign in');
  await says(desk, 'Find or erase a person');
  assert.equal([...provider.state.scopes], ['openid profile email']);
});

test.run();

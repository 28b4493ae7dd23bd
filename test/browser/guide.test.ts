/** The conference and the drop of docs/sales.md, from the screens alone. */
import type { Locator, Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import { createDatabase, eventually, startInstance, suite, tokenFor } from '../support/index.js';
import { agree, control, exported, fill, part, press, says, unfold } from './desk.js';
import { inspect, shows, startBrowser } from './support.js';
import { button, fillIn, isTold } from './visitor.js';

const NAMES = { boss: 'Olive Organiser', ada: 'Ada Lovelace', bob: 'Bob Beamon', cy: 'Cy Young' };

const test = suite('the guide to running a sale');
let site: string, browser, desk: Page, ada: Page, bob: Page, cy: Page;

test.before(async () => {
  site = (await startInstance({ DATABASE_URL: (await createDatabase()).url, SALE_PAGE: 'on' })).url;
  browser = await startBrowser();
  async function signedIn(user: string, roles: string[], path = '/sale?mine') {
    const page = await browser.newPage();
    await page.goto(site + path);
    await fill(page, {
      Token: await tokenFor(user, roles, { name: NAMES[user], email: `${user}@shop.example` }),
    });
    await press(page, 'Sign in');
    return page;
  }
  [desk, ada, bob, cy] = await Promise.all([
    signedIn('boss', ['admin'], '/admin'),
    signedIn('ada', ['member']),
    signedIn('bob', []),
    signedIn('cy', []),
  ]);
});
test.after.each(() => browser.assertClean());

async function create(
  kind: 'activity' | 'product',
  fields: Record<string, string>,
  more?: () => Promise<unknown>,
) {
  await desk.goto(`${site}/admin?${kind}=new`);
  await fill(desk, fields);
  await more?.();
  await press(desk, `Create the ${kind}`);
  return site + (await desk.getByRole('link', { name: 'Open the sale page' }).getAttribute('href'));
}

async function addSize(fields: Record<string, string>, more?: (form: Locator) => Promise<unknown>) {
  const form = await unfold(desk, 'Add a size');
  await fill(form, fields);
  await more?.(form);
  await press(form, 'Add the size');
  await shows(form, `${fields.Size} has been added`);
  await sizeTab(fields.Size).waitFor();
}

const sizeTab = (name: string) => button(desk, new RegExp(`^${name} ·`));
const openSize = (name: string) => sizeTab(name).press('Enter');

async function hold(page: Page, size: string, values: Record<string, string>) {
  await press(page, `Add one ${size}`);
  await fillIn(page, values);
  await press(page, /^Hold 1 item/);
}

test('the conference: three tickets share a room, with members, a code, a speaker and a workshop, and it is called off', async () => {
  const url = await create(
    'product',
    { Name: 'Tides 2031', 'Shared capacity': '600', 'Most for one person': '1' },
    async () => {
      await press(desk, 'Add a question');
      await fill(desk, { Wording: 'Diet', Choices: 'Anything\nVegan' });
      await control(desk, 'Must be answered').press('Space');
      await inspect(desk, 'desk-new-product');
    },
  );
  const conference = desk.url();
  const waitlist = (mode: string) => (form: Locator) => control(form, 'Waitlist').selectOption(mode);
  await addSize({ Size: 'Standard', Price: '249', Stock: '600' }, waitlist('IN_ORDER'));
  await addSize(
    { Size: 'Member', Price: '$199.00', Stock: '600', 'Needs the role': 'member' },
    waitlist('OFF'),
  );
  await addSize({ Size: 'Student', Price: '49', Stock: '100', 'Needs the role': '' }, (form) =>
    control(form, 'Needs a code').press('Space'),
  );
  await openSize('Student');
  await fill(await unfold(desk, 'Add codes'), { Codes: 'LOW-TIDE', 'Uses of each': '100' });
  await press(desk, 'Save the codes');
  await says(desk, '1 code saved');

  for (const page of [ada, bob, cy]) await page.goto(url);
  await hold(bob, 'Member', { Diet: 'Anything' });
  await isTold(bob, 'you did not meet the conditions for Member');
  await press(bob, 'Remove one Member');
  await hold(bob, 'Student', { 'Code for Student': ' low-tide' });
  await shows(part(desk, 'Codes'), '1 of 100 used');
  await hold(ada, 'Member', { Diet: 'Vegan' });
  await openSize('Member');
  await press(desk, `Mark as paid: ${NAMES.ada}`);
  await agree(desk, 'Mark as paid');
  await isTold(ada, 'Your order is paid for');

  await openSize('Standard');
  const adding = await unfold(part(desk, 'Orders'), 'Add a person');
  await fill(adding, { 'User id': 'grace', Name: 'Grace' });
  await control(adding, 'Diet').selectOption('Anything');
  await press(adding, 'Add the person');
  await shows(adding, 'The order of Grace has been marked as paid');

  // The room is filled by making it smaller. A seat that any ticket gives back then goes to Standard's line.
  await fill(await unfold(desk, 'Edit the product'), { 'Shared capacity': '3' });
  await press(desk, 'Save the product');
  await says(
    desk,
    /Capacity\s+3\s+Held\s+1\s+Paid\s+2[^]*Standard · 0 left\s+Member · 0 left\s+Student · 0 left/,
  );
  await fillIn(cy, { Diet: 'Vegan' });
  await press(cy, 'Join the waitlist for Standard');
  await says(cy, 'You are number 1 in line');
  await press(bob, 'Release Student');
  await agree(bob, 'Release it');
  await says(cy, /Your order is held[^]*1 × Standard/);

  await fill(part(desk, 'Orders'), { 'Start of a name': 'gra' });
  await shows(part(desk, 'Orders').locator('.list'), /^Grace(?![^]*Cy)/);
  await press(desk, 'Answers: Grace');
  await control(part(desk, 'Orders').locator('.list'), 'Diet').selectOption('Vegan');
  await press(desk, 'Save the answers');
  await shows(part(desk, 'Orders').locator('.list'), 'Diet Vegan');
  await inspect(desk, 'desk-conference');
  const door = await exported(desk, 'Export every paid order');
  assert.equal(door.match(/Grace|Ada|Bob|Cy|Diet|Vegan/g), ['Diet', 'Grace', 'Vegan', 'Ada', 'Vegan']);

  const workshop = await create('activity', { Title: 'Sail repair', Places: '12' }, () =>
    control(desk, 'Needs a paid order of').selectOption('Tides 2031'),
  );
  for (const [page, result] of [
    [bob, 'you did not meet the conditions'],
    [ada, 'You have a place'],
  ] as const) {
    await page.goto(workshop);
    await press(page, 'Sign up');
    await isTold(page, result);
  }

  await desk.goto(conference);
  await press(desk, 'Call off every size');
  await agree(desk, 'Call it off');
  await isTold(cy, 'This has been called off');
  await says(desk, /Held\s+0\s+Paid\s+0[^]*Grace Cancelled after payment/);
  await inspect(desk, 'desk-called-off');
});

test('the drop: each person enters for one size, an unpaid pair goes on, and a removed entry shows', async () => {
  const url = await create('product', {
    Name: 'Racing boots',
    'Most for one person': '1',
    'Most waitlists': '1',
  });
  await addSize({ Size: '41', Price: '150', Stock: '1', Opens: '2040-06-01T10:00' }, (form) =>
    control(form, 'Waitlist').selectOption('DRAW'),
  );
  await addSize({ Size: '42', Stock: '1' });
  for (const page of [ada, bob, cy]) {
    await page.goto(url);
    await button(page, 'Enter the draw for 42').waitFor();
    await press(page, 'Enter the draw for 41');
    await says(page, 'You are in the draw');
    assert.is(await button(page, 'Enter the draw for 42').count(), 0);
  }
  await press(desk, `Remove: ${NAMES.bob}`);
  await agree(desk, 'Remove');
  await says(desk, 'The entry has been removed');
  await fill(await unfold(desk, 'Edit this size'), { Opens: '2020-06-01T10:00' });
  await press(desk, 'Save the size');

  const isHeld = async (page: Page) => (await page.locator('#message').innerText()).includes('order is held');
  const [winner, next] = await eventually(
    async () => ((await isHeld(ada)) ? [ada, cy] : (await isHeld(cy)) && [cy, ada]),
    { timeoutMs: 40_000 },
  );
  await says(next, 'You are number 1 in line');
  await press(await unfold(next, 'The draw has been made'), 'Check the draw');
  await says(next, /The draw checks out[^]*1 entry was taken out of the line by the organiser/);
  await press(winner, 'Release 41');
  await agree(winner, 'Release it');
  await isTold(next, 'Your order is held');

  await part(desk, 'Waitlist').getByLabel('Show').selectOption('All');
  await shows(part(desk, 'Waitlist'), /^(?=[^]*Ada Lovelace Served)[^]*Bob[^]*Removed by an organiser/);
  await inspect(desk, 'desk-drop');
  assert.match(await exported(desk, 'Export all', part(desk, 'Waitlist')), /^(?=.*bob@shop)(?=.*LEFT)/m);
});

test.run();

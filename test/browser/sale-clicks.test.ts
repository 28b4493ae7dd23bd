/** The sale page for someone in a hurry: taps that repeat, replies that are lost, and sales that move on. */
import * as assert from 'uvu/assert';
import { eventually, onCleanup, suite } from '../support/index.js';
import { inAnHour, startStage } from './sale-stage.js';
import { inspect, PHONE, shows } from './support.js';
import { button, fillIn, hold, isTold, press, pressAndAgree } from './visitor.js';

const test = suite('the sale page in a hurry');
let stage: Awaited<ReturnType<typeof startStage>>, db, network, page, mutate, visit;

test.before(async () => void ({ db, network, page, mutate, visit } = stage = await startStage()));
test.after.each(() => stage.reset());

const says = (text: string | RegExp) => shows(page.locator('main'), text);
const update = (id: string, input: string) => mutate('updateActivity', `id: "${id}", input: { ${input} }`);
const placesIn = async (id: string) =>
  (await db.query('select status from registration where activity_id = $1 order by created_at', [id])).map(
    ({ status }) => status,
  );
const ordersOf = (skuId: string) => db.query('select id from sku_order where sku_id = $1', [skuId]);

async function middleOf(name: string) {
  await button(page, name).scrollIntoViewIfNeeded();
  const { x, y, width, height } = await button(page, name).boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Counts the clicks that reach a link or a button, wherever the layout happens to put those. */
async function countHits() {
  await page.evaluate(
    `window.hits = 0; addEventListener('click', (it) => (hits += !!it.target.closest('a, button')))`,
  );
  return () => page.evaluate('window.hits');
}

test('three taps on "Sign up" give a place, and none lands on what replaces the button', async () => {
  const [id, size] = [await stage.activity('capacity: 5'), page.viewportSize()];
  await page.setViewportSize(PHONE.viewport);
  onCleanup(() => page.setViewportSize(size));
  await visit('activity', id);
  const [point, hits] = [await middleOf('Sign up'), await countHits()];
  for (let taps = 0; taps < 3; taps++) {
    await page.touchscreen.tap(...point);
    await page.waitForTimeout(300);
  }
  await isTold(page, 'You have a place.');
  assert.equal(
    [await hits(), await page.getByRole('dialog').count(), await placesIn(id)],
    [1, 0, ['CONFIRMED']],
  );
  await inspect(page, 'sale-place');
});

test('a blank answer is named by its label, and a double click under three questions stays on the page', async () => {
  for (let n = 0; n < 5; n++) await stage.activity('capacity: 1', `Heat ${n}`);
  const id =
    await stage.activity(`capacity: 5, questions: [{ key: "q_club", label: "Your club", required: true },
    { key: "b", label: "Shirt", choices: ["S", "L"] }, { key: "c", label: "Diet" }]`);
  await visit('activity', id);
  await fillIn(page, { 'Your club': ' ' });
  await press(page, 'Sign up');
  await shows(page.locator('.field', { has: page.locator(':focus') }), '“Your club” must be filled in.');
  assert.equal(network.keys, []);
  await inspect(page, 'sale-blank-answer');

  await fillIn(page, { 'Your club': 'Ely' });
  const [point, hits] = [await middleOf('Sign up'), await countHits()];
  await page.mouse.click(...point);
  await page.getByLabel('Your club').waitFor({ state: 'hidden' });
  await page.mouse.click(...point);
  await isTold(page, 'You have a place.');
  assert.equal([await hits(), new URL(page.url()).search], [1, `?activity=${id}`]);
});

test('an order that expires, is cancelled or is paid in part is said to be so', async () => {
  const { id, S, M, L } = await stage.product({ S: 'stock: 5', M: 'stock: 5', L: 'stock: 5' });
  const expire = (skuId) =>
    db.query(`update sku_order set expires_at = now() where sku_id = $1 and status = 'HELD'`, [skuId]);
  await visit('product', id);
  await hold(page, ['S', 'M', 'L']);
  await says(/Your order is held[^]*1[45]:\d\d left to pay/);
  const [{ id: paid }] = await ordersOf(S);
  await mutate('confirmOrder', `id: "${paid}"`);
  await isTold(page, /Part of your order is paid for\.\s+What is held/);
  await expire(M);
  await pressAndAgree(page, 'Release L', 'Release it');
  await says(
    /Part of your order is paid for\.\s+The rest has expired or was cancelled[^]*Cancelled[^]*Expired[^]*Paid/,
  );
  await inspect(page, 'sale-part-paid');
  await mutate('cancelOrder', `id: "${paid}"`);
  await says(/You had paid[^]*Cancelled after payment/);

  await hold(page, ['L']);
  await isTold(page, 'Your order is held.');
  await expire(L);
  await isTold(page, 'Your order has expired.');
  await visit('product', id);
  await says(/Your order has expired[^]*1 × L[^]*Expired/);
});

test('someone who waits is told of a pause and of the closing, also under "Mine"', async () => {
  const id = await stage.activity(
    'capacity: 0, waitlist: IN_ORDER, opensAt: "2020-01-01T00:00:00Z"',
    'Full house',
  );
  await visit('activity', id);
  await press(page, 'Join the waitlist');
  await isTold(page, /number 1 in line\.\s+If a place comes free/);
  await update(id, 'paused: true');
  await isTold(page, /number 1 in line\.\s+It is paused/);
  await update(id, 'paused: false, closesAt: "2020-01-02T00:00:00Z"');
  await isTold(page, /^It closed before your turn came/);
  await inspect(page, 'sale-closed-while-waiting');
  await page.getByRole('link', { name: 'Mine' }).click();
  await says(/Full house\s+It closed before your turn came/);
});

test('a draw that was set up again before anyone entered checks out, and its loser is told', async () => {
  const id = await stage.activity(`capacity: 0, waitlist: DRAW, opensAt: "${inAnHour()}"`);
  const commitment = () => page.locator('.draw dd').first().textContent();
  await visit('activity', id);
  const first = await commitment();
  await page.goto('about:blank');
  await update(id, 'opensAt: "2020-01-01T00:00:00Z"');
  await eventually(
    async () =>
      (await stage.read(`{ activity(id: "${id}") { waitlist { drawSeed } } }`)).activity.waitlist.drawSeed ??
      false,
  );
  await update(id, `opensAt: "${inAnHour()}"`);
  await mutate('joinWaitlist', `id: "${id}"`, '', 'bob');

  await visit('activity', id);
  assert.is.not(await commitment(), first);
  await press(page, 'Enter the draw');
  await isTold(page, 'You are in the draw.');
  await update(id, `opensAt: "${new Date().toISOString()}"`);
  await isTold(page, /number [12] in line\.\s+The draw has not given you a place/);
  await page.getByText('The draw has been made').click();
  await press(page, 'Check the draw');
  await says(/The draw checks out.*Yours was drawn as number [12]\.\s*$/);
  await inspect(page, 'sale-draw-lost');
});

test('with the answer to "Hold" lost the cart is emptied, and it is held once, also through a reload', async () => {
  const { id, M } = await stage.product({ M: 'stock: 9, perUserLimit: 9' });
  const assertHeld = async (orders: number) => {
    await says(new RegExp(`${9 - orders} left(?![^]*Hold 1 item)[^]*Your order is held`));
    assert.equal([await page.locator('output').innerText(), (await ordersOf(M)).length], ['0', orders]);
  };
  await visit('product', id);
  network.fate = (name) => (name === 'Hold' ? 'lose' : 'pass');
  await hold(page, ['M']);
  await assertHeld(1);

  network.keys = [];
  network.fate = (name) => ({ Hold: 'lose', OwnOrders: 'fail' })[name] ?? 'pass';
  await hold(page, ['M']);
  await isTold(page, 'We cannot tell');
  await page.reload();
  await isTold(page, 'We cannot tell');
  network.fate = (name) => (name === 'OwnOrders' ? 'fail' : 'pass');
  await press(page, /^Hold 1 item/);
  await assertHeld(2);
  assert.is(new Set(network.keys).size, 1);
});

test('a click that fails for good says so, until one goes through', async () => {
  await visit('activity', await stage.activity('capacity: 5'));
  network.fate = (name) => (name === 'Register' ? 'fail' : 'pass');
  await press(page, 'Sign up');
  await isTold(page, /That did not go through[^]*You are not signed up/);
  await inspect(page, 'sale-not-through');
  network.fate = () => 'pass';
  await press(page, 'Sign up');
  await isTold(page, /^You have a place/);
});

test('after a sign-up whose answer is lost, one can cancel and sign up again', async () => {
  const id = await stage.activity('capacity: 5');
  await visit('activity', id);
  network.fate = (name) => (name === 'Register' ? 'lose' : 'pass');
  await press(page, 'Sign up');
  await pressAndAgree(page, 'Cancel my place', 'Give it up');
  await isTold(page, /^You are not signed up/);
  network.fate = () => 'pass';
  await press(page, 'Sign up');
  await isTold(page, 'You have a place.');
  assert.equal(await placesIn(id), ['CANCELLED', 'CONFIRMED']);
});

test('with four windows in view over HTTP/1.1 a click works, and all of them follow', async () => {
  const id = await stage.activity('capacity: 5');
  const windows = [page];
  await visit('activity', id);
  while (windows.length < 4) {
    const next = await page.context().newPage();
    onCleanup(() => next.close());
    await visit('activity', id, next);
    windows.push(next);
  }
  for (const each of windows) assert.is(await each.evaluate('document.hidden'), false);
  await eventually(() => assert.is(network.streams().length, 4));
  await press(page, 'Sign up');
  for (const each of windows) await shows(each.locator('main'), /4 of 5 places left[^]*You have a place\./);
});

test.run();

/** The desk on a bad day: lost answers, two organisers, long lists and input as it is really typed. */
import { randomUUID } from 'node:crypto';
import type { Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import { createDatabase, eventually, startInstance, suite, tokenFor } from '../support/index.js';
import { agree, control, exported, fill, part, press, says, unfold } from './desk.js';
import { startNetwork } from './network.js';
import { inspect, PHONE, shows, startBrowser } from './support.js';
import { button } from './visitor.js';

const test = suite('the desk');
let db, api, network, browser, admin: string, desk: Page, other: Page;

test.before(async () => {
  db = await createDatabase();
  api = await startInstance({ DATABASE_URL: db.url });
  [network, browser] = [await startNetwork(api.url), await startBrowser()];
  admin = await tokenFor('boss', ['admin']);
  async function signedIn(token: string) {
    const page = await browser.newPage({ ...PHONE, expected: /status of (502|400)/ });
    await page.goto(`${network.url}/admin`);
    await page.getByLabel('Token').fill(token);
    await press(page, 'Sign in');
    return page;
  }
  [desk, other] = await Promise.all([signedIn(admin), signedIn(await tokenFor('deputy', ['admin']))]);
});
test.before.each(() => void (network.fate = () => 'pass'));
test.after.each(() => browser.assertClean());

const visit = (search: string, page = desk) => page.goto(`${network.url}/admin?${search}`);
const stored = async (table: string, id: string) =>
  (await db.query(`select * from ${table} where id = $1`, [id]))[0];

const capacityOf = async (id: string) =>
  (await db.query('select capacity from activity_seats where activity_id = $1', [id]))[0].capacity;

async function mutate(field: string, args: string, selection = '', token = admin) {
  const mutation = `mutation { it: ${field}(idempotencyKey: "${randomUUID()}", ${args}) { outcome ${selection} } }`;
  const { data, errors } = await api.gql(mutation, {}, { token });
  assert.equal([errors, data?.it?.outcome], [undefined, 'OK']);
  return data.it;
}
const createActivity = async (input = 'capacity: 10'): Promise<string> =>
  (await mutate('createActivity', `input: { title: "Regatta", ${input} }`, 'activity { id }')).activity.id;

async function createProduct(...sizes: string[]) {
  const skus = sizes.map((size) => `{ priceCents: 100, ${size} }`).join();
  const { product } = await mutate(
    'createProduct',
    `input: { name: "Boots", skus: [${skus}] }`,
    'product { id skus { id } }',
  );
  return { id: product.id as string, skuIds: product.skus.map(({ id }) => id) as string[] };
}

const person = (name: string, userId = randomUUID()) =>
  `for: { userId: "${userId}", name: "${name}", email: "${name.replace(' ', '.').toLowerCase()}@sea.example" }`;
const register = async (id: string, name: string, more = ''): Promise<string> =>
  (await mutate('register', `activityId: "${id}", ${person(name)} ${more}`, 'registration { id }'))
    .registration.id;
const order = async (skuId: string, name: string): Promise<string> =>
  (await mutate('placeOrder', `skuId: "${skuId}", ${person(name)}`, 'order { id }')).order.id;
const row = (name: string) => desk.getByRole('listitem').filter({ hasText: name });

/** The server acts on the press, and none of its answers arrives. */
async function pressAndLose(name: string, operation: string) {
  network.fate = (asked) => (asked === operation ? 'lose' : 'pass');
  await press(desk, name);
  await says(desk, 'may or may not have been done');
  network.fate = () => 'pass';
}

test('pausing after a lost pause and a resume pauses, and a double click does not resume', async () => {
  const id = await createActivity();
  await visit(`activity=${id}`);
  await pressAndLose('Pause', 'UpdateActivity');
  await press(desk, 'Resume');
  await button(desk, 'Pause').click();
  await says(desk, 'Paused.');
  await desk.mouse.down();
  await desk.mouse.up();
  await button(desk, 'Resume').click({ trial: true });
  assert.is((await stored('activity', id)).paused, true);

  await mutate('updateActivity', `id: "${id}", input: { paused: false }`);
  await says(desk, /^(?![^]*Paused)/);
});

test('50 places are saved after a lost save of 50 and a save of 60', async () => {
  const id = await createActivity();
  await visit(`activity=${id}`);
  await fill(desk, { Places: '50' });
  await pressAndLose('Save', 'UpdateActivity');
  for (const [before, places] of [
    [50, 60],
    [60, 50],
  ]) {
    await shows(desk.locator('.figures'), new RegExp(`Places\\s+${before}`));
    await fill(desk, { Places: String(places) });
    await press(desk, 'Save');
    await says(desk, 'Saved.');
    assert.is(await capacityOf(id), places);
  }
});

test('stock that was added with the answer lost is not added again after a reload', async () => {
  const { id } = await createProduct('name: "40", stock: 1', 'name: "41", stock: 5');
  await visit(`product=${id}`);
  await press(desk, /^41/);
  await fill(await unfold(part(desk, '41'), 'Adjust the stock'), { 'Units to add': '100' });
  await pressAndLose('Adjust', 'AdjustStock');
  await desk.reload();
  await shows(part(desk, '41'), /No answer came to “Add 100 units”.*Press again/);
  await inspect(desk, 'desk-lost');
  await press(desk, 'Adjust');
  await says(desk, '100 added. An earlier try had gone through');
  await desk.reload();
  await says(desk, /40 · 1 left\s+41 · 105 left/);
});

test('a first size whose answer was lost is added once, although it then gives the form its defaults', async () => {
  const { id } = await createProduct();
  await visit(`product=${id}`);
  await fill(desk, { Size: '41', Price: '10', Stock: '5' });
  await pressAndLose('Add the size', 'AddSku');
  await part(desk, '41').waitFor();
  await press(desk, 'Add the size');
  await agree(desk, 'Have it twice');
  await says(desk, 'it was not done again');
  assert.is((await db.query('select from sku where product_id = $1', [id])).length, 1);
});

test('two organisers each add a question, and both are kept', async () => {
  const id = await createActivity();
  for (const [page, Wording] of [
    [desk, 'Diet'],
    [other, 'Club'],
  ] as const) {
    await visit(`activity=${id}`, page);
    await press(page, 'Add a question');
    await fill(page, { Wording });
  }
  await press(other, 'Save');
  await says(other, 'Saved.');
  await press(desk, 'Save');
  await says(desk, '“Questions” changed while you were editing, and now has both changes');
  await inspect(desk, 'desk-conflict');
  await press(desk, 'Save');
  await says(desk, 'Saved.');
  assert.equal(
    (await stored('activity', id)).questions.map(({ key }) => key),
    ['diet', 'club'],
  );
});

test("a field that was typed in and put back does not undo another's change, and one that both changed is a conflict", async () => {
  const id = await createActivity();
  await visit(`activity=${id}`);
  await fill(desk, { Title: 'Regattas' });
  await fill(desk, { Title: 'Regatta', Places: '30' });
  await mutate('updateActivity', `id: "${id}", input: { title: "Winter regatta", capacity: 20 }`);
  await press(desk, 'Save');
  await says(desk, 'Nothing was sent. “Places” changed to “20” while you were editing. Save again');
  assert.is(await capacityOf(id), 20);
  await press(desk, 'Save');
  await says(desk, 'Saved.');
  assert.equal([(await stored('activity', id)).title, await capacityOf(id)], ['Winter regatta', 30]);
});

test('a question that replaces another has none of its answers, and heads its own column', async () => {
  const alike = 'Which of the following workshops will you attend on';
  const id = await createActivity();
  await visit(`activity=${id}`);
  async function save() {
    await press(desk, 'Save');
    await says(desk, 'Saved.');
    await desk.reload();
    return (await stored('activity', id)).questions.map(({ key }) => key);
  }
  for (const Wording of [`${alike} the first day?`, '食事', 'Culb']) {
    await press(desk, 'Add a question');
    await fill(desk, { Wording });
  }
  const answers = (await save()).map(
    (key, at) => `{ key: "${key}", value: "${['Knots', '寿司', 'Harbour'][at]}" }`,
  );
  await register(id, 'Ada Lovelace', `answers: [${answers}]`);

  const question = (number: number) => desk.getByRole('group', { name: `Question ${number}` });
  await fill(question(2), { Wording: '宿泊' });
  await fill(question(3), { Wording: 'Club' });
  await question(3).getByLabel('Only reworded').press('Space');
  await press(question(1), 'Remove the question');
  await save();
  await press(desk, 'Add a question');
  await fill(desk, { Wording: `${alike} the final day?` });
  await save();
  await shows(
    row('Ada'),
    /first day\? \(no longer asked\) Knots\s+食事 \(no longer asked\) 寿司\s+Club Harbour/,
  );

  const [header, cells] = (await exported(desk, 'Export confirmed'))
    .split('\r\n')
    .map((line) => line.split(','));
  const under = (column: string) => cells[header.indexOf(column)];
  assert.equal(['宿泊', '食事', `${alike} the final day?`].map(under), ['', '寿司', '']);
});

test('one of 300 people, one in the line and one to erase are found by name or email', async () => {
  const id = await createActivity('capacity: 300, waitlist: IN_ORDER');
  await register(id, 'Zoë Quill');
  await db.query(
    `with added as (insert into registration (id, activity_id, user_id, status, created_at)
       select gen_random_uuid(), $1, 'guest-' || n, 'CONFIRMED', now() from generate_series(1, 299) as n)
     update activity_seats set remaining = 0 where activity_id = $1`,
    [id],
  );
  for (const name of ['Yann', 'Wanda'])
    await mutate(
      'joinWaitlist',
      `id: "${id}"`,
      '',
      await tokenFor(`id-${name}`, [], { name, email: `${name}@line.example` }),
    );
  const { skuIds } = await createProduct('name: "40", stock: 1', 'name: "41", stock: 1');
  await mutate('placeOrder', `skuId: "${skuIds[1]}", ${person('Wanda', 'id-Wanda')}`);

  await visit(`activity=${id}`);
  await fill(part(desk, 'Registrations'), { 'Start of a name': ' ZOË ' });
  await shows(part(desk, 'Registrations').locator('.list'), /^Zoë Quill(?![^]*guest)/);
  await fill(part(desk, 'Waitlist'), { 'Start of a name': 'wanda@' });
  await shows(part(desk, 'Waitlist').locator('.list'), /^Wanda(?![^]*Yann)[^]*Number 2 in line/);

  // Her sales are no longer on the first page of those that are searched.
  for (let made = 0; made < 20; made++) await createActivity();
  await visit('people');
  await fill(await unfold(desk, 'Erase by user id'), { 'User id': 'wanda@line.example' });
  await press(desk, 'Erase');
  await agree(desk, 'Erase');
  await says(desk, 'Nothing is stored under that user id. A name or an email is not one');
  await fill(desk, { 'Start of a name': 'wan' });
  await press(desk, 'Search');
  await says(desk, /Wanda[^]*Regatta\s+Boots, 41[^]*Nobody else in any sale/);
  await inspect(desk, 'desk-people');
  await press(desk, 'Erase: Wanda');
  await agree(desk, 'Erase');
  await says(desk, 'has been erased');
  await press(desk, 'Search');
  await says(desk, 'Nobody in any sale matches “wan”');
});

test('orders are refunded with and without restocking, a late payment is recorded, and the paid ones are exported', async () => {
  const {
    id,
    skuIds: [skuId],
  } = await createProduct('name: "41", stock: 10');
  const orders = {};
  for (const name of ['Returner', 'Keeper', 'Latecomer', 'Quitter']) orders[name] = await order(skuId, name);
  for (const name of ['Returner', 'Keeper'])
    await mutate('confirmOrder', `id: "${orders[name]}", reference: "pi_${name}"`);
  await db.query(`update sku_order set expires_at = now() where id = $1`, [orders['Latecomer']]);
  await visit(`product=${id}`);
  for (const [action, name, answer, result] of [
    ['Refund and restock', 'Returner', 'Refund', /Cancelled after payment[^]*pi_Returner[^]*restocked/],
    ['Refund and write off', 'Keeper', 'Refund', /Cancelled after payment[^]*written off/],
    ['Record a late payment', 'Latecomer', 'Mark as paid', /Latecomer Paid[^]*payment pi_late/],
    ['Cancel', 'Quitter', 'Cancel the order', /Cancelled\n[^]*never paid/],
  ] as const) {
    await press(desk, `${action}: ${name}`);
    if (name === 'Latecomer') await fill(desk.getByRole('dialog'), { 'Payment reference': ' pi_late ' });
    await agree(desk, answer);
    await shows(row(name), result);
  }
  await shows(part(desk, '41'), /Left\s+8\s+Held\s+0\s+Paid\s+1\s+Waiting\s+0\s+Written off\s+1/);
  await inspect(desk, 'desk-refunds');

  await part(desk, 'Orders').getByLabel('Show').selectOption('Paid');
  assert.equal((await exported(desk, 'Export paid')).match(/\w+(?=@sea)/g), ['latecomer']);
});

test('a price is read as it is typed, or refused with the reason', async () => {
  const { id } = await createProduct();
  await visit(`product=${id}`);
  const prices = [
    ['1,200', 'JPY', 1200],
    ['1,200.00', 'USD', 120_000],
    ['1.200,00', 'EUR', 120_000],
    ['1 200', 'EUR', 120_000],
    ['€12,50', 'EUR', 1250],
    ['1,200', 'EUR', '“Price” could be read in two ways. Type 1200 or 1.20.'],
    ['€12,50', 'USD', '“Price” has “€”, but the currency is USD.'],
  ] as const;
  for (const [Price, Currency, expected] of prices) {
    const Size = `${Price} ${Currency}`;
    await fill(desk, { Size, Price, Currency, Stock: '1' });
    await press(desk, 'Add the size');
    await says(desk, typeof expected === 'string' ? expected : `${Size} has been added`);
  }
  const saved = await db.query('select price_cents from sku where product_id = $1 order by position', [id]);
  assert.equal(
    saved.map((sku) => sku.price_cents),
    prices.slice(0, 5).map(([, , cents]) => cents),
  );
});

test('a size that is added twice is warned of, and can be deleted', async () => {
  const { id, skuIds } = await createProduct('name: "EU 41", stock: 5');
  await visit(`product=${id}`);
  await fill(await unfold(desk, 'Add a size'), { Size: ' eu  41', Stock: '2' });
  await press(desk, 'Add the size');
  await shows(desk.getByRole('dialog'), 'There is already a size');
  await inspect(desk, 'desk-asking');
  await agree(desk, 'Have it twice');
  await says(desk, 'Another size has this name too');
  await press(desk, /2 left/);
  await press(desk, 'Delete');
  await agree(desk, 'Delete');
  await says(desk, 'That size has been deleted');
  assert.equal(await db.query('select id from sku where product_id = $1', [id]), [{ id: skuIds[0] }]);
});

test('the message of an action on row 13 is in view by that row, also when the row leaves the list', async () => {
  const id = await createActivity('capacity: 20');
  const ids: string[] = [];
  for (let number = 20; number > 0; number--) ids[number] = await register(id, `Sailor ${number}.`);
  await visit(`activity=${id}`);
  await press(desk, 'Cancel: Sailor 13.');
  await mutate('cancelRegistration', `id: "${ids[13]}"`);
  await agree(desk, 'Cancel the place');
  await shows(
    row('Sailor 13.'),
    /No longer in this list[^]*Nothing was changed. It had already been cancelled/,
  );
  await eventually(async () => {
    const { y, height } = (await row('Sailor 13.').getByRole('status').boundingBox())!;
    assert.ok(y >= 0 && y + height <= PHONE.viewport.height, `The message is at ${y}.`);
  });
});

test('an activity gets a code and a person, whose answer is corrected, and is called off', async () => {
  const id = await createActivity('capacity: 5, questions: [{ key: "diet", label: "Diet", required: true }]');
  await mutate('updateActivity', `id: "${id}", input: { requires: { role: "crew" } }`);
  await visit(`activity=${id}`);
  await control(desk, 'Needs a code').press('Space');
  await press(desk, 'Save');
  await fill(await unfold(desk, 'Add codes'), { Codes: 'CREW-ONE, crew-one\nCREW-TWO' });
  await press(desk, 'Save the codes');
  await says(desk, '2 codes saved');
  await press(desk, /^End: CREW-TWO$/i);
  await agree(desk, 'End the code');
  await shows(row('CREW-TWO'), '0 used, and ended');
  const { data } = await api.gql(`{ activity(id: "${id}") { requires { code role } } }`);
  assert.equal(data.activity.requires, { code: true, role: 'crew' });

  await fill(await unfold(desk, 'Add a person'), { 'User id': 'grace', Name: 'Grace', Diet: 'Fish' });
  await press(desk, 'Add the person');
  await press(desk, 'Answers: Grace');
  await fill(row('Grace'), { Diet: 'Vegan' });
  await press(desk, 'Save the answers');
  await shows(row('Grace'), 'Diet Vegan');
  await inspect(desk, 'desk-codes');

  await press(desk, 'Call off');
  await agree(desk, 'Call it off');
  await says(desk, /Called off on[^]*Registrations[^]*Nobody\./);
});

test.run();

/** The sale page under a sale's rules: codes, questions, prices, limits on entries, and calling off. */
import * as assert from 'uvu/assert';
import { gate, suite } from '../support/index.js';
import { inAnHour, startStage } from './sale-stage.js';
import { inspect, shows } from './support.js';
import { button, fillIn, hold, isTold, press } from './visitor.js';

const QUESTIONS = 'questions: [{ key: "diet", label: "Diet", required: true, choices: ["Any", "Vegan"] }]';

const test = suite("the sale page under a sale's rules");
let stage: Awaited<ReturnType<typeof startStage>>, db, network, page, mutate, visit;

test.before(async () => void ({ db, network, page, mutate, visit } = stage = await startStage()));
test.after.each(() => stage.reset());

const says = (text: string | RegExp) => shows(page.locator('main'), text);
const dietIn = async (table: string, column: string, id: string) =>
  (await db.query(`select answers from ${table} where ${column} = $1`, [id]))[0].answers[0].value;

async function correctDiet(from: string, to: string) {
  await page.getByText('Your answers').click();
  const diet = page.locator('.answers').getByLabel('Diet');
  assert.is(await diet.inputValue(), from);
  await diet.selectOption(to);
  await press(page, 'Save answers');
}

test('a place needs its code, in any letter case, and its answers can be corrected', async () => {
  const id = await stage.activity(`capacity: 5, requires: { code: true }, ${QUESTIONS}`);
  await mutate('setCodes', `id: "${id}", codes: ["HARBOUR"]`);
  await visit('activity', id);
  await fillIn(page, { Code: 'abc', Diet: 'Any' });
  await press(page, 'Sign up');
  await says('“Code” has at least 6 characters.');
  await fillIn(page, { Code: 'LIGHTHOUSE' });
  await press(page, 'Sign up');
  await isTold(page, 'That did not go through: the code was wrong or used up.');
  await inspect(page, 'sale-wrong-code');
  await fillIn(page, { Code: ' harbour ' });
  await press(page, 'Sign up');
  await isTold(page, /^You have a place/);

  network.fate = (name) => (name === 'SaveAnswers' ? 'fail' : 'pass');
  await correctDiet('Any', 'Vegan');
  await says('your answers may not be saved');
  network.fate = () => 'pass';
  await press(page, 'Save answers');
  await says('Your answers are saved.');
  assert.is(await dietIn('registration', 'activity_id', id), 'Vegan');
  await inspect(page, 'sale-answers');
});

test('a ticket asks its questions, names its conditions, and is not held at an unseen price', async () => {
  const pass = await stage.product({ Year: 'stock: 1' }, '', 'Season pass');
  const { id, Standard, Sponsor } = await stage.product(
    {
      Standard: 'stock: 50',
      Sponsor: 'stock: 5, requires: { code: true }',
      Member: `stock: 5, requires: { role: "member", productId: "${pass.id}" }`,
    },
    QUESTIONS,
    'Harbour conference',
  );
  await mutate('setCodes', `id: "${Sponsor}", codes: ["PATRON"]`);
  await visit('product', id);
  await says(/role “member”\. Only with a paid order of Season pass/);
  await hold(page, ['Member']);
  await says('“Diet” must be filled in.');
  await hold(page, [], { Diet: 'Any' });
  await isTold(page, 'you did not meet the conditions for Member');
  await inspect(page, 'sale-conference');
  await press(page, 'Remove one Member');

  const raised = gate();
  network.fate = (name) => (name === 'Hold' ? raised.then(() => 'pass') : 'pass');
  await hold(page, ['Standard']);
  await mutate('updateSku', `id: "${Standard}", input: { priceCents: 900 }`);
  raised.open();
  await isTold(page, /the price of Standard had changed[^]*Nothing is held/);
  await press(page, 'Hold 1 item for US$9.00');
  await isTold(page, /^Your order is held/);
  await correctDiet('Any', 'Vegan');
  await says('Your answers are saved.');
  assert.is(await dietIn('sku_order', 'sku_id', Standard), 'Vegan');

  await hold(page, ['Sponsor'], { 'Code for Sponsor': 'patron' });
  await says('1 × Sponsor');
  await inspect(page, 'sale-tickets');
});

test('a drop takes one entry for each person, and its check tells of entries that the organiser removed', async () => {
  const size = `stock: 0, waitlist: DRAW, opensAt: "${inAnHour()}"`;
  const drop = await stage.product({ 41: size, 42: size }, `entriesPerUser: 1, ${QUESTIONS}`, 'Tide runner');
  const answers = 'answers: [{ key: "diet", value: "Any" }]';
  const { entry } = await mutate('joinWaitlist', `id: "${drop[41]}", ${answers}`, 'entry { id }', 'bob');
  await visit('product', drop.id);
  await fillIn(page, { Diet: 'Vegan' });
  await inspect(page, 'sale-drop');
  await press(page, 'Enter the draw for 41');
  await says(/You are in the draw[^]*One person may be in 1 of these/);
  assert.is(await button(page, /^Enter the draw/).count(), 0);
  await correctDiet('Vegan', 'Any');
  await says('Your answers are saved.');

  await mutate('updateSku', `id: "${drop[41]}", input: { opensAt: "${new Date().toISOString()}" }`);
  await says('The draw has not given you one so far');
  await mutate('leaveWaitlist', `id: "${entry.id}"`);
  await page.getByText('The draw has been made').click();
  await press(page, 'Check the draw');
  await says(
    /1 entry was taken out of the line by the organiser\. Of those, 1 had been drawn, as number [12]\./,
  );
  await inspect(page, 'sale-drop-checked');
});

test('a sale that is called off says so, offers nothing, and names what had been paid', async () => {
  const activity = await stage.activity('capacity: 5', 'Lantern walk');
  await mutate('register', `activityId: "${activity}"`, '', 'ada');
  await visit('activity', activity);
  await mutate('callOff', `id: "${activity}"`);
  await isTold(page, /^This has been called off/);
  assert.is(await page.locator('main').getByRole('button').count(), 0);
  await inspect(page, 'sale-called-off');

  const { id, Day, Week } = await stage.product({ Day: 'stock: 5', Week: 'stock: 5' }, '', 'Festival');
  const { order } = await mutate('placeOrder', `skuId: "${Day}"`, 'order { id }', 'ada');
  await mutate('confirmOrder', `id: "${order.id}"`);
  await mutate('placeOrder', `skuId: "${Week}"`, '', 'ada');
  await visit('product', id);
  await mutate('callOff', `id: "${id}"`);
  await says(/This has been called off\.\s+You had paid[^]*Cancelled after payment/);
  assert.is(await page.locator('main').getByRole('button').count(), 0);
  await inspect(page, 'sale-product-called-off');
  await page.getByRole('link', { name: 'Mine' }).click();
  await says(/Lantern walk\s+Called off[^]*Festival, Week[^]*Called off/);
  await inspect(page, 'sale-mine-called-off');
});

test.run();

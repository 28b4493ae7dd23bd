import { randomUUID } from 'node:crypto';
import * as assert from 'uvu/assert';
import {
  createDatabase,
  type Database,
  gate,
  type Proxy,
  startProxy,
  suite,
  tokenFor,
} from '../support/index.js';
import { assertFits, type Browser, type Dev, PHONE, shows, startBrowser, startDev } from './support.js';

const test = suite('the sale page');
let db: Database, postgres: Proxy, dev: Dev, browser: Browser;

test.before(async () => {
  browser = await startBrowser();
  db = await createDatabase();
  postgres = await startProxy(db.url);
  dev = await startDev({ DATABASE_URL: postgres.url });
});

async function createActivity(input: object): Promise<string> {
  const { data } = await dev.gql(
    'mutation ($key: String!, $input: CreateActivityInput!) { createActivity(idempotencyKey: $key, input: $input) { activity { id } } }',
    { key: randomUUID(), input: { title: 'Regatta', capacity: 2, ...input } },
    { token: await tokenFor('ada', ['admin']) },
  );
  return data.createActivity.activity.id;
}

const registrationsOf = async (id: string) =>
  (await db.query('select from registration where activity_id = $1', [id])).length;

test('a double click makes one registration, while the count falls on a second page', async () => {
  const title = `<script>throw 1</script><img src=x>${'W'.repeat(60)}`;
  const id = await createActivity({ title, description: title });
  const [first, second] = [await browser.newPage(), await browser.newPage(PHONE)];
  for (const page of [first, second]) await page.goto(`${dev.url}/sale?activity=${id}`);
  await shows(second.locator('label'), '2 of 2 places left');
  assert.is(await second.locator('h1').innerText(), title);
  assert.is(await second.locator('main :is(script, img), nav :is(script, img)').count(), 0);
  await assertFits(second.locator('html'));

  await first.getByRole('button', { name: 'Sign up' }).dblclick();
  await shows(first.locator('#message'), 'You have a place');
  await shows(second.locator('label'), '1 of 2 places left');
  assert.is(await registrationsOf(id), 1);

  await first.reload();
  await shows(first.getByRole('button'), 'You are signed up');
  await second.getByRole('button', { name: 'Sign up' }).click();
  await shows(first.locator('label'), '0 of 2 places left');
  browser.assertClean();
});

test('a lost reply is retried with the same key, and the loser of the last place is told so', async () => {
  const id = await createActivity({ capacity: 1 });
  const [winner, loser] = [await browser.newPage({ expected: /ERR_FAILED/ }), await browser.newPage()];
  for (const page of [winner, loser]) await page.goto(`${dev.url}/sale?activity=${id}`);
  for (const page of [winner, loser]) await shows(page.getByRole('button'), 'Sign up');

  const won = gate();
  await loser.route('**/graphql', (route) => won.then(() => route.continue()));
  await loser.getByRole('button', { name: 'Sign up' }).click();
  assert.ok(await loser.getByRole('button', { name: 'Signing up…' }).isDisabled());

  const keys: string[] = [];
  await winner.route('**/graphql', async (route) => {
    const { key } = route.request().postDataJSON().variables;
    if (!key || keys.push(key) > 1) return route.continue();
    await route.fetch();
    await route.abort();
  });
  await winner.getByRole('button', { name: 'Sign up' }).click();
  await shows(winner.locator('#message'), 'You have a place');
  assert.equal(keys, [keys[0], keys[0]]);

  won.open();
  await shows(loser.locator('#message'), 'the last place has just gone');
  assert.is(await registrationsOf(id), 1);
  browser.assertClean();
});

test("the countdown goes by the server's clock, and the button opens with the sale", async () => {
  const id = await createActivity({ opensAt: new Date(Date.now() + 30 * 60_000) });
  const page = await browser.newPage();
  await page.clock.setSystemTime(Date.now() + 5 * 3_600_000);
  await page.goto(`${dev.url}/sale?activity=${id}`);
  await shows(page.getByRole('timer'), /^Opens in\s+(29:\d\d|30:0[01])$/);
  assert.ok(await page.getByRole('button').isDisabled());

  await db.query(`update activity set opens_at = now() + interval '0.3 s' where id = $1`, [id]);
  await shows(page.getByRole('button', { disabled: false }), 'Sign up');
  assert.ok(await page.getByRole('timer').isHidden());

  await page.goto(`${dev.url}/sale?activity=nothing`);
  await shows(page.locator('h1'), 'There is no such activity');
  browser.assertClean();
});

test('it says when the count is stale, and catches up after a lost connection', async () => {
  const id = await createActivity({});
  const network = await startProxy(dev.url);
  const page = await browser.newPage({ expected: /net::ERR_|status of 503/ });
  await page.goto(`${network.url}sale?activity=${id}`);
  const connection = page.locator('#connection');
  await shows(connection, 'Live');

  postgres.refuse();
  await shows(connection, 'may be out of date');
  await page.reload();
  await shows(connection, 'may be out of date');
  await shows(page.locator('label'), '2 of 2 places left');
  postgres.restore();
  await shows(connection, 'Live');

  network.refuse();
  await shows(connection, 'Reconnecting');
  await db.query('update activity_seats set remaining = 0 where activity_id = $1', [id]);
  network.restore();
  await shows(page.getByRole('button'), 'Sold out');
  await shows(connection, 'Live');
  browser.assertClean();
});

test.run();

/** Runs every operation of docs/sales.md, in the guide's order, and checks what the text says of it. */
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { parse, print } from 'graphql';
import * as assert from 'uvu/assert';
import { inParallel, times } from '../../drills/kit/calls.js';
import { FUTURE, type Service, startService, tally } from '../../sales/service.js';
import { eventually, ROOT, suite, tokenFor } from '../../support/index.js';

const test = suite('the guide to running a sale');

const guide = readFileSync(`${ROOT}/docs/sales.md`, 'utf8');
const operations = new Map(
  Array.from(guide.matchAll(/^```graphql\n(.*?)^```/gms), ([, code]) => parse(code).definitions)
    .flat()
    .map((operation) => [operation.name.value, print(operation)]),
);
const ran = new Set();

let service: Service, admin, till;
test.before(async () => ({ admin, till } = service = await startService()));

async function run(client, name, variables = {}) {
  ran.add(name);
  return Object.values(await client.query(operations.get(name), { key: randomUUID(), ...variables }))[0];
}

test('a conference', async () => {
  const { product } = await run(admin, 'Conference');
  const [standard, member, student] = product.skus.map(({ id }) => id);
  await run(admin, 'Codes', { student });
  const { activity } = await run(admin, 'Workshop', { conference: product.id });

  const [ann, bo] = [service.user('ann'), service.user('bo', { roles: ['member'] })];
  const buy = async (user, variables) => (await run(user, 'Buy', variables)).outcome;
  assert.is(await buy(ann, { ticket: member }), 'NOT_ELIGIBLE');
  assert.is(await buy(ann, { ticket: student }), 'NOT_ELIGIBLE');
  assert.is(await buy(bo, { ticket: member, price: 100 }), 'PRICE_CHANGED');
  const { order: paid } = await run(ann, 'Buy', { ticket: student, code: 'low-tide', price: 4900 });
  const { order: unpaid } = await run(bo, 'Buy', { ticket: member });
  const joinWorkshop = async () => (await ann.register({ activityId: activity.id })).outcome;
  assert.is(await joinWorkshop(), 'NOT_ELIGIBLE');
  assert.is((await run(till, 'Pay', { order: paid.id })).outcome, 'OK');
  assert.is(await joinWorkshop(), 'OK');
  const { order: speaker } = await run(admin, 'Speaker', { ticket: member });
  await run(admin, 'Pay', { order: speaker.id });

  const crowd = [];
  await inParallel(times(600, String), 50, async (n) =>
    crowd.push(await run(service.user(n), 'Buy', { ticket: standard })),
  );
  assert.equal(tally(crowd), { OK: 597, SOLD_OUT: 3 });
  const answers = [{ key: 'diet', value: 'Vegan' }];
  const [first, second] = [
    (await service.user('first').joinWaitlist({ id: standard, answers })).entry,
    (await service.user('second').joinWaitlist({ id: standard, answers })).entry,
  ];
  await bo.cancelOrder({ id: unpaid.id });
  const late = await eventually(
    async () => (await service.read('WaitlistEntry', first.id, 'order { id }')).order ?? false,
  );

  assert.equal((await run(admin, 'Find', { ticket: member })).orders.nodes, [
    { id: speaker.id, name: 'Grace' },
  ]);
  assert.is((await run(service.user('grace'), 'Correct', { order: speaker.id })).outcome, 'OK');
  const path = `/exports/orders.csv?productId=${product.id}&status=CONFIRMED`;
  const { text } = await service.instances[0].request(path, { token: await tokenFor('admin', ['admin']) });
  assert.match(text, /^.*,Diet\r\n.*,Grace,.*,Vegan\r\n.*,ann,.*,Vegan\r\n$/);

  assert.is((await run(admin, 'CallOff', { id: product.id })).outcome, 'OK');
  assert.is((await run(till, 'Pay', { order: late.id })).outcome, 'CLOSED');
  await eventually(
    async () => (await service.db.query(`select from sku_order where status <> 'CANCELLED'`)).length === 0,
  );
  await eventually(async () => (await service.read('WaitlistEntry', second.id, 'status')).status === 'LEFT');
  const toRefund = await service.db.query(
    'select user_id, reference from sku_order where confirmed_at is not null order by 1',
  );
  assert.equal(
    toRefund,
    ['ann', 'grace'].map((user) => ({ user_id: user, reference: 'pi_123' })),
  );
  assert.is((await service.read('Activity', activity.id, 'status')).status, 'OPEN');
  assert.equal(await service.audit(), []);
});

test('a drop', async () => {
  const { product } = await run(admin, 'Drop', { opensAt: FUTURE });
  const [size, otherSize] = product.skus.map(({ id }) => id);
  const users = new Map();
  for (const user of times(13, (n) => service.user(`fan ${n}`))) {
    users.set((await run(user, 'Enter', { size })).entry.id, user);
    assert.is((await run(user, 'Enter', { size: otherSize })).outcome, 'LIMIT_REACHED');
  }
  await admin.updateSku({ id: size, input: { opensAt: new Date(Date.now() - 1000) } });
  await eventually(async () => (await service.stockOf(size)).held === 10);

  const script = /^```js\n(.*?)^```/ms.exec(guide)[1].replace('{ activity(', '{ activity: sku(');
  const args = [
    '--input-type=module',
    '--eval',
    script,
    'script',
    `${service.instances[0].url}/graphql`,
    size,
  ];
  const check = async () => (await promisify(execFile)(process.execPath, args)).stdout.trim().split('\n');
  const ranked = await eventually(check);
  const resultOf = async (id) => (await run(users.get(id), 'Result', { size })).waitlist.viewerEntry;
  const results = await Promise.all(ranked.map(resultOf));
  assert.equal(
    results.map(({ status, position }) => position ?? status),
    [...Array(10).fill('SERVED'), 1, 2, 3],
  );

  await admin.leaveWaitlist({ id: ranked[10] });
  await service.lapse(results[0].order.id);
  await eventually(async () => (await resultOf(ranked[11])).status === 'SERVED');
  assert.equal(await check(), ranked.with(10, `${ranked[10]} removed`));
  assert.equal(await service.audit(), []);
});

test('every operation was run, in the order in which the guide has them', () => {
  assert.equal([...ran], [...operations.keys()]);
});

test.run();

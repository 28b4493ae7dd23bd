/**
 * At full length: 500 users rush 300 places while a `COMMIT` loses its reply, or its instance is killed. An instance
 * is killed on either side of an order's commit, paused with a counter locked, or restarted twice under orders and
 * confirmations.
 *
 * What must hold: 300 `OK`, each with its row, and 200 `SOLD_OUT`. One order for each key. Counters add up, and holds
 * expire.
 */
import * as assert from 'uvu/assert';
import { createDatabase, type Database, eventually, gate, type Instance } from '../support/index.js';
import { type Json, type Proxy, startInstance, startProxy, suite } from '../support/index.js';
import { ADMIN, attempt, fieldOf, mutation, order, persist, signUp, tally, times } from './kit/calls.js';
import { addActivities, addSku, assertOnlyOrder, ordersOf, stockOf } from './kit/data.js';
import { figure, sized, timed } from './kit/figures.js';
import { startLoops } from './kit/loops.js';

const test = suite('Faults in the middle of a sale');

const [USERS, PLACES] = [500, 300];
let database: Database, proxy: Proxy, survivor: Instance, victim: Instance;

const isCommit = (bytes: Buffer) => bytes.includes('commit\0');
/** The text is sent when the statement is prepared: on a connection's first group, and then every second. */
const isLock = (bytes: Buffer) => bytes.includes('for update');
const startVictim = () => startInstance({ DATABASE_URL: proxy.url });
/** Holds the replies of the victim's next connection to send a match. */
const freezeAt = (match: typeof isCommit) => proxy.holdAfter(match, gate());

test.before(async () => {
  database = await createDatabase();
  proxy = await startProxy(database.url);
  [survivor, victim] = await Promise.all([startInstance({ DATABASE_URL: database.url }), startVictim()]);
});

async function kill(instance: Instance) {
  await instance.kill();
  proxy.drop();
}

async function rush(name: string, target: Instance, fault: () => Promise<unknown>) {
  const [id] = (await addActivities(database, 1, { capacity: PLACES })) as [string];
  const calls = await Promise.all(times(USERS, (user) => signUp(`user-${user}`, id)));
  const send = (call: (typeof calls)[0], user: number) =>
    persist(call, (tries) => (tries === 0 && user % 2 === 0 ? target : survivor));

  // Some places go first, and the victim's callers set off ahead, so that the fault meets a commit mid-sale.
  const early = await Promise.all(calls.slice(0, 50).map(send));
  const struck = fault();
  const [elapsedMs, late] = await timed(() =>
    Promise.all(calls.slice(50).map(async (call, user) => (user % 2 && (await struck), send(call, user)))),
  );
  const payloads: Json[] = [...early, ...late];

  assert.equal(tally(payloads.map(({ outcome }) => outcome)), { OK: PLACES, SOLD_OUT: USERS - PLACES });
  const rows = await database.query('select id, user_id from registration where activity_id = $1', [id]);
  assert.equal(
    rows.map((row) => `${row.user_id} ${row.id}`).sort(),
    payloads.flatMap(({ made }, user) => (made ? [`user-${user} ${made.id}`] : [])).sort(),
  );
  const seats = await database.query('select remaining from activity_seats where activity_id = $1', [id]);
  assert.equal(seats, [{ remaining: 0 }]);
  assert.ok(
    payloads.some(({ replayed }) => replayed),
    'no commit lost its reply',
  );
  figure(`${name}: until all 500 have their answer`, elapsedMs, 'ms');
}

test('the connection is cut between a COMMIT and its reply: 300 OK and 200 SOLD_OUT', () =>
  rush('Rush with a COMMIT cut off', victim, () => proxy.cutAfter(isCommit)));

test('in one request a mutation rolls back and the next succeeds: only the second leaves rows', async () => {
  // The product is in by the time its SKU fails.
  await database.query(`alter table sku add constraint no_red check (name <> 'Red')`);
  const create = (name: string) => `${name}: createProduct(idempotencyKey: "${name}", input: {
    name: "${name} hat", skus: [{ name: "${name}", priceCents: 1, stock: 1 }] }) { outcome }`;
  const { data } = await survivor.gql(`mutation { ${create('Red')} ${create('Green')} }`, {}, ADMIN);
  assert.equal(data, { Red: null, Green: { outcome: 'OK' } });
  assert.equal(await database.query(`select name from product where name like '% hat'`), [
    { name: 'Green hat' },
  ]);
  assert.equal(await database.query(`select key from idempotency_record where user_id = 'ada'`), [
    { key: 'Green' },
  ]);
});

test("a paused instance that holds a counter's lock does not stop the sale", async () => {
  const skuId = await addSku(database);
  const [stuck, next] = await Promise.all([order('bea', skuId), order('cy', skuId)]);
  const replies = gate();
  const locking = proxy.holdAfter(isLock, replies);
  const stuckAnswer = persist(stuck, () => victim);
  await locking;
  victim.pause();
  const holders = `select from pg_stat_activity
    where datname = current_database() and state = 'idle in transaction' and backend_xid is not null`;
  await eventually(async () => (await database.query(holders)).length === 1);

  const [waitedMs, sold] = await timed(() => persist(next, () => survivor));
  await assertOnlyOrder(database, skuId, sold.made.id);

  replies.open();
  victim.resume();
  assert.is((await stuckAnswer).outcome, 'OK');
  assert.equal(await stockOf(database, skuId), { stock: 8, held: 2, sold: 0 });
  figure('Instance paused with a counter locked: wait of the next order', waitedMs, 'ms');
});

test('an instance is killed with a COMMIT under way: 300 OK and 200 SOLD_OUT', () =>
  rush('Rush with an instance killed', victim, () => freezeAt(isCommit).then(() => kill(victim))));

test('killed during placeOrder, before one commit and after another: each retry gives one order', async () => {
  const instance = await startVictim();
  const orders = [];
  for (const [match, replayed] of [
    [isLock, false],
    [isCommit, true],
  ] as const) {
    const skuId = await addSku(database);
    const call = await order('bea', skuId);
    const frozen = freezeAt(match);
    orders.push({ skuId, call, replayed, answer: attempt(call, instance) });
    await frozen;
    if (replayed) await eventually(async () => (await ordersOf(database, skuId)).length === 1);
  }
  await kill(instance);

  for (const { skuId, call, replayed, answer } of orders) {
    assert.is(await answer, undefined);
    const [elapsedMs, retry] = await timed(async () => fieldOf(await call(survivor)));
    assert.equal([retry.outcome, retry.replayed], ['OK', replayed]);
    await assertOnlyOrder(database, skuId, retry.made.id);
    figure(`Killed ${replayed ? 'after' : 'before'} an order's commit: the retry`, elapsedMs, 'ms', 3000);
  }
});

test('killed and restarted twice in a rush of orders and confirmations: everything adds up', async () => {
  const STOCK = 100_000;
  const skuId = await addSku(database, { stock: STOCK, holdSeconds: 2 });
  let instance = await startVictim();
  const placed = new Map<string, string>();
  const buyers = startLoops(
    times(sized(8, 50), (buyer) => async () => {
      const { outcome, made } = await persist(await order(crypto.randomUUID(), skuId), () => instance);
      assert.is(outcome, 'OK');
      placed.set(made.id, 'EXPIRED');
      if (buyer % 2) return;
      const confirm = mutation('confirmOrder(idempotencyKey: $key, id: $id) { outcome }', { id: made.id });
      const confirmed = await persist(confirm, () => instance);
      if (confirmed.outcome === 'OK') placed.set(made.id, 'CONFIRMED');
      else assert.is(confirmed.outcome, 'EXPIRED');
    }),
  );
  for (const match of [isCommit, isLock]) {
    await buyers.more(sized(20, 500));
    await freezeAt(match);
    await kill(instance);
    instance = await startVictim();
  }
  await buyers.more(sized(20, 500));
  await buyers.stop();

  await eventually(async () => (await stockOf(database, skuId)).held === 0, { timeoutMs: 30_000 });
  const rows = await ordersOf(database, skuId);
  assert.equal(Object.fromEntries(rows.map(({ id, status }) => [id, status])), Object.fromEntries(placed));
  const sold = tally([...placed.values()]).CONFIRMED!;
  assert.equal(await stockOf(database, skuId), { stock: STOCK - sold, held: 0, sold });
});

test.run();

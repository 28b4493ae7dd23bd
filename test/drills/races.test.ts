/**
 * The races that the chaos run meets only by chance. One write is stopped at its commit, having read and decided. Its
 * rival, on another instance, must wait for one of its row locks, and then be judged by what it wrote.
 */
import * as assert from 'uvu/assert';
import { call } from '../sales/admin/support.js';
import { type Service, startService } from '../sales/service.js';
import { eventually, type Json, suite } from '../support/index.js';

const test = suite('Two writes that race for a rule');

const CODE = 'Early-bird';
const GATED = ['sku_order', 'waitlist_entry', 'product', 'sku', 'sale_code'];
/** With the instance's own lock timeout, the first write would give up at the gate, and could be overtaken. */
const GATE = `create function gate() returns trigger language plpgsql set lock_timeout = 0 as $$
    begin perform pg_advisory_xact_lock_shared(22); return null; end $$;
  ${GATED.map(
    (table) => `create constraint trigger gate after insert or update on ${table} initially deferred
      for each row execute function gate();`,
  ).join('')}`;
const WAITS = `select wait_event from pg_stat_activity
  where datname = current_database() and wait_event_type = 'Lock' order by wait_event`;

let service: Service;

test.before(async () => {
  service = await startService(2);
  await service.db.query(GATE);
});

type Write = (ids: { productId: string; a: string; b: string }) => [user: string, name: string, args: Json];

const order =
  (user: string, sku: 'a' | 'b'): Write =>
  (ids) => [user, 'placeOrder', { skuId: ids[sku], code: CODE }];
const join =
  (sku: 'a' | 'b'): Write =>
  (ids) => ['ann', 'joinWaitlist', { id: ids[sku], code: CODE }];
const setProduct =
  (input: Json): Write =>
  ({ productId }) => ['admin', 'updateProduct', { id: productId, input }];
const requireRole: Write = ({ a }) => [
  'admin',
  'updateSku',
  { id: a, input: { requires: { role: 'member' } } },
];
const endCode: Write = ({ a }) => ['admin', 'setCodes', { id: a, codes: [CODE], uses: 0 }];
const callOff: Write = ({ productId }) => ['admin', 'callOff', { id: productId }];
const deleteSku: Write = ({ a }) => ['admin', 'deleteSku', { id: a }];

const ANN = order('ann', 'a');
const LINES = { sku: { waitlist: 'IN_ORDER', stock: 0 } };
const CODED = { sku: { requires: { code: true } } };

const RACES: [name: string, rules: Json, first: Write, second: Write, outcome: string][] = [
  ['two orders for the last of a capacity', { capacity: 1 }, ANN, order('bo', 'b'), 'SOLD_OUT'],
  ['an order, then a first capacity', {}, ANN, setProduct({ capacity: 0 }), 'IN_USE'],
  ['a first capacity, then an order', {}, setProduct({ capacity: 0 }), ANN, 'SOLD_OUT'],
  ['two entries of one user', { ...LINES, entriesPerUser: 1 }, join('a'), join('b'), 'LIMIT_REACHED'],
  ['an entry, then a first limit on entries', LINES, join('a'), setProduct({ entriesPerUser: 1 }), 'OK'],
  ["two orders for a code's last use", CODED, ANN, order('bo', 'a'), 'NOT_ELIGIBLE'],
  ['an order, then the end of its code', CODED, ANN, endCode, 'OK'],
  ['the end of a code, then an order', CODED, endCode, ANN, 'NOT_ELIGIBLE'],
  ['an order, then a requirement', {}, ANN, requireRole, 'OK'],
  ['a requirement, then an order', {}, requireRole, ANN, 'NOT_ELIGIBLE'],
  ['an order, then a call-off', {}, ANN, callOff, 'OK'],
  ['a call-off, then an order', {}, callOff, ANN, 'CLOSED'],
  ["an order, then its SKU's deletion", {}, ANN, deleteSku, 'IN_USE'],
];

for (const [name, { sku = {}, ...rules }, first, second, outcome] of RACES) {
  test(`${name}: ${outcome}`, async () => {
    const {
      productId,
      skuIds: [a, b],
    } = await service.newSkus([sku, sku], rules);
    await call(service.admin, 'setCodes', { id: a, codes: [CODE] });
    const send = async (write: Write, on: number) => {
      const [user, mutation, args] = write({ productId, a: a!, b: b! });
      return (await call(service.user(user, { on, roles: [user] }), mutation, args)).outcome;
    };
    const waits = (count: number) =>
      eventually(async () => {
        const rows = await service.db.query(WAITS);
        return rows.length >= count && rows.map(({ wait_event }) => wait_event);
      });
    // The job that follows a call-off would wait at the gate too.
    await eventually(async () => (await service.db.query('select from call_off')).length === 0);

    const keeper = await service.db.connect();
    await keeper.query('select pg_advisory_lock(22)');
    const answers = [send(first, 0)];
    try {
      await waits(1);
      answers.push(send(second, 1));
      assert.equal(await waits(2), ['advisory', 'transactionid'], 'The second did not wait for the first');
    } finally {
      await keeper.query('select pg_advisory_unlock(22)');
    }
    assert.equal(await Promise.all(answers), ['OK', outcome]);
  });
}

test.run();

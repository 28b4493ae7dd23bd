import * as assert from 'uvu/assert';
import type { Sql } from '../../src/core/index.js';
import { registrationsOfActivity } from '../../src/sales/activities/loaders.js';
import { ordersOfSku } from '../../src/sales/orders/loaders.js';
import { entriesInLine } from '../../src/sales/waitlists/loaders.js';
import { createDatabase, type Json, suite } from '../support/index.js';
import { FUTURE, PAST, UNKNOWN_ID as SALE } from './service.js';

const test = suite('lists by status');

const CROWD = 5000;
const crowd = `generate_series(1, ${CROWD}) n`;

/** Of tables, kept or thrown away, by a plan and all below it. */
const rowsRead = (plan: Json): number =>
  (plan['Relation Name']
    ? plan['Actual Loops'] * (plan['Actual Rows'] + (plan['Rows Removed by Filter'] ?? 0))
    : 0) + (plan.Plans ?? []).reduce((sum: number, below: Json) => sum + rowsRead(below), 0);

/** Gives how many rows a loader finds of each status, and asserts that it does not read the crowd for them. */
async function finderAfter(fill: string) {
  const db = await createDatabase();
  await db.query(`insert into activity (id, title) values ('${SALE}', 'Regatta'); ${fill}; analyze`);
  const count = async (loader: Json, status: string) => {
    const key = { within: SALE, after: null, limit: 21, filter: { status } };
    const pages = await loader.load([key], null, async ({ text, values }: Sql) => {
      const [explained] = await db.query(`explain (analyze, format json) ${text}`, [...values]);
      const read = rowsRead(explained!['QUERY PLAN'][0].Plan);
      assert.ok(read < CROWD / 4, `${status} read ${read} rows`);
      return db.query(text, [...values]);
    });
    return pages.get(key).length;
  };
  return (loader: object, statuses: string[]) => Promise.all(statuses.map((status) => count(loader, status)));
}

test('a rare status among registrations or orders is found without reading the rest', async () => {
  const find = await finderAfter(`
    insert into registration (activity_id, user_id, status)
    select '${SALE}', n, case n when 1 then 'CANCELLED' else 'CONFIRMED' end from ${crowd};
    insert into product (id, name) values ('${SALE}', 'Flag');
    insert into sku (id, product_id, name, price_cents) values ('${SALE}', '${SALE}', 'Blue', 1);
    insert into sku_order (sku_id, user_id, unit_price_cents, status, expires_at)
    select '${SALE}', n, 1, coalesce((array['HELD', 'HELD', 'EXPIRED', 'CANCELLED'])[n], 'CONFIRMED'),
      case n when 1 then '${PAST}' else '${FUTURE}' end::timestamptz from ${crowd}`);
  assert.equal(await find(registrationsOfActivity, ['CANCELLED', 'CONFIRMED']), [1, 21]);
  assert.equal(await find(ordersOfSku, ['HELD', 'EXPIRED', 'CANCELLED', 'CONFIRMED']), [1, 2, 1, 21]);
});

test('so is one in a line, among those who were drawn and those who came later', async () => {
  const [drawn, passed] = [CROWD / 2, CROWD - 3];
  const find = await finderAfter(`
    insert into activity_seats (activity_id, capacity, remaining, passed) values ('${SALE}', 0, 0, ${passed - 1});
    insert into waitlist (sale_id, activity_id, mode, seed, drawn, drawn_tickets, drawn_count, bucket_bits)
    values ('${SALE}', '${SALE}', 'DRAW', 'seed', true, ${drawn}, ${drawn - 1}, 0);
    insert into waitlist_entry (sale_id, user_id, ticket, status)
    select '${SALE}', n, n, case when n > ${passed} then 'WAITING' when n in (1, 2, ${passed}) then 'LEFT'
      when n = 3 then 'SKIPPED' else 'SERVED' end from ${crowd};
    insert into waitlist_draw select sale_id, 0, 0, array_agg(id order by id)
    from waitlist_entry where ticket between 2 and ${drawn} group by sale_id`);
  assert.equal(await find(entriesInLine, ['LEFT', 'SKIPPED', 'WAITING']), [3, 1, 3]);
});

test.run();

/**
 * At full length: Each kind of claim is made after 10 and after 100,000 earlier rows of its user or its sale.
 *
 * What must hold: The rows and buffers that Postgres reads do not grow with that history.
 */
import { randomUUID } from 'node:crypto';
import * as assert from 'uvu/assert';
import { join, raw, type Sql, sql } from '../../src/core/index.js';
import { handlerOf } from '../../src/sales/inventory/handler.js';
import { PLACES, UNITS } from '../../src/sales/inventory/kinds.js';
import { createDatabase, type Json, suite } from '../support/index.js';
import { times } from './kit/calls.js';
import { count, figure, sized } from './kit/figures.js';

const test = suite("A claim's cost");

const [FEW, MANY] = [10, sized(5000, 100_000)];
const ids = (length: number) => times(length, () => randomUUID());
const [series, product, otherProduct, otherSku, place, held, paid, lapsed, entry] = ids(9);
const [room, ticket, pausedTicket, workshop] = ids(4);
const [activities, skus] = [ids(3), ids(20)];
const [activity, sku] = [activities[0], skus[0]];
const each = (list: unknown[]) => `unnest('{${list}}'::uuid[]) as id`;

const SALES = `
  insert into series (id, title, per_user_limit) values ('${series}', 'Workshops', 2);
  insert into activity (id, title, series_id) select id, 'Yoga', '${series}' from ${each(activities)};
  insert into activity_seats (activity_id, capacity, remaining) select id, 1000000, 2 from activity;
  insert into product (id, name, per_user_limit) values ('${product}', 'Shoe', 50), ('${otherProduct}', 'Mug', null);
  insert into sku (id, product_id, name, price_cents, per_user_limit)
    select id, '${product}'::uuid, 'Size', 1, 50 from ${each(skus)} union all select '${otherSku}', '${otherProduct}', 'Blue', 1, 1e9;
  insert into sku_stock (sku_id, total, stock, held, sold) select id, 1000004, 2, 2, 1000000 from sku;
  insert into waitlist (sale_id, activity_id, sku_id, mode)
    values ('${activity}', '${activity}', null, 'IN_ORDER'), ('${sku}', null, '${sku}', 'IN_ORDER');
  insert into product (id, name, capacity, entries_per_user) values ('${room}', 'Conference', 100, 2);
  insert into sku (id, product_id, name, price_cents, requires_code, paused)
    values ('${ticket}', '${room}', 'Member', 1, true, false), ('${pausedTicket}', '${room}', 'Student', 1, false, true);
  insert into sku_stock (sku_id, total, stock) select id, 9, 9 from sku where product_id = '${room}';
  insert into sale_code (sale_id, sku_id, digest, code) values ('${ticket}', '${ticket}', '\\xc0de', 'code');
  insert into activity (id, title, requires_product_id) values ('${workshop}', 'Workshop', '${product}');
  insert into activity_seats (activity_id, capacity, remaining) values ('${workshop}', 9, 9)`;

const orders = (skuId: string, user: string, status: string, rows: number) =>
  `insert into sku_order (sku_id, user_id, status, unit_price_cents)
    select '${skuId}', ${user}, '${status}', 1 from generate_series(1, ${rows}) n`;

const rowsOf = (user: string, [order, registration, ended]: string[], rows: number) => `
  ${orders(sku, user, order, rows)};
  insert into registration (activity_id, user_id, status)
    select '${activity}', ${user}, '${registration}' from generate_series(1, ${rows}) n;
  insert into waitlist_entry (sale_id, user_id, status, ticket)
    select sale_id, ${user}, '${ended}', n from waitlist, generate_series(1, ${rows}) n;
  update activity_seats set passed = ${rows}; update sku_stock set passed = ${rows} where sku_id = '${sku}'`;

/** Long, so that a scan shows in the buffers, and sorted on both sides of `ann`, so that one in either direction does. */
const ANOTHER_USER = `case when n % 2 = 0 then 'al' else 'bo' end || n || repeat('x', 240)`;

const HISTORIES: Record<string, (rows: number) => string> = {
  'a user who has cancelled': (rows) => rowsOf(`'ann'`, ['CANCELLED', 'CANCELLED', 'LEFT'], rows),
  'a user who has bought': (rows) => orders(otherSku, `'ann'`, 'CONFIRMED', rows),
  'a user who has cancelled, in a crowd': (rows) =>
    `${rowsOf(`'ann'`, ['CANCELLED', 'CANCELLED', 'LEFT'], rows)}; ${orders(sku, ANOTHER_USER, 'CONFIRMED', rows)};
    insert into registration (activity_id, user_id) select '${activity}', ${ANOTHER_USER} from generate_series(1, ${rows}) n`,
  'a sale with many codes': (rows) => `insert into sale_code (sale_id, sku_id, digest, code)
    select '${ticket}', '${ticket}', sha256(int4send(n)) || convert_to(repeat('x', 200), 'UTF8'), n from generate_series(1, ${rows}) n`,
  'a sale that others have had': (
    rows,
  ) => `${rowsOf(ANOTHER_USER, ['CONFIRMED', 'CONFIRMED', 'SERVED'], rows)};
    update waitlist set mode = 'DRAW', seed = 'seed', drawn = true, drawn_tickets = ${rows}, drawn_count = ${rows};
    insert into waitlist_draw select sale_id, (ticket - 1) / 500, min(ticket) - 1, array_agg(id) from waitlist_entry group by 1, 2;
    update activity_seats set passed = passed - 3; update sku_stock set passed = passed - 3 where sku_id = '${sku}'`,
};

/** What the claims name. `cy` waits at the head of each line. */
const PRESENT = `
  insert into registration (id, activity_id, user_id) values ('${place}', '${activities[1]}', 'ann');
  insert into sku_order (id, sku_id, user_id, status, unit_price_cents, expires_at) values
    ('${held}', '${sku}', 'ann', 'HELD', 1, '2101-01-01'), ('${lapsed}', '${sku}', 'ann', 'HELD', 1, '2001-01-01'),
    ('${paid}', '${sku}', 'ann', 'CONFIRMED', 1, null);
  insert into waitlist (sale_id, sku_id, mode) select id, id, 'IN_ORDER' from sku where product_id = '${room}';
  insert into waitlist_entry (id, sale_id, user_id, ticket)
    select case when sku_id is null then '${entry}' else gen_random_uuid() end, sale_id, 'cy',
      coalesce((select max(ticket) from waitlist_entry where sale_id = waitlist.sale_id), 0) + 1 from waitlist;
  update activity_seats set waiting = 1 where activity_id = '${activity}';
  update sku_stock set waiting = 1 where sku_id in ('${sku}', '${ticket}', '${pausedTicket}')`;

const ann = { userId: 'ann', name: null, email: null, quantity: 1 };
const on = (id: string, saleId = sku) => ({ ids: [id], found: [{ id, saleId, userId: 'ann' }] });
const onSeats = (claim: Json) => [handlerOf(PLACES), { ...claim, parentIds: [series] }];
const onStock = (claim: Json) => [handlerOf(UNITS), { ...claim, parentIds: [product] }];
const inRoom = (claim: Json) => [handlerOf(UNITS), { ...claim, parentIds: [room] }];

const CLAIMS: Record<string, Json[]> = {
  register: onSeats({ kind: 'take', saleId: activity, ...ann }),
  cancelRegistration: onSeats({ kind: 'cancel', ...on(place, activities[1]) }),
  swap: onSeats({ kind: 'swap', ...on(place, activities[1]), saleId: activity, ...ann }),
  'join for a place': onSeats({ kind: 'join', saleId: activity, ...ann }),
  leave: onSeats({ kind: 'leave', entryId: entry, saleId: activity }),
  'serve a place': onSeats({ kind: 'serve', saleIds: [activity] }),
  placeOrder: onStock({ kind: 'take', saleId: sku, ...ann }),
  'placeOrder with no real limit': [handlerOf(UNITS), { kind: 'take', saleId: otherSku, ...ann }],
  'a cart of 20': onStock({
    kind: 'cart',
    items: skus.map((saleId) => ({ saleId, quantity: 1 })),
    userId: 'ann',
  }),
  confirm: onStock({ kind: 'confirm', ...on(held) }),
  revive: onStock({ kind: 'confirm', revive: true, ...on(lapsed) }),
  extend: onStock({ kind: 'extend', seconds: 60, ...on(held) }),
  refund: onStock({ kind: 'cancel', ...on(paid) }),
  expiry: onStock({ kind: 'sweep', saleId: sku }),
  'join for a unit': onStock({ kind: 'join', saleId: sku, ...ann }),
  'serve a unit': onStock({ kind: 'serve', saleIds: [sku] }),
  'an order with a code, under a capacity': inRoom({
    kind: 'take',
    saleId: ticket,
    codeDigest: 'c0de',
    ...ann,
  }),
  'an order with a wrong code': [
    ...inRoom({ kind: 'take', saleId: ticket, codeDigest: '00', ...ann }),
    'NOT_ELIGIBLE',
  ],
  'join under a limit on entries': inRoom({ kind: 'join', saleId: ticket, codeDigest: 'c0de', ...ann }),
  'serve beside a paused line': inRoom({ kind: 'serve', saleIds: [ticket] }),
  'register with a required product': [
    handlerOf(PLACES),
    { kind: 'take', saleId: workshop, readsPurchases: true, ...ann },
  ],
};

/** Index entries and table rows that scans have given, and buffers that were asked for. */
const READ = `select sum(pg_stat_get_xact_tuples_returned(oid))::int as rows, sum(pg_stat_get_xact_blocks_fetched(oid))::int as buffers
  from pg_class where relnamespace in ('public'::regnamespace, 'pg_toast'::regnamespace) and oid >= 16384`;

/** Runs a claim as a group does, with a generic plan, and rolls it back. */
async function costOf(client: Json, [handler, claim, outcome = 'OK']: Json[]) {
  const run = async ({ text, values }: Sql) => (await client.query(text, values)).rows[0];
  await client.query(`begin; set local plan_cache_mode = force_generic_plan`);
  await run(sql`select ${handler.settings}`);
  const before = await run(raw(READ));
  const { state } = await run(
    sql`select to_json(state.*) as state from (${handler.read([claim], true)}) state`,
  );
  const { results, write } = handler.decide(state, [claim]);
  assert.is(results[0].outcome, outcome, `${claim.kind}: ${JSON.stringify(results[0])}`);
  const writes = write().map((part: Sql, n: number) => sql`${raw(`write_${n}`)} as (${part})`);
  if (writes.length > 0) await run(sql`with ${join(writes)} select`);
  const after = await run(raw(READ));
  await client.query('rollback');
  return { rows: after.rows - before.rows, buffers: after.buffers - before.buffers };
}

async function connectAfter(history: string) {
  const client = await (await createDatabase()).connect();
  for (const table of ['sku_order', 'registration', 'waitlist_entry', 'waitlist_draw', 'sale_code'])
    await client.query(`alter table ${table} set (autovacuum_enabled = off)`);
  // These settings skip the events and the change log, which would take most of the time.
  await client.query(`${SALES}; set local session_replication_role = replica;
    select set_config('breakwater.invalidated_all_in', pg_current_xact_id()::text, true); ${history}`);
  await client.query(PRESENT);
  return client;
}

/** The most that each claim reads, whether Postgres has statistics of the history or none. */
async function costsAfter(history: string) {
  const client = await connectAfter(history);
  const costs: Record<string, Json> = {};
  for (const statistics of ['select', 'analyze']) {
    await client.query(statistics);
    for (const [name, claim] of Object.entries(CLAIMS)) {
      const { rows, buffers } = await costOf(client, claim);
      const most = costs[name] ?? { rows, buffers };
      costs[name] = { rows: Math.max(rows, most.rows), buffers: Math.max(buffers, most.buffers) };
    }
  }
  return costs;
}

for (const [whose, history] of Object.entries(HISTORIES)) {
  test(`no claim reads the history of ${whose}`, async () => {
    const [few, many] = [await costsAfter(history(FEW)), await costsAfter(history(MANY))];
    // Indexes get deeper, and a limit is counted in another way once a user has more than a few rows.
    const hasGrown = (name: string) =>
      many[name].rows > 1.5 * few[name].rows + 50 || many[name].buffers > 2 * few[name].buffers + 50;
    const grown = Object.keys(CLAIMS).filter(hasGrown);
    assert.equal(grown, [], JSON.stringify(grown.map((name) => [name, few[name], many[name]])));
    if (whose !== Object.keys(HISTORIES)[0]) return;
    for (const [rows, costs] of [
      [FEW, few],
      [MANY, many],
    ] as const) {
      for (const unit of ['rows', 'buffers']) {
        for (const name of ['register', 'a cart of 20'])
          figure(
            `Claims: ${unit} for ${name}, after ${rows.toLocaleString('en')} cancellations`,
            costs[name][unit],
          );
      }
    }
  });
}

test('a line is served past a crowd that has left in steps, each of which moves its head', async () => {
  const client = await connectAfter(`insert into waitlist_entry (sale_id, user_id, status, ticket)
    select '${activity}', 'ann', 'LEFT', n from generate_series(1, ${MANY}) n`);
  for (const statistics of ['select', 'analyze']) {
    await client.query(statistics);
    const { rows } = await costOf(client, CLAIMS['serve a place']);
    count('Claims: rows read by a step past a crowd that has left', rows, 1100);
  }
});

test.run();

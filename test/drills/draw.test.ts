/**
 * At full length: 50,000 people enter a draw for 500 places on two instances. In a second draw, one instance is
 * killed as it draws and the next as it serves. Then two million entries open at one instant, as one draw and as
 * twenty, while an instance is killed.
 *
 * What must hold: Within 5 s of opening, or 30 s for the two million, the places are with those whom the checking
 * script picks. 95% of the page's reads are kept answers. Everyone reads their right position, and another line is
 * served meanwhile.
 */
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import * as assert from 'uvu/assert';
import { createDatabase, type Database, eventually, FULL_DRILLS, type Instance } from '../support/index.js';
import { type Json, spawnNode, startInstance, suite, tokenFor } from '../support/index.js';
import { ADMIN, fieldOf, inParallel, mutation, persist, times } from './kit/calls.js';
import { count, figure, sized, timed } from './kit/figures.js';
import { startLoops } from './kit/loops.js';

const test = suite('A draw');

const [ENTRANTS, PLACES, AT_ONCE] = [sized(200, 50_000), sized(20, 500), 256];
const PAGE = `query ($id: ID!) {
  activity(id: $id) { title status remaining waitlist { mode waiting drawCommitment drawSeed } }
}`;
const OWN = 'query ($id: ID!) { activity(id: $id) { waitlist { viewerEntry { id status position } } } }';

let db: Database;
const start = () => startInstance({ DATABASE_URL: db.url });

async function newDraw(api: Instance): Promise<{ id: string; commitment: string }> {
  const create = `mutation { createActivity(idempotencyKey: "k", input: {
    title: "Final", capacity: ${PLACES}, opensAt: "2101-01-01T00:00:00Z", waitlist: DRAW
  }) { activity { id waitlist { drawCommitment } } } }`;
  const { id, waitlist } = fieldOf(await api.gql(create, {}, ADMIN)).activity;
  return { id, commitment: waitlist.drawCommitment };
}

/** It opens by the clock, with no write. */
async function openIn(delayMs: number, api: Instance, id: string): Promise<number> {
  const opensAt = new Date(Date.now() + delayMs);
  const input = `{ opensAt: "${opensAt.toISOString()}" }`;
  const call = mutation(`updateActivity(idempotencyKey: $key, id: $id, input: ${input}) { outcome }`, { id });
  assert.is(fieldOf(await call(api)).outcome, 'OK');
  return opensAt.getTime();
}

const untilFull = () =>
  eventually(async () => (await db.query('select remaining from activity_seats'))[0]!.remaining === 0, {
    timeoutMs: 60_000,
  });

/** The places went to those whom the docs' script picks, and the seed is the one that was promised. */
async function assertFair(api: Instance, { id, commitment }: Json): Promise<void> {
  assert.is(fieldOf(await api.gql(PAGE, { id })).waitlist.drawCommitment, commitment);
  const script = spawnNode(['test/sales/waitlists/check-draw.js', `${api.url}/graphql`, id]);
  assert.is((await script.exited()).code, 0);
  const winners = await db.query(`select entry.id from registration
    left join waitlist_entry entry on registration_id = registration.id and entry.user_id = registration.user_id`);
  assert.is(winners.length, PLACES);
  assert.equal(winners.map((row) => row.id).sort(), script.logs.slice(0, PLACES).sort());
}

// test/sales/waitlists has this on a small scale.
if (FULL_DRILLS) {
  test('50,000 enter on two instances, 500 have a place within 5 s, and all read their position', async () => {
    db = await createDatabase();
    const both = await Promise.all(times(2, start));
    const draw = await newDraw(both[0]!);
    const { id } = draw;
    const tokens: string[] = [];
    for (let index = 0; index < ENTRANTS; index++) tokens.push(await tokenFor(`user ${index}`));

    const [enteringMs] = await timed(() =>
      inParallel(tokens, AT_ONCE, async (token, index) => {
        const call = mutation('joinWaitlist(idempotencyKey: $key, id: $id) { outcome }', { id }, { token });
        assert.is((await persist(call, () => both[index % 2]!)).outcome, 'OK');
      }),
    );
    figure('Draw: until 50,000 have entered', enteringMs / 1000, 's');

    const keptAnswers = async () =>
      (await Promise.all(both.map((api) => api.metrics()))).reduce(
        (sum, metrics) => sum + metrics.value('breakwater_requests_total', { answer: 'finished' }),
        0,
      );
    const opensAt = await openIn(3000, both[0]!, id);
    let [reads, slowestMs] = [0, 0];
    const readers = startLoops(
      times(32, (index) => async () => {
        const [elapsedMs, answer] = await timed(() => both[index % 2]!.gql(PAGE, { id }));
        const { drawSeed } = fieldOf(answer).waitlist;
        assert.ok(drawSeed === null || Date.now() >= opensAt, 'The seed was told before the draw');
        [reads, slowestMs] = [reads + 1, Math.max(slowestMs, elapsedMs)];
        await sleep(10);
      }),
    );
    await sleep(opensAt - Date.now() - 200);
    const [keptBefore, readsBefore] = [await keptAnswers(), reads];
    await untilFull();
    const fullAfterMs = Date.now() - opensAt;
    await readers.more(0, 1000);
    await readers.stop();
    const executed = 1 - ((await keptAnswers()) - keptBefore) / (reads - readsBefore);
    await assertFair(both[1]!, draw);

    const entries: Json[] = [];
    const [readingMs] = await timed(() =>
      inParallel(tokens, AT_ONCE, async (token, index) => {
        entries.push(fieldOf(await both[index % 2]!.gql(OWN, { id }, { token })).waitlist.viewerEntry);
      }),
    );
    const placeOf = new Map<string, number>();
    for (let skip = 0; skip < ENTRANTS; skip += 10_000) {
      const query = `{ activity(id: "${id}") { waitlist { drawnIds(skip: ${skip}) } } }`;
      for (const each of fieldOf(await both[0]!.gql(query)).waitlist.drawnIds)
        placeOf.set(each, placeOf.size + 1);
    }
    const isRight = ({ id: entryId, status, position }: Json) => {
      const behind = placeOf.get(entryId)! - PLACES;
      return behind > 0
        ? status === 'WAITING' && position === behind
        : status === 'SERVED' && position === null;
    };
    assert.is(placeOf.size, ENTRANTS);
    count('Draw: entrants who were told a wrong position', ENTRANTS - entries.filter(isRight).length, 0);
    figure('Draw: until all have read their position', readingMs / 1000, 's');
    figure('Draw: slowest read of the page', slowestMs, 'ms');
    figure('Draw: from opening until 500 have a place', fullAfterMs, 'ms', 5000);
    figure('Draw: reads of the page that were not a kept answer', Math.max(executed, 0) * 100, '%', 5);
  });
}

test('one instance is killed as it draws and the next as it serves, and the result is the same', async () => {
  db = await createDatabase();
  const [first, second, third] = (await Promise.all(times(3, start))) as [Instance, Instance, Instance];
  const draw = await newDraw(first);
  await db.query(`insert into waitlist_entry (sale_id, user_id, ticket, early)
        select '${draw.id}', 'user ' || n, n, true from generate_series(1, ${ENTRANTS}) n;
      update activity_seats set waiting = ${ENTRANTS}`);
  // A sequence is not rolled back, so only the first write to each table dawdles before its commit.
  await db.query(`create function dawdle() returns trigger language plpgsql as $$ begin
      if exists (select from written) then
        if nextval(tg_table_name || '_writes') = 1 then perform pg_sleep(1); end if;
      end if;
      return null;
    end $$`);
  for (const table of ['waitlist_draw', 'registration']) {
    await db.query(`create sequence ${table}_writes; create trigger dawdle after insert on ${table}
        referencing new table as written execute function dawdle()`);
  }
  async function killAsItWrites(api: Instance, table: string) {
    await eventually(async () => (await db.query(`select is_called from ${table}_writes`))[0]!.is_called, {
      timeoutMs: 60_000,
    });
    await api.kill();
    // On a busy machine the kill may come too late to be a test of anything.
    if (FULL_DRILLS)
      assert.equal(await db.query(`select from ${table}`), [], `It had committed its write to ${table}`);
  }

  // Only one is awake at a time, so it is known which one draws.
  for (const api of [second, third]) api.pause();
  await openIn(500, first, draw.id);
  await killAsItWrites(first, 'waitlist_draw');
  second.resume();
  await killAsItWrites(second, 'registration');
  third.resume();
  const [elapsedMs] = await timed(untilFull);
  await eventually(async () => fieldOf(await third.gql(PAGE, draw)).waitlist.waiting === ENTRANTS - PLACES);
  await assertFair(third, draw);
  figure('Draw: from the second kill until 500 have a place', elapsedMs, 'ms');
});

/** What the docs' script prints: an entry's id on each line, in the order in which they must be served. */
async function rankedByScript(api: Instance, id: string): Promise<string> {
  const args = ['test/sales/waitlists/check-draw.js', `${api.url}/graphql`, id];
  return (await promisify(execFile)(process.execPath, args, { maxBuffer: 2 ** 27 })).stdout.trim();
}

/** Frees one place after another in a line of its own, and gives a function that stops and tells the longest wait. */
async function serveAnotherLine(api: Instance) {
  const create = `mutation { createActivity(idempotencyKey: "other", input: { title: "Yoga", capacity: 0, waitlist: IN_ORDER }) {
    activity { id } } }`;
  const { id } = fieldOf(await api.gql(create, {}, ADMIN)).activity;
  const waitsMs: number[] = [];
  const loop = startLoops([
    async () => {
      const user = { token: await tokenFor(`bystander ${waitsMs.length}`) };
      const { entry } = fieldOf(
        await mutation('joinWaitlist(idempotencyKey: $key, id: $id) { entry { id } }', { id }, user)(api),
      );
      const input = `{ capacity: ${waitsMs.length + 1} }`;
      await mutation(`updateActivity(idempotencyKey: $key, id: $id, input: ${input}) { outcome }`, { id })(
        api,
      );
      const isServed = `select from waitlist_entry where id = '${entry.id}' and status = 'SERVED'`;
      waitsMs.push((await timed(() => eventually(async () => (await db.query(isServed)).length > 0)))[0]);
    },
  ]);
  return async () => (await loop.stop(), Math.max(...waitsMs));
}

/** Both make their sales in one go, and give the ids. */
const CROWDED = {
  'one draw': {
    field: 'activity',
    entrants: sized(70_000, 2_000_000),
    make: async (api: Instance) => [(await newDraw(api)).id],
  },
  'twenty draws of a limited product': {
    field: 'sku',
    entrants: sized(2100, 100_000),
    async make(api: Instance): Promise<string[]> {
      const sku = `{ name: "Size", priceCents: 1, stock: ${PLACES}, opensAt: "2101-01-01T00:00:00Z", waitlist: DRAW }`;
      const create = `mutation { createProduct(idempotencyKey: "k", input: {
        name: "Boots", perUserLimit: 1, skus: [${times(20, () => sku)}] }) { product { skus { id } } } }`;
      return fieldOf(await api.gql(create, {}, ADMIN)).product.skus.map(({ id }: Json) => id);
    },
  },
};

for (const [name, { field, entrants, make }] of Object.entries(CROWDED)) {
  test(`a crowd is drawn in steps as ${name}, though an instance is killed, while another line is served`, async () => {
    db = await createDatabase();
    const [doomed, api] = (await Promise.all(times(2, start))) as [Instance, Instance];
    const ids = await make(api);
    // These settings skip the events and the change log. Postgres gets no statistics, as when a crowd has just come.
    await db.query(`alter table waitlist_entry set (autovacuum_enabled = off)`);
    await db.query(`set local session_replication_role = replica;
      select invalidate_all(), set_config('breakwater.invalidated_all_in', pg_current_xact_id()::text, true);
      insert into waitlist_entry (sale_id, user_id, ticket, early)
      select sale_id, left(sale_id::text, 8) || n, n, true from waitlist, generate_series(1, ${entrants}) n;
      update activity_seats set waiting = ${entrants}; update sku_stock set waiting = ${entrants}`);
    const longestWaitMs = await serveAnotherLine(api);
    const undrawn = async () =>
      (await db.query(`select from waitlist where mode = 'DRAW' and not drawn`)).length;
    const isSorting = async () => (await db.query('select from waitlist_draw limit 1')).length > 0;

    const [drawnAfterMs] = await timed(async () => {
      await db.query(`update ${field} set opens_at = now() where id = any($1)`, [ids]);
      await eventually(isSorting, { timeoutMs: 120_000, intervalMs: 10 });
      await doomed.kill();
      if (FULL_DRILLS) assert.ok((await undrawn()) > 0, 'The kill came too late');
      await eventually(async () => (await undrawn()) === 0, { timeoutMs: 120_000, intervalMs: 50 });
    });
    const served = `select id from waitlist_entry where status = 'SERVED' and sale_id = any($1) order by id`;
    await eventually(async () => (await db.query(served, [ids])).length === ids.length * PLACES, {
      timeoutMs: 60_000,
    });
    const waitedMs = await longestWaitMs();

    let slowestMs = 0;
    for (const id of sized([ids[0]!], ids)) {
      const text = await rankedByScript(api, id);
      const ranked = text.split('\n');
      const stored = `select md5(string_agg(array_to_string(entry_ids, e'\\n'), e'\\n' order by bucket)) from waitlist_draw where sale_id = $1`;
      assert.equal(await db.query(stored, [id]), [{ md5: createHash('md5').update(text).digest('hex') }]);
      assert.is(new Set(ranked).size, entrants);
      assert.equal(
        (await db.query(served, [[id]])).map((row) => row.id),
        ranked.slice(0, PLACES).sort(),
      );
      for (const place of [PLACES + 1, entrants >> 1, entrants]) {
        const query = `{ node(id: "${ranked[place - 1]}") { ... on WaitlistEntry { position } }
          sale: ${field}(id: "${id}") { waitlist { drawnIds(skip: ${place - 1}, count: 1001) } } }`;
        const [elapsedMs, { data }] = await timed(() => api.gql(query, {}, ADMIN));
        assert.equal(
          [data.node.position, data.sale.waitlist.drawnIds],
          [place - PLACES, ranked.slice(place - 1, place + 1000)],
        );
        slowestMs = Math.max(slowestMs, elapsedMs);
      }
    }
    assert.equal(
      await db.query('select from waitlist_draw_part union all select from waitlist_draw_progress'),
      [],
    );
    figure(`Two million as ${name}: slowest first read of a position`, slowestMs, 'ms');
    figure(`Two million as ${name}: from opening until drawn`, drawnAfterMs / 1000, 's', 30);
    figure(`Two million as ${name}: longest wait in another line`, waitedMs, 'ms', 1000);
    await api.kill();
    await db.drop();
  });
}

test.run();

/**
 * A sale of 100,000 people, or 3,000 in the short form, is called off, and the instance that is cancelling them is killed.
 *
 * What must hold: It is closed at once. Within a minute all are cancelled, with one event each, and the counters add up.
 * Other sales keep a p99 under a second.
 */
import * as assert from 'uvu/assert';
import { auditOf } from '../sales/orm.js';
import { createDatabase, eventually, startInstance, suite } from '../support/index.js';
import { withBystanders } from './kit/bystanders.js';
import { fieldOf, mutation, order, times } from './kit/calls.js';
import { addSku } from './kit/data.js';
import { figure, sized, timed } from './kit/figures.js';

const test = suite('Calling off');

const PEOPLE = sized(3000, 100_000);
const [PAID, HELD, WAITING] = [0.7, 0.1, 0.2].map((share) => Math.round(share * PEOPLE)) as [
  number,
  number,
  number,
];

test('all are cancelled once, through a killed instance, and other sales go on', async () => {
  const db = await createDatabase();
  const id = await addSku(db, { stock: 0 });
  // Each has a code of their own. These settings skip the events and the change log of the setup.
  await db.query(`set local session_replication_role = replica;
    select set_config('breakwater.invalidated_all_in', pg_current_xact_id()::text, true);
    insert into waitlist (sale_id, sku_id, mode) values ('${id}', '${id}', 'IN_ORDER');
    insert into sale_code (sale_id, sku_id, digest, code, used)
      select '${id}', '${id}', sha256(int4send(n)), n, 1 from generate_series(1, ${PEOPLE}) n;
    insert into sku_order (sku_id, user_id, code_id, unit_price_cents, status, confirmed_at, reference)
      select sale_id, code, id, 900, 'CONFIRMED', now(), code from sale_code where code::int <= ${PAID};
    insert into sku_order (sku_id, user_id, code_id, unit_price_cents, expires_at)
      select sale_id, code, id, 900, '2101-01-01' from sale_code where code::int - ${PAID} between 1 and ${HELD};
    insert into waitlist_entry (sale_id, user_id, code_id, ticket)
      select sale_id, code, id, code::int from sale_code where code::int > ${PAID + HELD};
    update sku_stock set total = ${PAID + HELD}, sold = ${PAID}, held = ${HELD}, waiting = ${WAITING}`);
  // A sequence is not rolled back, so only the second step dawdles before its commit.
  await db.query(`create sequence steps;
    create function dawdle() returns trigger language plpgsql as $$ begin
      if nextval('steps') = 2 then perform pg_sleep(1); end if;
      return null;
    end $$;
    create trigger dawdle after update on sku_order execute function dawdle()`);
  const [doomed, survivor] = await Promise.all(times(2, () => startInstance({ DATABASE_URL: db.url })));
  const first = async (query: string) => (await db.query(query))[0]!;

  // Only one is awake at first, so it is known which one cancels.
  survivor!.pause();
  const began = performance.now();
  const callOff = mutation('callOff(idempotencyKey: $key, id: $id) { outcome }', { id });
  const [closingMs, answer] = await timed(() => callOff(doomed!));
  assert.is(fieldOf(answer).outcome, 'OK');
  await eventually(async () => (await first('select last_value >= 2 as is from steps')).is);
  await doomed!.kill();
  survivor!.resume();
  const late = await order('late', id);
  await eventually(async () => (await late(survivor!)).data?.placeOrder?.outcome === 'CLOSED', {
    timeoutMs: 20_000,
  });
  await withBystanders('Calling off', db, survivor!, () =>
    eventually(async () => (await db.query('select from call_off')).length === 0, { timeoutMs: 180_000 }),
  );
  const elapsedMs = performance.now() - began;

  const events =
    await db.query(`select type, count(*)::int as events, count(distinct subject_id)::int as subjects from (
      select type, subject_id, sale_id from sale_event union all select type, subject_id, sale_id from sale_event_pending
    ) as all_events where sale_id = '${id}' group by type order by type`);
  assert.equal(events, [
    { type: 'order.cancelled', events: PAID + HELD, subjects: PAID + HELD },
    { type: 'waitlist.left', events: WAITING, subjects: WAITING },
  ]);
  const refundable = `select count(*)::int from sku_order where status = 'CANCELLED' and confirmed_at is not null and reference = user_id`;
  assert.is((await first(refundable)).count, PAID);
  assert.equal(await auditOf(db.url), []);
  figure('Calling off: the mutation', closingMs, 'ms', 1000);
  figure('Calling off: until 100,000 are cancelled, through a kill', elapsedMs / 1000, 's', 60);
});

test.run();

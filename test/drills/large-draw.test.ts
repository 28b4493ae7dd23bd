/**
 * At full length: 500,000 people, or `ENTRANTS`, enter a draw for 5,000 tickets on two instances. Whoever has not
 * entered through the API after 130 s is added by SQL, so that the drill ends in time. A fifth of the winners do not pay.
 *
 * What must hold: The tickets go to the first in the order that the seed gives, and the unpaid ones to the next.
 */
import * as assert from 'uvu/assert';
import { createDatabase, eventually, runCommand, startInstance, suite, tokenFor } from '../support/index.js';
import { ADMIN, fieldOf, inParallel, mutation, persist, times } from './kit/calls.js';
import { figure, sized, timed } from './kit/figures.js';

const test = suite('A large draw');

const ENTRANTS = sized(1000, Number(process.env.ENTRANTS ?? 500_000));
const [TICKETS, UNPAID] = [ENTRANTS / 100, ENTRANTS / 500];
const [ENTERING_MS, AT_ONCE] = [130_000, 256];

const CREATE = `mutation { createProduct(idempotencyKey: "k", input: { name: "Final", skus: [{
  name: "Seat", priceCents: 9000, stock: ${TICKETS}, holdSeconds: 14400, opensAt: "2101-01-01T00:00:00Z", waitlist: DRAW
}] }) { product { skus { id } } } }`;
const OWN = 'query ($id: ID!) { sku(id: $id) { waitlist { viewerEntry { status position } } } }';

const tokenOf = (n: number) => tokenFor(`user ${n}`, [], { name: `Person ${n}`, email: `${n}@example.com` });

test('a hundred times more people than tickets enter, and the tickets go in the order drawn', async () => {
  const db = await createDatabase();
  const env = { DATABASE_URL: db.url };
  const both = await Promise.all(times(2, () => startInstance(env)));
  const [{ id }] = fieldOf(await both[0]!.gql(CREATE, {}, ADMIN)).product.skus;

  let entered = 0;
  const stopAt = performance.now() + ENTERING_MS;
  const [enteringMs] = await timed(() =>
    Promise.all(
      times(AT_ONCE, async () => {
        while (entered < ENTRANTS && performance.now() < stopAt) {
          const n = ++entered;
          const call = mutation(
            'joinWaitlist(idempotencyKey: $key, id: $id) { outcome }',
            { id },
            { token: await tokenOf(n) },
          );
          assert.is((await persist(call, () => both[n % 2]!)).outcome, 'OK');
        }
      }),
    ),
  );
  figure('Large draw: entrants', ENTRANTS);
  figure('Large draw: of those, through the API', entered);
  figure('Large draw: entries a second', (entered / enteringMs) * 1000);
  // These settings skip the events and the change log.
  await db.query(`set local session_replication_role = replica;
    select invalidate_all(), set_config('breakwater.invalidated_all_in', pg_current_xact_id()::text, true);
    insert into waitlist_entry (sale_id, user_id, ticket, early)
    select '${id}', 'user ' || n, n, true from generate_series(${entered + 1}, ${ENTRANTS}) n;
    update sku_stock set waiting = ${ENTRANTS}`);

  const msUntilServed = async (statement: string, served: number) => {
    const isDone = async () => (await db.query('select served from sku_stock'))[0]!.served === served;
    const [elapsedMs] = await timed(async () => {
      await db.query(statement);
      await eventually(isDone, { timeoutMs: 60_000, intervalMs: 20 });
    });
    return elapsedMs / 1000;
  };
  figure(
    'Large draw: from opening until every ticket is held',
    await msUntilServed('update sku set opens_at = now()', TICKETS),
    's',
  );
  const lapse = `update sku_order set expires_at = now() where id in (select id from sku_order limit ${UNPAID})`;
  figure(
    'Large draw: until the unpaid fifth is held by the next in line',
    await msUntilServed(lapse, TICKETS + UNPAID),
    's',
  );

  const ranked = await db.query(`select user_id, status from waitlist_entry join waitlist using (sale_id)
    order by sha256(convert_to(seed || ':' || id, 'UTF8')) limit ${TICKETS * 4}`);
  const [readingMs] = await timed(() =>
    inParallel(ranked, AT_ONCE, async ({ user_id: user }, at) => {
      const token = await tokenOf(Number(user.slice('user '.length)));
      const { waitlist } = await persist(
        (api) => api.gql(OWN, { id }, { token }),
        () => both[at % 2]!,
      );
      const position = at + 1 - TICKETS - UNPAID;
      assert.equal(
        waitlist.viewerEntry,
        position > 0 ? { status: 'WAITING', position } : { status: 'SERVED', position: null },
      );
    }),
  );
  figure('Large draw: results read a second', (ranked.length / readingMs) * 1000);
  const audit = await runCommand(['check'], { env });
  assert.is(audit.code, 0, audit.output);
});

test.run();

import { createHash } from 'node:crypto';
import * as assert from 'uvu/assert';
import { eventually, suite } from '../../support/index.js';
import { assertRefused, FUTURE, LATER_PAST, PAST, type Service, startService } from '../service.js';

const test = suite('choosing, making and deleting draws');
let service: Service;
test.before(async () => void (service = await startService()));

const outcome = async (payload) => (await payload).outcome;
const join = async (id, user) => (await service.user(user).joinWaitlist({ id })).entry.id;
const change = (id, input) => outcome(service.admin.updateActivity({ id, input }));
const newDraw = (capacity = 1) => service.newActivity({ capacity, opensAt: FUTURE, waitlist: 'DRAW' });
const FIELDS = 'waitlist { mode waiting drawCommitment drawSeed drawnIds }';
const lineOf = async (id, type = 'Activity') => (await service.read(type, id, FIELDS)).waitlist;
const drawn = (id, type?) =>
  eventually(async () => {
    const line = await lineOf(id, type);
    return line.drawSeed !== null && line;
  });

test('a draw cannot be chosen for a sale that does not open in the future', async () => {
  const { admin } = service;
  const sku = { name: 'Blue', priceCents: 1, stock: 1 };
  const [id, { skuId, productId }] = [await service.newActivity(), await service.newSku()];
  for (const input of [{ waitlist: 'DRAW' }, { waitlist: 'DRAW', opensAt: PAST }]) {
    const attempts = {
      createActivity: { input: { title: 'Final', capacity: 1, ...input } },
      updateActivity: { id, input },
      addSku: { productId, input: { ...sku, ...input } },
      updateSku: { id: skuId, input },
    };
    for (const [name, args] of Object.entries(attempts))
      assertRefused(await admin.attempt(name, args), 'input.waitlist');
    const product = { name: 'Flag', skus: [sku, { ...sku, ...input }] };
    assertRefused(await admin.attempt('createProduct', { input: product }), 'input.skus[1].waitlist');
  }
  assert.is(await change(id, { waitlist: 'DRAW', opensAt: FUTURE }), 'OK');
});

test('after its draw a sale opens later only if nobody has entered, and is then drawn from a new seed', async () => {
  const { skuId } = await service.newSku({ opensAt: FUTURE, waitlist: 'DRAW' });
  const changeSku = (id, input) => outcome(service.admin.updateSku({ id, input }));
  for (const [type, id, update] of [
    ['Activity', await newDraw(), change],
    ['Sku', skuId, changeSku],
  ]) {
    await update(id, { opensAt: PAST });
    const first = await drawn(id, type);
    assert.is(await update(id, { opensAt: FUTURE }), 'OK');
    const { drawSeed, drawCommitment } = await lineOf(id, type);
    assert.is(drawSeed, null);
    assert.is.not(drawCommitment, first.drawCommitment);

    const entryId = await join(id, 'ann');
    assert.is(await update(id, { opensAt: '2102-01-01T00:00:00Z' }), 'OK');
    await update(id, { opensAt: PAST });
    const second = await drawn(id, type);
    assert.equal([second.drawCommitment, second.drawnIds], [drawCommitment, [entryId]]);
    assert.is(await update(id, { opensAt: FUTURE }), 'IN_USE');
    assert.is(await update(id, { opensAt: LATER_PAST, waitlist: 'DRAW' }), 'OK');
  }
});

test('a sale for which someone waits is deleted only once it has closed', async () => {
  const { admin } = service;
  const window = { opensAt: PAST, waitlist: 'IN_ORDER' };
  const id = await service.newActivity({ capacity: 0, ...window });
  const { skuId, productId } = await service.newSku({ stock: 0, ...window });
  const deleteBoth = () =>
    Promise.all([admin.deleteActivity({ id }), admin.deleteProduct({ id: productId })].map(outcome));
  await Promise.all([join(id, 'ann'), join(skuId, 'ann')]);
  assert.equal(await deleteBoth(), ['IN_USE', 'IN_USE']);
  await change(id, { closesAt: LATER_PAST });
  await admin.updateSku({ id: skuId, input: { closesAt: LATER_PAST } });
  assert.equal(await deleteBoth(), ['OK', 'OK']);
});

test('a draw that keeps timing out is named, holds up no other, and keeps the entrants of its opening', async () => {
  const { db, admin, instances } = service;
  const [id, other] = [await newDraw(), await newDraw()];
  const [gone, ...entrants] = await Promise.all(
    ['ann', 'bo', 'cy', 'di', 'ed'].map((user) => join(id, user)),
  );
  await join(other, 'ann');
  await admin.leaveWaitlist({ id: gone });
  await db.query(`create function time_out() returns trigger language plpgsql as $$ begin
      raise query_canceled using message = 'canceling statement due to statement timeout';
    end $$;
    create trigger time_out before insert on waitlist_draw for each row when (new.sale_id = '${id}') execute function time_out()`);
  await db.query('update activity set opens_at = now() where id in ($1, $2)', [id, other]);

  await eventually(async () => (await lineOf(other)).waiting === 0);
  const logged = await instances[0].line(/Background job keeps failing: make draws/);
  assert.match(logged, new RegExp(`Sale ${id}.*statement timeout`));
  assert.not.match(logged, 'out of reach');

  // It has opened, and so counts as drawn.
  await admin.leaveWaitlist({ id: entrants[0] });
  await admin.query('mutation { eraseUser(idempotencyKey: "k", userId: "cy") { outcome } }');
  const late = await join(id, 'late');
  assert.equal(
    [await change(id, { opensAt: FUTURE }), await change(id, { waitlist: 'OFF' })],
    ['IN_USE', 'OK'],
  );
  assert.equal(await service.read('WaitlistEntry', late, 'status position'), {
    status: 'WAITING',
    position: null,
  });

  await db.query('drop trigger time_out on waitlist_draw');
  const { drawSeed, drawnIds } = await drawn(id);
  const rank = (entryId) => createHash('sha256').update(`${drawSeed}:${entryId}`).digest('hex');
  assert.equal(
    drawnIds,
    entrants.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1)),
  );
  const winner = drawnIds.find((entryId) => entrants.slice(2).includes(entryId));
  await eventually(async () => (await service.read('WaitlistEntry', winner, 'status')).status === 'SERVED');
  await instances[0].line(/Background job works again: make draws/);
  assert.equal(await service.audit(), []);
});

test('a line is served past more leavers than one transaction looks at', async () => {
  const id = await service.newActivity({ capacity: 0, waitlist: 'IN_ORDER' });
  const first = await join(id, 'ann');
  await service.db.query(
    `insert into waitlist_entry (sale_id, user_id, status, ticket) select $1, 'bo', 'LEFT', n from generate_series(2, 2100) n`,
    [id],
  );
  const last = await join(id, 'cy');
  await change(id, { capacity: 2 });
  for (const entryId of [first, last])
    await eventually(
      async () => (await service.read('WaitlistEntry', entryId, 'status')).status === 'SERVED',
    );
});

test.run();

import * as assert from 'uvu/assert';
import { eventually, sharedRedis, suite } from '../../support/index.js';
import { type Service, startService } from '../service.js';
import { attempt, call } from './support.js';

const test = suite('A code is a secret');

const code = 'secret-code';
let service: Service;

test.before(async () => void (service = await startService()));

test('Redis gets no fingerprint by which a guess could be tested, and Postgres replays the key', async () => {
  const coded = { requires: { code: true }, waitlist: 'IN_ORDER', perUserLimit: 5 };
  const [from, to, { skuId }] = await Promise.all([
    service.newActivity(),
    service.newActivity(),
    service.newSku(coded),
  ]);
  const [ann, { admin }] = [service.user('ann'), service];
  const twice = async (client, name: string, args: object) => {
    const send = () => call(client, name, { idempotencyKey: `coded ${name}`, ...args }, 'replayed');
    assert.equal(
      [await send(), await send()],
      [false, true].map((replayed) => ({ outcome: 'OK', replayed })),
    );
  };
  await twice(admin, 'setCodes', { id: skuId, codes: [code], uses: 5 });
  await twice(ann, 'register', { activityId: from, code });
  const { id } = (await ann.query(`{ activity(id: "${from}") { viewerRegistration { id } } }`)).activity
    .viewerRegistration;
  await twice(ann, 'swapRegistration', { id, toActivityId: to, code });
  await twice(ann, 'placeOrder', { skuId, code });
  await twice(ann, 'placeOrders', { items: [{ skuId, code }] });
  await twice(ann, 'joinWaitlist', { id: skuId, code });
  // This call has no code, but it finds the receipt of one that had.
  const reused = await attempt(ann, 'placeOrder', { idempotencyKey: 'coded placeOrder', skuId });
  assert.is(reused.errors[0].extensions.code, 'IDEMPOTENCY_KEY_REUSED');
  await call(ann, 'register', { idempotencyKey: 'plain', activityId: from, code: null });

  const { client } = sharedRedis();
  const records = await service.db.query(
    `select key, fingerprint from idempotency_record where key ~ 'coded|plain'`,
  );
  assert.is(records.length, 7);
  const inRedis = await eventually(async () => {
    const values = (await client.mget(await client.keys(`${service.instances[0]!.redisPrefix}*`))).join();
    const keys = records.filter(({ fingerprint }) => values.includes(fingerprint)).map(({ key }) => key);
    assert.ok(keys.includes('plain'));
    return keys;
  });
  assert.equal(inRedis, ['plain']);
});

test('the log of a failed setCodes does not quote the codes', async () => {
  const id = await service.newActivity();
  await service.db.query(`alter table sale_code add constraint refused check (uses <> 13)`);
  const { errors } = await attempt(service.admin, 'setCodes', { id, codes: [code], uses: 13 });
  assert.is(errors[0].message, 'Unexpected error.');
  const { logs } = service.instances[0]!;
  await eventually(() => logs.some((line) => line.includes('unexpected error')));
  assert.not.match(logs.join(), code);
});

test.run();

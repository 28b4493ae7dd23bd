import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Queues } from '../../../src/core/idempotency/queue/queues.js';
import { FairSlots } from '../../../src/core/protection/fair-slots.js';

const member = (lock: string, handler = 'seats', urgent = false) => ({
  locks: [{ name: lock }],
  by: { party: { name: handler } },
  urgent,
  attempt: {},
});

function fill(queues: Queues, next: (index: number) => ReturnType<typeof member>): number {
  for (let count = 0; ; count++) {
    const [arrival, queue] = [next(count), queues.of(next(count))];
    if (!queues.hasRoom(queue, arrival)) return count;
    queues.add(queue, arrival);
  }
}

test('no counter and no handler can fill the queues, and an urgent write gets into a full one', () => {
  const queues = new Queues();
  assert.is(
    fill(queues, () => member('hot')),
    6000,
  );
  assert.ok(queues.hasRoom(queues.of(member('hot')), member('hot', 'pause', true)));
  assert.ok(queues.hasRoom(queues.of(member('hot')), { ...member('hot'), attempt: undefined }), 'A sweep');
  assert.is(
    fill(queues, (index) => member(`quiet ${index}`)),
    3000,
  );
  assert.is(
    fill(queues, (index) => member(`sku ${index}`, 'stock')),
    3000,
  );
  queues.drop(() => true);
  assert.equal([queues.waiting, queues.byName.size], [0, 0]);
});

test("parties take turns at the slots, and one's backlog does not shut out another", async () => {
  const slots = new FairSlots(1, 3);
  const order: string[] = [];
  const enter = (name: string) => slots.enter(name, 1, async () => void order.push(name));
  for (let count = 0; count < 4; count++) enter('flood');
  assert.equal([slots.hasRoomFor('flood'), slots.hasRoomFor('other')], [false, true]);
  enter('gone')();
  enter('other');
  await new Promise(setImmediate);
  assert.equal([order, slots.running, slots.waiting], [['flood', 'flood', 'other', 'flood', 'flood'], 0, 0]);
});

test.run();

import { EventEmitter } from 'node:events';
import { setImmediate as endOfTick } from 'node:timers/promises';
import { buildSchema, parse } from 'graphql';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { execute } from '../../../src/server/executor/index.js';
import { weightOfPage } from '../../../src/server/executor/list-calls.js';
import { HeavyOperations } from '../../../src/server/limits/heavy.js';
import { MEMORY_BYTES } from '../../../src/server/limits/memory.js';
import { Meter } from '../../../src/server/limits/meter.js';
import { Permit } from '../../../src/server/limits/permit.js';
import { Unread } from '../../../src/server/limits/unread.js';
import { Holdings } from '../../../src/server/subscriptions/holdings.js';

const MB = 2 ** 20;
const schema = buildSchema('type Item { id: Int } type Query { items: [Item] }');
const document = parse('{ items { id } }');

test('a page that has been loaded goes on counting for what it left behind', () => {
  const meter = new Meter();
  meter.beginWait(weightOfPage(100));
  meter.endWait(weightOfPage(100));
  assert.ok(meter.bytes >= 40_000, `${meter.bytes} bytes`);
});

test('while large operations are crowded, a query that is estimated to be large starts nothing before its turn', () => {
  const heavy = new HeavyOperations(MB);
  for (const bytes of [0, 0.9 * MB]) heavy.enter(new Meter(), bytes);
  const fuelFor = (fields) =>
    new Permit({ running: 0, maxRunning: 2500, onRoom() {} }, heavy, 1).meter(fields, false).fuel;
  assert.equal([fuelFor(4000), fuelFor(10) >= 10], [0, true]);
});

test('a large execution gives back its permit and takes turns, and a modest one overtakes it', async () => {
  const [lane, heavy] = [
    { running: 0, maxRunning: 2500, onRoom() {} },
    new HeavyOperations(MEMORY_BYTES.operations),
  ];
  const ended = [];
  let made = 0;
  const run = async (count) => {
    const permit = new Permit(lane, heavy, 1);
    const rootValue = { items: Array(count).fill({ id: () => ++made }) };
    const { data } = await execute({ schema, document, rootValue }, permit.meter(11, false));
    permit.end();
    ended.push(data.items.length);
  };
  const all = Promise.all([run(40_000), run(40_000), run(1000)]);
  assert.equal([lane.running, heavy.size], [0, 3]);
  for (let before = made; ended.length < 3; before = made) {
    await endOfTick();
    assert.ok(made - before <= 2000, `${made - before} fields in one turn`);
  }
  await all;
  assert.equal([ended, heavy.size], [[1000, 40_000, 40_000], 0]);
});

test('a turn weighs each of a crowd about once, and sees what has grown since the last', async () => {
  const heavy = new HeavyOperations(MB);
  let [size, weighings] = [100, 0];
  const meters = Array.from({ length: 1000 }, () =>
    Object.defineProperty(new Meter(), 'bytes', { get: () => (weighings++, size) }),
  );
  for (const meter of meters) {
    heavy.enter(meter, 0);
    heavy.ask(meter);
  }
  assert.equal([heavy.bytes, heavy.isCrowded, weighings], [100_000, false, 2000]);

  size = 1000;
  await endOfTick();
  assert.equal([heavy.bytes, heavy.isCrowded], [1_000_000, true]);
  assert.ok(weighings < 3100, `${weighings} weighings`);
  for (const meter of meters) heavy.leave(meter);
  assert.is(heavy.bytes, 0);
});

function slowReader() {
  const socket = { destroyed: false, destroy: () => (socket.destroyed = true), off() {} };
  return Object.assign(new EventEmitter(), { socket, req: { socket }, write: () => false });
}

test("an event counts once for all its readers, and it or a mutation's answer displaces the slowest", () => {
  const unread = new Unread(2 * MB);
  const readers = Array.from({ length: 5 }, slowReader);
  const shared = Buffer.alloc(MB);
  for (const reader of readers.slice(0, 2)) unread.writeEvent(reader, shared);
  assert.equal(
    [unread.holdAnswer(readers[2], MB, false), unread.holdAnswer(readers[3], MB, false)],
    [true, false],
  );
  assert.ok(unread.holdAnswer(readers[3], MB, true));
  unread.writeEvent(readers[4], Buffer.alloc(MB));
  assert.equal(
    readers.map(({ socket }) => socket.destroyed),
    [true, true, true, false, false],
  );
  readers[3].emit('close');
  assert.is(unread.bytes, MB);
});

test('large subscriptions may hold half of the room, and ordinary ones the rest', () => {
  const holdings = new Holdings(4 * MB);
  const [first, second] = [{}, {}];
  assert.equal(
    [holdings.set(first, 2 * MB), holdings.set(second, MB), holdings.set({}, 100_000)],
    [true, false, true],
  );
  holdings.set(first, 0);
  assert.ok(holdings.set(second, MB));
});

test.run();

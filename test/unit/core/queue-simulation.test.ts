import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { FOR_GOOD_MS, lockOn, PROMPT_MS, simulate } from './queue-simulation.js';

const [ARRIVALS_MS, END_MS] = [1000, 6500];

const anyWrite = fc.record({
  atMs: fc.nat(ARRIVALS_MS),
  instance: fc.constantFrom(0, 1),
  by: fc.constantFrom('seats', 'seats', 'stock', 'stock', 'stock', 'turn'),
  // Half of them are for two hot counters.
  id: fc.oneof(fc.nat(1), fc.nat(39)),
  order: fc.option(fc.nat(3), { freq: 2 }),
  runMs: fc.integer({ min: 1, max: 6 }),
});

/** Claims on stock also need their SKU's row and the table of orders, and some name an order. Turns restock. */
function writesOf(seed: number) {
  const writes = fc.sample(fc.noBias(anyWrite), { seed, numRuns: 500 }).map(({ id, order, ...write }) => {
    const isStock = write.by === 'stock';
    const counter = lockOn(write.by === 'seats' ? 'counter of seats' : 'counter of stock', id);
    return {
      ...write,
      locks: isStock && order !== null ? [counter, lockOn('order', id * 4 + order)] : [counter],
      unnamed: isStock ? [`sku ${id}`, 'table of orders'] : [],
    };
  });
  return writes.sort((a, b) => a.atMs - b.atMs);
}

const HELD = {
  nothing: [],
  'a hot counter': ['counter of stock 0'],
  'thirty counters': Array.from({ length: 30 }, (_, id) => `counter of stock ${id + 10}`),
  'an order on a hot counter': ['order 0'],
  'a row that no claim names': ['sku 1'],
  'a table': ['table of orders'],
};

const shown = (writes) => JSON.stringify(writes.slice(0, 2));

Object.entries(HELD).forEach(([what, names], index) => {
  for (const untilMs of [600, FOR_GOOD_MS]) {
    const seed = index * 1000 + untilMs + Number(process.env.SEED ?? 0);
    test(`${what} is locked for ${untilMs} ms (seed ${seed})`, async () => {
      const writes = writesOf(seed);
      const holds = names.map((name) => ({ name, untilMs }));
      await simulate(writes, holds, untilMs === FOR_GOOD_MS ? END_MS : 2 * ARRIVALS_MS);
      const heldOf = (write) =>
        [...write.locks.map(({ name }) => name), ...write.unnamed].find((name) => names.includes(name));

      // The other instance holds the counter while it waits for an unnamed lock, so the refusal may name either.
      const namesLock = ({ answer = '', locks, unnamed }, held) =>
        [held, unnamed.includes(held) && locks[0].name].some((name) => answer.includes(`a lock on ${name},`));
      const wrong = writes.filter((write) =>
        heldOf(write) && untilMs === FOR_GOOD_MS
          ? !namesLock(write, heldOf(write)) || write.commits.length > 0
          : write.answer !== 'made' || write.commits.length !== 1,
      );
      assert.is(wrong.length, 0, `Every write is made once, or told which lock it lacks: ${shown(wrong)}`);

      // A write with a second lock may step aside, and a turn may overtake claims that are stuck on an unnamed lock.
      const last = new Map();
      const overtaken = writes.filter(({ instance, by, locks, commits: [commit] }) => {
        if (locks.length > 1 || commit === undefined) return false;
        const queue = [instance, locks[0].name, /^(sku|table)/.test(names[0]) && by].join();
        const isEarly = commit < last.get(queue);
        last.set(queue, commit);
        return isEarly;
      });
      assert.is(overtaken.length, 0, `Order is kept on a counter: ${shown(overtaken)}`);

      // Claims hold their counter while they try for an unnamed lock, so a turn there also waits for their tries.
      const triedAt = new Set(
        writes
          .filter(({ unnamed }) => names.some((name) => unnamed.includes(name)))
          .map(({ locks }) => locks[0].name),
      );
      const delayed = writes.filter(
        (write) => !heldOf(write) && write.waitedMs > PROMPT_MS * (triedAt.has(write.locks[0].name) ? 2 : 1),
      );
      assert.is(delayed.length, 0, `A held lock delays no write that does not need it: ${shown(delayed)}`);
    });
  }
});

test.run();

/** The two questions of every Redis drill: are the answers right meanwhile, and is Redis used afterwards? */
import { randomUUID } from 'node:crypto';
import * as assert from 'uvu/assert';
import { type Database, eventually, FULL_DRILLS, type Instance, type Json } from '../../support/index.js';
import { startInstance } from '../../support/index.js';
import { fieldOf, isStale, NO_CACHE, readActivity, readProduct, signUp } from './calls.js';
import { addActivities, addProducts } from './data.js';
import { figure, sized, timed } from './figures.js';
import { startLoops } from './loops.js';

export type Pair = [Instance, Instance];

const CAPACITY = 1_000_000;
const CALLERS = sized(3, 10);
const PAGE = '{ activities { nodes { title remaining } } }';
/** Enough to reach every shard of a Cluster. */
const PROBE_KEYS = 20;

/** With rate limits on, as they are one more call to Redis in each sign-up. */
export function startPair(database: Database, env: NodeJS.ProcessEnv): Promise<Pair> {
  const start = () => startInstance({ DATABASE_URL: database.url, RATE_LIMIT: 'on', ...env });
  return Promise.all([start(), start()]);
}

/** Each caller has an activity of its own, so it knows exactly what every answer must be. */
export async function startTraffic(database: Database, [a, b]: Pair) {
  let slowestMs = 0;
  async function ask(send: () => Promise<Json>, check: (field: Json) => void) {
    const [elapsedMs, answer] = await timed(send);
    slowestMs = Math.max(slowestMs, elapsedMs);
    // A machine that is running other tests can make a poll late, and the answer then says so.
    if (FULL_DRILLS || !isStale(answer)) check(fieldOf(answer));
  }

  const ids = await addActivities(database, CALLERS, { capacity: CAPACITY });
  const loops = startLoops(
    ids.map((id) => {
      let remaining = CAPACITY;
      return async () => {
        const [here, there] = remaining % 2 ? [a, b] : [b, a];
        const call = await signUp(randomUUID(), id);
        const activity = { remaining: --remaining };
        const signedUp = (replayed: boolean) => (payload: Json) =>
          assert.equal(payload, { outcome: 'OK', replayed, made: { id: payload.made.id }, activity });
        const current = (read: Json) => assert.equal(read, { title: 'Yoga', remaining });
        await ask(() => call(here), signedUp(false));
        await ask(() => readActivity(here, id), current);
        await ask(() => readActivity(there, id, NO_CACHE), current);
        await ask(() => call(there), signedUp(true));
        await ask(
          () => here.gql(PAGE),
          ({ nodes }) => assert.ok(nodes.some((node: Json) => node.remaining === remaining)),
        );
      };
    }),
  );
  // The first requests of a new process are slow for reasons of their own.
  await loops.more(CALLERS * sized(1, 3));
  slowestMs = 0;

  return {
    /** Lets the callers run on for a while. */
    run: () => loops.more(CALLERS * 2, sized(0, 2500)),
    async stop(name: string) {
      const signUps = await loops.stop();
      const [rows] = await database.query(
        'select count(*)::int from registration where activity_id = any($1)',
        [ids],
      );
      assert.is(rows!.count, signUps);
      figure(`${name}: slowest answer`, slowestMs, 'ms', 1000);
    },
  };
}

/** Waits until each instance reads from Redis what the other has loaded, and gives how long that took. */
export async function untilShared(database: Database, [a, b]: Pair): Promise<number> {
  async function handOver(loader: Instance, reader: Instance) {
    const hits = async () =>
      (await reader.metrics()).value('breakwater_loads_total', { loader: 'product', layer: 'redis' });
    const ids = await addProducts(database, PROBE_KEYS);
    const before = await hits();
    for (const instance of [loader, reader]) {
      await Promise.all(ids.map((id) => readProduct(instance, id, NO_CACHE)));
    }
    assert.is((await hits()) - before, PROBE_KEYS, 'Redis is not in use');
  }
  const both = () => handOver(a, b).then(() => handOver(b, a));
  return (await timed(() => eventually(both, { timeoutMs: 60_000, intervalMs: 100 })))[0];
}

export const breakerIs = (state: 'open' | 'closed', service: 'redis' | 'postgres', instance: Instance) =>
  eventually(
    async () =>
      (await instance.metrics()).value('breakwater_breaker_open', { service }) === Number(state === 'open'),
    { timeoutMs: 30_000 },
  );

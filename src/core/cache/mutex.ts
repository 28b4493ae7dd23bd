import { randomUUID } from 'node:crypto';
import { MAX_RUN_MS } from '../protection/gate.js';
import type { Release } from '../redis/store.js';
import { backOff } from '../support/waiting.js';
import { encodeEntry, usableUntil } from './entry.js';
import { type LoadResult, type CachedBatch, later, type Layer, route } from './layer.js';
import { idsOf, judgeFor, type SharedParts } from './shared.js';

/** Short and renewed: a slow holder keeps its lock, and a dead one's is free within a second. */
const LOCK_MS = 800;
const RENEW_EVERY_MS = 150;

/** Lets one instance load a key while the others wait for its result in Redis. */
export function mutexLayer(next: Layer, parts: SharedParts): Layer {
  const { store, clock } = parts;

  function loadAndStore(batch: CachedBatch, token: string): Promise<LoadResult>[] {
    const ids = idsOf(batch);
    const renewal = setInterval(() => void store.renew(ids, token, LOCK_MS), RENEW_EVERY_MS);
    const answers = next(batch);
    void Promise.allSettled(answers).then((results) => {
      clearInterval(renewal);
      // A failed load stores nothing but still frees its lock, so that nobody waits for that to expire.
      const releases = results.map((result, index): Release => {
        const key = ids[index]!;
        if (result.status === 'rejected') return { key };
        const { entry } = result.value;
        const ttlMs = usableUntil(entry, batch.policy) - clock.now();
        // This very load may have shown that the loader reads a personal table.
        return ttlMs > 0 && entry.undeclared.isCacheable && !batch.loader.isPersonal
          ? { key, keep: { value: encodeEntry(entry), ttlMs } }
          : { key };
      });
      return store.release(releases, token);
    });
    return answers;
  }

  return (whole) => {
    const judge = judgeFor(whole, parts);
    const token = randomUUID();
    const giveUpAt = clock.monotonic() + MAX_RUN_MS.read;
    const load: Layer = (won) => loadAndStore(won, token);

    async function contend(batch: CachedBatch, round: number): Promise<Promise<LoadResult>[]> {
      const locks = await store.lock(idsOf(batch), token, { ttlMs: LOCK_MS });
      if (!locks) return next(batch);
      const wait: Layer = (lost) => {
        if (round === 0) lost.loader.stats.mutexWaits += lost.keys.length;
        return later(
          lost,
          backOff(round).then(() => contend(lost, round + 1)),
        );
      };
      const needless: Release[] = [];
      // Keys that were won are loaded at once, whatever became of the rest: two instances that each held
      // some keys while waiting for the other's would never finish.
      const answers = route(batch, (key, index) => {
        const { won, value } = locks[index]!;
        // Checked again even by a winner: the last holder may have stored it since this request missed.
        const entry = judge(key, value);
        if (!entry) return won || clock.monotonic() >= giveUpAt ? load : wait;
        if (won) needless.push({ key: key.id });
        return Promise.resolve({ entry, source: round === 0 ? 'redis' : 'mutex' });
      });
      if (needless.length > 0) void store.release(needless, token);
      return answers;
    }

    return later(whole, contend(whole, 0));
  };
}

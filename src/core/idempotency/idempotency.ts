import { randomUUID } from 'node:crypto';
import { decodeEntry, encodeEntry, newEntry } from '../cache/entry.js';
import { keyReused } from '../errors.js';
import type { Follower, Freshness } from '../freshness/follower.js';
import type { Release, SharedStore } from '../redis/store.js';
import type { Clock } from '../support/clock.js';
import { backOff } from '../support/waiting.js';
import { type Attempt, identityOf, keysTag, type Receipt, type Settlement } from './record-store.js';

const MARKER_MS = 3000;
/** The marker's holder may be dead, so a duplicate waits only this long before it goes on regardless. */
const MARKER_WAIT_MS = 500;
/** Retries come within minutes. Later ones are replayed from Postgres. */
const OUTCOME_MS = 10 * 60 * 1000;

export interface IdempotentResult {
  result: unknown;
  replayed: boolean;
  /** How fresh the cache is for the payload. After a refusal the instance has not caught up, as nothing was written. */
  freshness: Freshness | 'behind';
}

/** Gives a key at most one effect. Redis only saves work here: the guarantee is the record store's. */
export class Idempotency {
  constructor(
    private readonly store: SharedStore,
    private readonly follower: Follower,
    private readonly clock: Clock,
  ) {}

  /** `likelyRefused` skips the marker, which would cost more than the shared statement that refuses. */
  async run(
    attempt: Attempt,
    settle: () => Promise<Settlement>,
    likelyRefused = false,
  ): Promise<IdempotentResult> {
    const key = `once:${identityOf(attempt)}`;
    const token = likelyRefused || attempt.isKeyless ? '' : randomUUID();
    const stored = token && (await this.#markOrWait(key, token));
    const remembered = stored ? await this.#confirmed(stored, attempt) : undefined;
    if (remembered) return replay(attempt, remembered, 'confirmed');

    // An outcome is stamped like any cached value. If its commit is lost in a failover or a restore, the
    // stamp is void, and the outcome is not replayed.
    const stamp = this.follower.changes.snapshot;
    const release: Release = { key };
    let settlement: Settlement;
    let receipt: Receipt;
    try {
      settlement = await settle();
      if (settlement.kind === 'refused')
        return { result: settlement.result, replayed: false, freshness: 'behind' };
      const entry = newEntry(
        settlement.kind === 'found'
          ? settlement.receipt
          : { fingerprint: attempt.fingerprint, result: settlement.result ?? null },
        stamp,
        this.clock.now(),
      );
      // Through JSON, so that the first caller gets just what a retry will.
      receipt = entry.value as Receipt;
      // A receipt with another fingerprint is of an earlier call under this key, which may have had a secret.
      const isShared =
        !attempt.isKeyless && !attempt.hasSecret && receipt.fingerprint === attempt.fingerprint;
      if (isShared) release.keep = { value: encodeEntry(entry), ttlMs: OUTCOME_MS };
    } finally {
      if (token || release.keep) void this.store.release([release], token);
    }

    // Before the payload is resolved or the caller told, so that this instance shows its own write at once.
    const freshness = await this.follower.confirm({ urgent: settlement.kind === 'made' });
    return settlement.kind === 'found'
      ? replay(attempt, receipt, freshness)
      : { result: receipt.result, replayed: false, freshness };
  }

  /** Sets the key's marker, or waits for whoever has. Gives the stored outcome, if there is one. */
  async #markOrWait(key: string, token: string): Promise<string | undefined> {
    const giveUpAt = this.clock.monotonic() + MARKER_WAIT_MS;
    for (let round = 0; ; round++) {
      // Waiters only look, and take no marker. If they queued for it, a hundred clicks
      // that are all refused would be answered one after another.
      const ttlMs = round === 0 ? MARKER_MS : 0;
      const [lock] = (await this.store.lock([key], token, { ttlMs, unlessStored: true })) ?? [];
      if (!lock || lock.won || lock.value || this.clock.monotonic() >= giveUpAt)
        return lock?.value ?? undefined;
      await backOff(round);
    }
  }

  async #confirmed(stored: string, { userId }: Attempt): Promise<Receipt | undefined> {
    const entry = decodeEntry(stored);
    const receipt = entry?.value as Partial<Receipt> | null | undefined;
    if (!entry || typeof receipt?.fingerprint !== 'string') return undefined;
    await this.follower.catchUp();
    return this.follower.changes.isCurrent(entry.stamp, [keysTag(userId)]) ? (receipt as Receipt) : undefined;
  }
}

function replay(attempt: Attempt, receipt: Receipt, freshness: Freshness): IdempotentResult {
  if (receipt.fingerprint !== attempt.fingerprint) throw keyReused();
  return { result: receipt.result, replayed: true, freshness };
}

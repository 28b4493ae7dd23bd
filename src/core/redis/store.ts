import type { Count } from '../support/window-counter.js';

export interface LockResult {
  won: boolean;
  /** Read after the lock was tried, so a winner sees whatever the last holder stored. */
  value: string | null;
}

export interface Release {
  key: string;
  /** Stored before the lock is freed. */
  keep?: { value: string; ttlMs: number };
}

/**
 * What instances share. Each key has a value and a lock. No call rejects: one that gives `undefined` could
 * not reach the store, and its caller goes on without.
 */
export interface SharedStore {
  get(keys: readonly string[]): Promise<(string | null)[] | undefined>;
  /** With `unlessStored`, a key that has a value is not locked. A `ttlMs` of 0 only asks if a lock is free. */
  lock(
    keys: readonly string[],
    token: string,
    options: { ttlMs: number; unlessStored?: boolean },
  ): Promise<LockResult[] | undefined>;
  /** Extends the locks that `token` still holds. */
  renew(keys: readonly string[], token: string, ttlMs: number): Promise<unknown>;
  /** Frees the locks that `token` still holds. */
  release(releases: readonly Release[], token: string): Promise<unknown>;
  count(key: string, windowMs: number): Promise<Count | undefined>;
}

const unreachable = (): Promise<undefined> => Promise.resolve(undefined);

/** Running without Redis is the same as running while it is down. */
export const noStore: SharedStore = {
  get: unreachable,
  lock: unreachable,
  renew: unreachable,
  release: unreachable,
  count: unreachable,
};

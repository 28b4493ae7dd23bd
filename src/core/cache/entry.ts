import { parseSnapshot, type Snapshot } from '../freshness/snapshot.js';
import { deepFreeze } from '../support/plain.js';
import type { Policy } from './policy.js';

/** One load's result. It holds no expiry: fields with different policies share it, and each judges its age. */
export interface Entry {
  /** Frozen JSON data. Null is "not found". */
  readonly value: unknown;
  /** From before the load began. One from after it could see a change that the load did not. */
  readonly stamp: Snapshot;
  readonly loadedAt: number;
  /** From 0 to 1: how much of a policy's jitter this entry gets. */
  readonly spread: number;
  readonly jsonLength: number;
}

/** The value goes through JSON here too, so that it is the same whichever layer answers. */
export function newEntry(value: unknown, stamp: Snapshot, loadedAt: number): Entry {
  const json = JSON.stringify(value ?? null);
  return {
    value: deepFreeze(JSON.parse(json)),
    stamp,
    loadedAt,
    spread: Math.random(),
    jsonLength: json.length,
  };
}

export function freshUntil({ value, loadedAt, spread }: Entry, policy: Policy): number {
  const seconds = value === null ? policy.missTtlSeconds : policy.ttlSeconds;
  return loadedAt + seconds * 1000 * (1 + policy.jitter * spread);
}

/** Until then it may be served while a refresh runs. Counted from the load, so failed refreshes add nothing. */
export const usableUntil = (entry: Entry, policy: Policy): number =>
  freshUntil(entry, policy) + (entry.value === null ? 0 : policy.staleSeconds * 1000);

export const encodeEntry = ({ stamp, loadedAt, spread, value }: Entry): string =>
  JSON.stringify([stamp.epoch, stamp.text, loadedAt, Number(spread.toFixed(4)), value]);

/** Whatever does not parse is a miss. */
export function decodeEntry(text: string): Entry | undefined {
  try {
    const [epoch, snapshot, loadedAt, spread, value] = JSON.parse(text) as [
      string,
      string,
      number,
      number,
      unknown,
    ];
    if (typeof loadedAt !== 'number' || typeof spread !== 'number' || value === undefined) return undefined;
    return {
      value: deepFreeze(value),
      stamp: parseSnapshot(epoch, snapshot),
      loadedAt,
      spread,
      jsonLength: text.length,
    };
  } catch {
    return undefined;
  }
}

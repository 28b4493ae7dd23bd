import type { EntityManager } from './orm.js';

/** The partition on whose behalf some work runs. Breakwater's own background work has none. */
export interface Tenant {
  /** The tenant, or whatever else every value depends on. */
  readonly partition: string | null;
  /** Starts each key that belongs to the partition. Empty for null. */
  readonly prefix: string;
  /** The host's entity manager, to fork with its filters. */
  readonly em?: EntityManager;
  /** That entity manager reads another Postgres schema than the ORM does. */
  readonly hasOwnSchema?: true;
}

export const NO_PARTITION: Tenant = { partition: null, prefix: '' };

/** Quoted, and after a character that begins no other key, so that no text can pass for another partition's. */
export const prefixOf = (partition: string | null): string =>
  partition === null ? '' : `#${JSON.stringify(partition)}:`;

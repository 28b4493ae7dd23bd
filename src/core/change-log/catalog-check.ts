import type { Sql } from 'sql-template-tag';
import { readsOf } from '../cache/loader.js';
import type { RegisteredLoader } from '../cache/registered-loader.js';
import { quoteName } from '../sql/names.js';
import type { Logger } from '../support/logger.js';
import { type Fingerprint, fingerprintsSql, storeSql } from './fingerprint.js';
import { needsOf, shortfall } from './needs.js';
import type { Snapshot } from '../freshness/snapshot.js';
import { type NamedTracking, trackingsSql } from '../sql/tracking.js';

const CHECK_EVERY_MS = 1000;

/** The poll that a check is part of. */
export interface Polling {
  beganEpoch: boolean;
  /** A statement with a name is prepared. */
  read<Row>(statement: Sql, name?: string): Promise<Row[]>;
  write(statement: Sql): Promise<void>;
}

/**
 * Notices DDL, which fires no trigger, and turns it into a `*` in the change log. It also stops the caching of
 * loaders whose tables have lost their triggers. It is part of a poll, so no crowd at the gate can delay it, and while
 * it fails nothing counts as confirmed.
 */
export class CatalogCheck {
  /** The tables that loaders read, and whose changes do not all reach the log. */
  untracked: readonly string[] = [];
  /** The oid of each table that loaders declare, by its quoted name, on a connection that no host has prepared. */
  relations: ReadonlyMap<string, string | null> = new Map();
  #loaders: readonly RegisteredLoader[] = [];
  #declared: string[] = [];
  #fingerprints = fingerprintsSql([], []);
  #last: { snapshot: Snapshot; at: number; digest: string } | undefined;
  /** A `*` is due in the log. The flag stays set if that write fails, so that the next check tries again. */
  #mustOutdate = false;

  constructor(private readonly logger: Logger) {}

  /** Call it before the first poll. */
  watch(loaders: Iterable<RegisteredLoader>): void {
    this.#loaders = [...new Set(loaders)];
    const reads = this.#loaders.flatMap(({ declared }) => readsOf(declared));
    const alongside = reads.flatMap((each) => ('changesWithFirst' in each ? [each.table] : []));
    this.#declared = [...new Set(this.#loaders.flatMap(({ tables }) => tables).map(quoteName))];
    this.#fingerprints = fingerprintsSql([...new Set(alongside.map(quoteName))], this.#declared);
  }

  /** DDL is a transaction, so a database in which none has ended needs no check. */
  isDue({ epoch, clock }: Snapshot, at: number): boolean {
    const last = this.#last;
    if (last?.snapshot.epoch !== epoch) return true;
    return clock !== last.snapshot.clock && at - last.at >= CHECK_EVERY_MS;
  }

  /** Runs a check. `snapshot` must be from before the call. Returns whether any instance may have logged `*` since. */
  async run(snapshot: Snapshot, at: number, { read, write, beganEpoch }: Polling): Promise<boolean> {
    const fingerprints = await read<Fingerprint>(this.#fingerprints, 'breakwater_catalog');
    const digest = fingerprints.map(({ fingerprint, resolved }) => `${fingerprint}/${resolved}`).join();
    const isNews = digest !== this.#last?.digest;
    if (isNews) await this.#findUntracked(read);
    const changed = fingerprints.filter(({ fingerprint, stored }) => fingerprint !== stored);
    const mustWrite = changed.length > 0 || this.#mustOutdate;
    if (mustWrite) await write(storeSql(changed, { outdateAnyway: this.#mustOutdate, beganEpoch }));
    if (changed.some(({ stored }) => stored !== null))
      this.logger.info({}, 'A tracked table was altered, so every cached value is outdated');
    this.#mustOutdate = false;
    this.#last = { snapshot, at, digest };
    return isNews || mustWrite;
  }

  async #findUntracked(read: Polling['read']): Promise<void> {
    const needs = this.#loaders.map(({ declared, undeclaredTables }) => [
      ...needsOf(declared).map((need) => ({ need, name: quoteName(need.table) })),
      ...Array.from(undeclaredTables, ([name, table]) => ({ need: { table, any: true as const }, name })),
    ]);
    const names = [...new Set([...this.#declared, ...needs.flat().map(({ name }) => name)])];
    const rows = await read<NamedTracking>(trackingsSql(names));
    const found = new Map(rows.map((row) => [row.name, row]));
    this.relations = new Map(this.#declared.map((name) => [name, found.get(name)!.relation]));

    const untracked = new Set<string>();
    for (const [index, loader] of this.#loaders.entries()) {
      const unmet = needs[index]!.filter(({ need, name }) => {
        const tracking = found.get(name)!;
        return !tracking.isWhole || shortfall(need, tracking);
      });
      for (const { need } of unmet) untracked.add(need.table);
      // Another instance may have logged its `*` before this one stopped caching, so each instance logs its own.
      if (loader.readsUntracked !== unmet.length > 0) this.#mustOutdate = true;
      loader.readsUntracked = unmet.length > 0;
    }

    const lost = [...untracked].filter((table) => !this.untracked.includes(table));
    const back = this.untracked.filter((table) => !untracked.has(table));
    if (lost.length > 0)
      this.logger.error(
        { tables: lost },
        `A table's trigger is missing or off, so nothing that reads it is cached: ${lost.join(', ')}`,
      );
    if (back.length > 0)
      this.logger.info(
        { tables: back },
        `A table's trigger is back, and it is cached again: ${back.join(', ')}`,
      );
    this.untracked = [...untracked].sort();
  }
}

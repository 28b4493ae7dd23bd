import type { Follower } from '../freshness/follower.js';
import { columnPrefix } from '../freshness/tags.js';
import type { Tenant } from '../postgres/tenant.js';
import type { FilterStats } from '../stats.js';
import type { Logger } from '../support/logger.js';
import { type ColumnScan, IdFilter } from './id-filter.js';
import type { LoadOptions } from './layer.js';
import type { ReadsColumn } from './loader.js';

/** A filter for each column that a `bloom: true` field has loaded by. Each is built on its first use. */
export class Filters {
  readonly #byPrefix = new Map<string, IdFilter>();
  /** By each loader's own declaration, which saves spelling out the prefix for every load. */
  readonly #byColumn = new Map<ReadsColumn, IdFilter>();

  constructor(
    follower: Follower,
    private readonly scanOf: (column: ReadsColumn) => ColumnScan,
    private readonly logger: Logger,
    /** Whether the tenant's loads are known to read the tables that a scan does. */
    private readonly readsSameTables: (tenant: Tenant) => boolean,
  ) {
    follower.on('polled', (changes, gap) => {
      if (gap) return this.#byPrefix.forEach((filter) => filter.distrust());
      for (const tag of changes.keys()) {
        const valueAt = tag.indexOf(':') + 1;
        this.#byPrefix.get(tag.slice(0, valueAt))?.learn(tag.slice(valueAt));
      }
    });
  }

  /** The filter that stands before these loads, if they have one and it is built. */
  guarding({ loader: { column }, tenant, policy }: LoadOptions): IdFilter | undefined {
    // A filter holds the ids of one table, and a tenant's own schema has another of the same name.
    if (!column || !policy.bloom || tenant.hasOwnSchema) return undefined;
    const filter = this.#byColumn.get(column) ?? this.#filterOf(column);
    return filter.isReady && this.readsSameTables(tenant) ? filter : undefined;
  }

  stats(): FilterStats[] {
    return [...this.#byPrefix.values()].map((filter) => filter.stats());
  }

  stop(): void {
    this.#byPrefix.forEach((filter) => filter.stop());
  }

  #filterOf(column: ReadsColumn): IdFilter {
    const prefix = columnPrefix(column.table, column.by);
    let filter = this.#byPrefix.get(prefix);
    if (!filter) {
      filter = new IdFilter(`${column.table}.${column.by}`, this.scanOf(column), this.logger);
      this.#byPrefix.set(prefix, filter);
    }
    this.#byColumn.set(column, filter);
    return filter;
  }
}

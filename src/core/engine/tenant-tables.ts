import sql from 'sql-template-tag';
import { SetupError } from '../errors.js';
import type { CatalogCheck } from '../change-log/catalog-check.js';
import type { Session } from '../postgres/database.js';
import type { Orm } from '../postgres/orm.js';
import type { Tenant } from '../postgres/tenant.js';
import { boundedMap } from '../support/bounded-map.js';

/** A partition that drops out of this many is simply checked again. */
const MAX_PARTITIONS = 50_000;

const REMEDY = `Give each tenant's entity manager its schema in the context instead, as em.fork({ schema }).`;

/**
 * Refuses a `prepare` that gives a loader's table name another meaning. The triggers that were checked, and the ids
 * in a Bloom filter, would be another table's.
 */
export class TenantTables {
  readonly #passed = boundedMap<true>(MAX_PARTITIONS);

  constructor(
    private readonly catalog: CatalogCheck,
    private readonly orm: Orm | undefined,
  ) {}

  hasPassed({ prefix, hasOwnSchema }: Tenant): boolean {
    return this.#passed.has(`${hasOwnSchema ? '+' : '-'}${prefix}`);
  }

  /** For a session that has been prepared for the tenant. */
  async check({ em, query }: Session, { prefix, hasOwnSchema }: Tenant): Promise<void> {
    if (!hasOwnSchema && this.orm?.hasOwnSchema(em))
      throw new SetupError(
        `prepare sets the entity manager's schema, where changes would not be seen. ${REMEDY}`,
      );
    const { relations } = this.catalog;
    // By the table's schema and not its oid, which a restore changes a moment before the next check of the catalog.
    const [other] = await query<{ name: string }>(sql`select /* background */ name
      from unnest(${[...relations.keys()]}::text[], ${[...relations.values()]}::oid[]) expected (name, relation)
      where case when position('"."' in name) = 0 then
        (select relnamespace from pg_class where oid = to_regclass(name)) <> (select relnamespace from pg_class where oid = relation)
      end`);
    if (other)
      throw new SetupError(
        `prepare sets a search_path in which ${other.name} is another table, whose changes would not be seen. ${REMEDY}`,
      );
    this.#passed.set(`${hasOwnSchema ? '+' : '-'}${prefix}`, true);
  }
}

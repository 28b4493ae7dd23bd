import { SetupError } from '../errors.js';
import type { Orm } from '../postgres/orm.js';
import { NO_PARTITION, prefixOf, type Tenant } from '../postgres/tenant.js';
import type { WarnOnce } from '../support/logger.js';
import type { Behaviour } from './options.js';

/** A partition's name is stored in an index, beside a user's id and an idempotency key. */
const MAX_PARTITION_LENGTH = 200;

/** On whose behalf an operation's work runs. Shared work takes less from the request than the request's own does. */
export interface OperationTenants {
  /** For loads that other requests may join. */
  shared: Tenant;
  /** For writes, and for the loads of this request alone. */
  own: Tenant;
  /** The entity manager varies in a way that no partition accounts for, so nothing is shared or cached. */
  isIsolated?: true;
}

const PLAIN: OperationTenants = { shared: NO_PARTITION, own: NO_PARTITION };

export function tenantOf(partition: unknown): Tenant {
  if (partition === null) return NO_PARTITION;
  if (typeof partition === 'string' && partition.length <= MAX_PARTITION_LENGTH)
    return { partition, prefix: prefixOf(partition) };
  const got = typeof partition === 'string' ? `${partition.length} characters` : typeof partition;
  throw new SetupError(
    `A partition must be null or a string of up to ${MAX_PARTITION_LENGTH} characters, got ${got}.`,
  );
}

/** Decides what each operation may share with others, and which entity manager it starts from. */
export class Tenants {
  readonly #varyingFilter: string | undefined;

  constructor(
    private readonly options: Pick<Behaviour<never>, 'partition' | 'prepare'>,
    private readonly orm: Orm | undefined,
    private readonly warnOnce: WarnOnce,
  ) {
    this.#varyingFilter = options.partition ? undefined : orm?.findVaryingFilter();
    if (this.#varyingFilter) this.#warn(`filter ${this.#varyingFilter}`);
  }

  /** Call it as the operation begins, while the host's RequestContext is the current one. */
  of(context: object, partition: unknown): OperationTenants {
    const { orm, options } = this;
    const shared = tenantOf(partition);
    const em = orm?.managerOf(context);
    const own = em ? { ...shared, em } : shared;
    const filter = orm && !options.partition && (this.#varyingFilter ?? orm.findRequestFilter(em));
    if (filter) return this.#isolated(own, `filter ${filter}`);
    if (em && orm!.hasOwnSchema(em)) {
      if (partition === null) return this.#isolated(own, 'schema');
      const inSchema = { ...own, hasOwnSchema: true } as const;
      const forLoads = options.prepare ? orm!.withSchemaOf(em) : em;
      return { shared: { ...inSchema, em: forLoads }, own: inSchema };
    }
    if (own === NO_PARTITION) return PLAIN;
    // Without `prepare`, only the request's entity manager can know the tenant.
    return { shared: partition !== null && !options.prepare ? own : shared, own };
  }

  #isolated(tenant: Tenant, varying: string): OperationTenants {
    this.#warn(varying);
    return { shared: tenant, own: tenant, isIsolated: true };
  }

  #warn(varying: string): void {
    this.warnOnce(
      { varying },
      `The MikroORM ${varying} may differ between requests, so nothing is cached and no batch is shared. ` +
        'Name the tenant with the options partition and prepare' +
        (varying === 'schema' ? '.' : ', or pass partition: () => null if there are none.'),
    );
  }
}

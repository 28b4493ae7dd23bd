import { SetupError } from '../errors.js';
import type { Orm } from '../postgres/orm.js';
import { NO_PARTITION, prefixOf, type Scope } from '../postgres/tenant.js';
import type { WarnOnce } from '../support/logger.js';
import type { Behaviour } from './options.js';

/** It is stored in an index, beside a user's id and an idempotency key. */
const MAX_PARTITION_LENGTH = 200;

/** An operation's. What is shared within a partition takes less from its request than the request's own work. */
export interface OperationScopes {
  /** For loads that other requests may join. */
  loads: Scope;
  /** For writes, and for the loads of this request alone. */
  writes: Scope;
  /** Its entity manager varies in a way that no partition accounts for, so nothing is shared or cached. */
  isIsolated?: true;
}

const PLAIN: OperationScopes = { loads: NO_PARTITION, writes: NO_PARTITION };

export function scopeOf(partition: unknown): Scope {
  if (partition === null) return NO_PARTITION;
  if (typeof partition === 'string' && partition.length <= MAX_PARTITION_LENGTH)
    return { partition, prefix: prefixOf(partition) };
  const got = typeof partition === 'string' ? `${partition.length} characters` : typeof partition;
  throw new SetupError(
    `A partition must be null or a string of up to ${MAX_PARTITION_LENGTH} characters, got ${got}.`,
  );
}

/** Decides what each operation may share with others, and which entity manager it starts from. */
export class Scopes {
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
  of(context: object, partition: unknown): OperationScopes {
    const { orm, options } = this;
    const shared = scopeOf(partition);
    const em = orm?.managerOf(context);
    const writes = em ? { ...shared, em } : shared;
    const filter = orm && !options.partition && (this.#varyingFilter ?? orm.findRequestFilter(em));
    if (filter) return this.#isolated(writes, `filter ${filter}`);
    if (em && orm!.hasOwnSchema(em)) {
      if (partition === null) return this.#isolated(writes, 'schema');
      const own = { ...writes, hasOwnSchema: true } as const;
      const forLoads = options.prepare ? orm!.withSchemaOf(em) : em;
      return { loads: { ...own, em: forLoads }, writes: own };
    }
    if (writes === NO_PARTITION) return PLAIN;
    // Without `prepare`, only the request's entity manager can know the tenant.
    return { loads: partition !== null && !options.prepare ? writes : shared, writes };
  }

  #isolated(scope: Scope, varying: string): OperationScopes {
    this.#warn(varying);
    return { loads: scope, writes: scope, isIsolated: true };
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

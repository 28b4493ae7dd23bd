import type { LRUCache } from 'lru-cache';
import { SetupError } from '../errors.js';
import type { Tenant } from '../postgres/tenant.js';
import { boundedMap } from '../support/bounded-map.js';
import type { AnyClaimHandler, ScopedHandler } from './claim-handler.js';
import { type IsRefusal, refusalRule } from './command.js';
import type { Lock } from './locks.js';

/** For each handler. Forgetting one only splits a group in two. */
const MAX_PARTITIONS = 1000;

/** Tenants may share ids, and one's locked row must not hold up another's queue. */
export const locksWithin = ({ prefix }: Tenant, locks: Lock[]): Lock[] =>
  prefix ? locks.map((lock) => ({ ...lock, name: prefix + lock.name })) : locks;

/** Gives each partition a handler of its own, and with that its own queues and groups. */
export class ScopedHandlers {
  readonly #byHandler = new WeakMap<AnyClaimHandler, LRUCache<string, ScopedHandler>>();
  readonly #ownRules = new WeakMap<AnyClaimHandler, IsRefusal>();

  constructor(private readonly isRefusal: IsRefusal) {}

  judgeClaims(handler: AnyClaimHandler, isRefusal: IsRefusal): void {
    if ((this.#ownRules.get(handler) ?? isRefusal) !== isRefusal)
      throw new SetupError(`The features that share the handler ${handler.name} must share one isRefusal.`);
    this.#ownRules.set(handler, isRefusal);
  }

  /** `otherwise` judges the claims if the handler has no `isRefusal` of its own. */
  within({ partition, prefix }: Tenant, handler: AnyClaimHandler, otherwise = this.isRefusal): ScopedHandler {
    let known = this.#byHandler.get(handler);
    if (!known) this.#byHandler.set(handler, (known = boundedMap(MAX_PARTITIONS)));
    let scoped = known.get(prefix);
    if (!scoped) {
      // Without one request's entity manager: a group is many requests'.
      const tenant = { partition, prefix };
      const ownRule = this.#ownRules.get(handler);
      const isRefusal = ownRule ? refusalRule(ownRule) : otherwise;
      scoped = {
        name: handler.name,
        oneCounter: handler.oneCounter,
        settings: handler.settings,
        tenant,
        isRefusal,
        locks: (claim) => locksWithin(tenant, handler.locks(claim)),
        read: handler.read.bind(handler),
        decide: handler.decide.bind(handler),
        needsLock: handler.needsLock?.bind(handler),
        handOver:
          handler.handOver &&
          ((claim) => {
            const other = handler.handOver!(claim);
            return other && this.within(tenant, other, isRefusal);
          }),
      };
      known.set(prefix, scoped);
    }
    return scoped;
  }
}

import type { LRUCache } from 'lru-cache';
import { SetupError } from '../../errors.js';
import type { Database } from '../../postgres/database.js';
import type { Tenant } from '../../postgres/tenant.js';
import { boundedMap } from '../../support/bounded-map.js';
import type { Clock } from '../../support/clock.js';
import type { AnyClaimHandler } from '../claim-handler.js';
import { type IsRefusal, outcomeOf, refusalRule } from '../command.js';
import { locksWithin } from '../locks.js';
import type { Route, Runner } from '../queue/member.js';
import { settleGroup } from './settle-group.js';

/** For each handler. Forgetting one only splits a group in two. */
const MAX_TENANTS = 1000;

/** For a handler that only jobs use. No outcome but OK can be told from a success without the host's rule. */
function acceptOnlyOk(result: unknown): boolean {
  if (outcomeOf(result) === 'OK') return false;
  throw new SetupError(
    `A claim handler gave the outcome ${outcomeOf(result)}. Pass isRefusal, to say what it means.`,
  );
}

/** Gives each handler a runner for each tenant. Claims share a transaction only if they have the same runner. */
export class TenantHandlers {
  readonly #runners = new WeakMap<AnyClaimHandler, LRUCache<string, Runner>>();
  readonly #ownRules = new WeakMap<AnyClaimHandler, IsRefusal>();

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly isRefusal: IsRefusal = acceptOnlyOk,
  ) {}

  judgeClaims(handler: AnyClaimHandler, isRefusal: IsRefusal): void {
    if ((this.#ownRules.get(handler) ?? isRefusal) !== isRefusal)
      throw new SetupError(`The features that share the handler ${handler.name} must share one isRefusal.`);
    this.#ownRules.set(handler, isRefusal);
    this.#runners.delete(handler);
  }

  route(tenant: Tenant, handler: AnyClaimHandler, claim: unknown): Route {
    let runners = this.#runners.get(handler);
    if (!runners) this.#runners.set(handler, (runners = boundedMap(MAX_TENANTS)));
    let by = runners.get(tenant.prefix);
    if (!by) {
      const rule = this.#ownRules.get(handler) ?? this.isRefusal;
      runners.set(tenant.prefix, (by = this.#newRunner(tenant, handler, refusalRule(rule))));
    }
    return { by, claim, locks: locksWithin(tenant, handler.locks(claim)) };
  }

  #newRunner({ partition, prefix }: Tenant, handler: AnyClaimHandler, isRefusal: IsRefusal): Runner {
    // A group serves many requests, so it must not have the entity manager of one.
    const tenant = { partition, prefix };
    const { database, clock } = this;
    const route = (claim: unknown): Route => this.route(tenant, handler, claim);
    return {
      party: { name: handler.name, share: 'all but one' },
      isTurn: false,
      run: (dispatch) => settleGroup({ database, clock, tenant, handler, isRefusal, route }, dispatch),
    };
  }
}

import type { GraphQLError } from 'graphql';
import { rateLimited, WindowCounter } from '../../core/index.js';
import type { GraphQLRequest } from '../http/request.js';
import type { Settings } from '../settings.js';

const CALLERS = 25_000;

/** Counts a request against its user, or its address when signed out, and gives the refusal if one is due. */
export type RateLimit = (request: GraphQLRequest) => GraphQLError | undefined;

/** Each instance counts alone, so that a read costs no round trip to Redis. */
export function createRateLimit(settings: Settings): RateLimit {
  if (!settings.RATE_LIMIT) return () => undefined;
  const windowSeconds = settings.RATE_LIMIT_WINDOW_SECONDS;
  const users = { counter: new WindowCounter(CALLERS), max: settings.RATE_LIMIT_PER_USER, who: 'user' };
  const addresses = {
    counter: new WindowCounter(CALLERS),
    max: settings.RATE_LIMIT_PER_ADDRESS,
    who: 'address',
  };

  return ({ token, address }) => {
    const { counter, max, who } = token ? users : addresses;
    const { calls, remainingMs } = counter.count(
      token?.caller.id ?? address,
      windowSeconds * 1000,
      Date.now(),
    );
    if (calls <= max) return undefined;
    return rateLimited(
      `Each ${who} has a limit of ${max} requests in ${windowSeconds} seconds.`,
      remainingMs,
    );
  };
}

import { badInput, type BreakwaterContext, defineLock, inTurn } from '../../adapters/public.js';
import { isUserId } from '../../server/public.js';
import { defineSalesFeature } from '../shared/feature.js';
import type { Resolvers } from '../generated/resolvers.js';
import * as commands from './commands.js';

type Context = BreakwaterContext<Record<string, never>, typeof commands>;

/**
 * Which counters an erasure needs is known only once it runs. So erasures have a queue of their own, named after
 * a row that does not exist. An erasure that meets a lock goes back to that queue, and holds no counter while it waits.
 */
const QUEUE = defineLock({ table: 'registration', by: 'id', key: 'uuid' })(
  '00000000-0000-0000-0000-000000000000',
);

const resolvers: Resolvers<Context> = {
  Mutation: {
    eraseUser: inTurn(
      () => ({ locks: [QUEUE], long: true }),
      (_, { userId }, { commands }) => {
        if (!isUserId(userId))
          throw badInput('userId must be 1 to 255 characters, with no NUL or half of a surrogate pair.');
        return commands.eraseUser({ userId });
      },
    ),
  },
};

export const erasure = defineSalesFeature({ name: 'erasure', resolvers, commands });

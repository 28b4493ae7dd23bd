import { badInput, type BreakwaterContext } from '../../adapters/public.js';
import { isAdmin, type LoadersOf, MAX_PAGE_SIZE } from '../../server/public.js';
import type { activities } from '../activities/index.js';
import type { Resolvers } from '../generated/resolvers.js';
import type { orders } from '../orders/index.js';
import { cursorsOf, type Position } from '../shared/cursor.js';
import type { waitlists } from '../waitlists/index.js';
import type * as loaders from './loaders.js';

type Context = BreakwaterContext<
  typeof loaders & LoadersOf<typeof activities> & LoadersOf<typeof orders> & LoadersOf<typeof waitlists>
>;

/** By the first word of an event's type. */
const SUBJECTS = {
  registration: ['Registration', 'registration'],
  order: ['Order', 'order'],
  waitlist: ['WaitlistEntry', 'waitlistEntry'],
} as const;

const cursors = cursorsOf('event', (number) => number > 0);

/** The id tells whether the number still means the same event: after a restore, numbers are given out again. */
function checkCursor({ sortKey: number, id }: Position, page: loaders.EventPage): void {
  if (number < page.prunedThrough) {
    throw badInput('after is too old: later events have been pruned. Leave it out to read from the oldest.');
  }
  if (number > page.numberedThrough || (page.afterId ?? id) !== id) {
    throw badInput(
      'after names an event that this database does not have, as after a restore. Leave it out to read from the oldest.',
    );
  }
}

export const resolvers: Resolvers<Context> = {
  Query: {
    async events(_, { first, after }, { loaders, caller }) {
      if (first < 1 || first > MAX_PAGE_SIZE) throw badInput(`first must be from 1 to ${MAX_PAGE_SIZE}.`);
      const start = typeof after === 'string' ? cursors.read(after) : null;
      const key = { after: start?.sortKey ?? 0, limit: first + 1, ordersOnly: !isAdmin(caller()) };
      const page = (await loaders.eventPage.load(key))!;
      if (start) checkCursor(start, page);
      const nodes = page.events.slice(0, first);
      const edges = nodes.map((node) => ({
        cursor: cursors.write({ sortKey: node.number, id: node.id }),
        node,
      }));
      return {
        edges,
        nodes,
        pageInfo: {
          hasNextPage: page.events.length > first,
          hasPreviousPage: start !== null,
          startCursor: edges[0]?.cursor ?? null,
          // Not null on an empty page: a reader that always goes on from here would begin again.
          endCursor: edges.at(-1)?.cursor ?? (start && cursors.write(start)),
        },
      };
    },
  },

  Event: {
    // Whoever may read an event may see its subject.
    async subject({ type, subjectId }, _, { loaders }) {
      const [__typename, loader] = SUBJECTS[type.split('.')[0] as keyof typeof SUBJECTS];
      const row = await loaders[loader].load(subjectId);
      return row && { ...row, __typename };
    },
  },
};

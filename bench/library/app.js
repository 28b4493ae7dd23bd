// The peers' activities, with the peers' statements, as the manual would have a host cache them.
import { randomUUID } from 'node:crypto';
import { createSchema } from 'graphql-yoga';
import {
  createPool,
  defineLoader,
  defineLock,
  directiveTypeDefs,
  inTurn,
  useBreakwater,
} from '../../dist/adapters/public.js';
import { claimsOf } from '../peers/shared/auth.js';
import { CACHE_ENTRIES, TTL_SECONDS } from '../peers/shared/cache.js';
import { insertRegistration, takePlace } from '../peers/shared/register.js';
import { loadActivities, prepared } from '../peers/shared/store.js';

const pool = createPool({ connectionString: process.env.DATABASE_URL, max: 10, idleTimeoutMillis: 0 });

const selectRegistrations = prepared(
  'registrations',
  `select (select id from registration where activity_id = activity and user_id = who and status = 'CONFIRMED')
   from unnest($1::uuid[], $2::text[]) with ordinality as asked (activity, who, place) order by place`,
);

const loaders = {
  activity: defineLoader({
    name: 'activity',
    reads: [
      { table: 'activity', by: 'id', key: 'uuid' },
      { table: 'activity_seats', by: 'activity_id', key: 'uuid' },
    ],
    load: (ids) => loadActivities(ids, pool),
  }),
  registration: defineLoader({
    name: 'registration',
    reads: { table: 'registration', by: 'user_id', key: 'text', of: ({ userId }) => userId },
    // The user is in the key, so one batch may serve many.
    shared: true,
    async load(keys) {
      const columns = [keys.map(({ activityId }) => activityId), keys.map(({ userId }) => userId)];
      return (await selectRegistrations(columns, pool)).map((row) => (row.id ? row : null));
    },
  }),
};

const typeDefs = /* GraphQL */ `
  type Query {
    activity(id: ID!): Activity @cache(ttlSeconds: ${TTL_SECONDS})
  }
  type Mutation {
    register(idempotencyKey: String!, activityId: ID!): RegistrationPayload @idempotent
  }
  type Activity {
    id: ID!
    title: String!
    description: String!
    opensAt: String!
    remaining: Int!
    status: String!
    viewerRegistration: Registration @cache(ttlSeconds: ${TTL_SECONDS}, missTtlSeconds: ${TTL_SECONDS}, scope: PRIVATE)
  }
  type Registration {
    id: ID!
  }
  type RegistrationPayload {
    outcome: String!
    replayed: Boolean!
    registration: Registration
  }
`;

const seatsLock = defineLock({ table: 'activity_seats', by: 'activity_id', key: 'uuid' });

const resolvers = {
  Query: { activity: (_root, { id }, { loaders }) => loaders.activity.load(id) },
  Activity: {
    viewerRegistration: ({ id }, _args, { loaders, caller }) =>
      caller() && loaders.registration.load({ activityId: id, userId: caller().id }),
  },
  Mutation: {
    // Every sign-up wants the same row, so they queue for it.
    register: inTurn(
      ({ activityId }) => ({ locks: [seatsLock(activityId)] }),
      async (_root, { activityId }, { loaders, caller }) => {
        const { status } = await loaders.activity.load(activityId);
        if (status !== 'OPEN') return { outcome: status };
        const id = randomUUID();
        await insertRegistration([id, activityId, caller().id], pool);
        const taken = await takePlace([activityId], pool);
        return taken.length > 0 ? { outcome: 'OK', registration: { id } } : { outcome: 'SOLD_OUT' };
      },
    ),
  },
};

export const schema = createSchema({ typeDefs: [directiveTypeDefs, typeDefs], resolvers });

// Without Redis, since the peers keep everything in memory too.
export const breakwater = useBreakwater({
  pool,
  loaders,
  user: ({ req }) => claimsOf(req.headers.authorization)?.sub,
  isRefusal: ({ outcome }) => outcome !== 'OK',
  // It asks of a host what a response cache does: that an answer depends on no more than its request and its user.
  finishedResponses: { perUser: true },
  memory: { maxEntries: CACHE_ENTRIES },
});
await breakwater.start();
// A profile is written only at an orderly exit.
process.once('SIGTERM', () => process.exit());

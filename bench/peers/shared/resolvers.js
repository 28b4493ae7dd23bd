import { register, tookPlace } from './register.js';
import { loadActivities, loadProducts, loadRegistration } from './store.js';

/** `changed` is awaited between a sign-up's commit and its answer: it is where a peer invalidates. */
export const createResolvers = ({ products = loadProducts, changed } = {}) => ({
  Query: {
    activity: (_root, { id }, { activities }) =>
      activities ? activities.load(id) : loadActivities([id]).then(([activity]) => activity),
    products: (_root, { first }) => products(first),
  },
  Activity: {
    viewerRegistration: ({ id }, _args, { userId }) => (userId ? loadRegistration(id, userId) : null),
  },
  Mutation: {
    async register(_root, { idempotencyKey, activityId }, { userId }) {
      if (!userId) throw new Error('Sign in first.');
      const result = await register(userId, idempotencyKey, activityId);
      if (tookPlace(result)) await changed?.(activityId);
      return result;
    },
  },
});

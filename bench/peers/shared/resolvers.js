import { confirmOrder, placeOrder } from './orders.js';
import { register } from './register.js';
import { loadActivities, loadProducts, loadRegistration } from './store.js';
import { tookEffect, transact } from './transaction.js';

function write(command, caller, key, id) {
  if (!caller) throw new Error('Sign in first.');
  return transact((client) => command(client, caller.sub, key, id));
}

/** `changed` is awaited between a sign-up's commit and its answer: it is where a peer invalidates. */
export const createResolvers = ({ products = loadProducts, changed } = {}) => ({
  Query: {
    activity: (_root, { id }, { activities }) =>
      activities ? activities.load(id) : loadActivities([id]).then(([activity]) => activity),
    products: (_root, { first }) => products(first),
  },
  Activity: {
    viewerRegistration: ({ id }, _args, { caller }) => (caller ? loadRegistration(id, caller.sub) : null),
  },
  Mutation: {
    async register(_root, { idempotencyKey, activityId }, { caller }) {
      const result = await write(register, caller, idempotencyKey, activityId);
      if (tookEffect(result)) await changed?.(activityId, caller.sub);
      return result;
    },
    // No workload reads the SKUs that are ordered, so the peers are spared invalidating them.
    placeOrder: (_root, { idempotencyKey, skuId }, { caller }) =>
      write(placeOrder, caller, idempotencyKey, skuId),
    confirmOrder(_root, { idempotencyKey, id }, { caller }) {
      if (!caller?.roles?.includes('admin')) throw new Error('Only the shop confirms orders.');
      return write(confirmOrder, caller, idempotencyKey, id);
    },
  },
});

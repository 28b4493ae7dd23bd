import type { BreakwaterContext } from '../../adapters/public.js';
import { ifVisible, type LoadersOf } from '../../server/public.js';
import type { activities } from '../activities/index.js';
import type { catalog } from '../catalog/index.js';
import type { Resolvers } from '../generated/resolvers.js';
import type { orders } from '../orders/index.js';
import { defineSalesFeature } from '../shared/feature.js';
import type { waitlists } from '../waitlists/index.js';

type Context = BreakwaterContext<
  LoadersOf<typeof activities> &
    LoadersOf<typeof catalog> &
    LoadersOf<typeof orders> &
    LoadersOf<typeof waitlists>
>;

const typed = <Row extends object>(__typename: string, row: Row | null): Row | null =>
  row && Object.freeze({ ...row, __typename });

const resolvers: Resolvers<Context> = {
  NodePayload: {
    // Who may see a person's row is checked again here: a replay may come from someone who is no longer an admin.
    async node({ registrationId, orderId, entryId, activityId, skuId, productId }, _, { loaders, caller }) {
      if (registrationId)
        return typed('Registration', ifVisible(await loaders.registration.load(registrationId), caller()));
      if (orderId) return typed('Order', ifVisible(await loaders.order.load(orderId), caller()));
      if (entryId)
        return typed('WaitlistEntry', ifVisible(await loaders.waitlistEntry.load(entryId), caller()));
      if (activityId) return typed('Activity', await loaders.activity.load(activityId));
      if (skuId) return typed('Sku', await loaders.sku.load(skuId));
      return productId ? typed('Product', await loaders.product.load(productId)) : null;
    },
  },
};

/** The payload of the mutations whose `id` may name several kinds of object. */
export const nodePayload = defineSalesFeature({ name: 'node-payload', resolvers });

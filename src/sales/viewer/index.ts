import { type BreakwaterContext, live } from '../../adapters/public.js';
import { defineSalesFeature } from '../shared/feature.js';
import type { Resolvers } from '../generated/resolvers.js';
import type { ViewerValue } from '../model/values.js';

function currentViewer(_: unknown, _args: unknown, { caller }: BreakwaterContext): ViewerValue | null {
  const user = caller();
  return user && Object.freeze({ id: `viewer:${user.id}`, userId: user.id });
}

const resolvers: Resolvers<BreakwaterContext> = {
  Query: { viewer: currentViewer },
  Subscription: { viewerChanged: live(currentViewer) },
};

/** The other features add the viewer's own rows. */
export const viewer = defineSalesFeature({ name: 'viewer', resolvers });

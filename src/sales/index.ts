// The package's entry point `breakwater/sales`.
import { readFileSync } from 'node:fs';
import { type Feature } from '../server/public.js';
import { defineSalesFeature } from './shared/feature.js';
import { activities } from './activities/index.js';
import { callOffs } from './call-offs/index.js';
import { catalog } from './catalog/index.js';
import { codes } from './codes/index.js';
import { operatorConsole } from './console/index.js';
import { demo } from './demo/index.js';
import { erasure } from './erasure/index.js';
import { events } from './events/index.js';
import { csvExports } from './exports/index.js';
import { inventory } from './inventory/index.js';
import { migrations } from './migrations/index.js';
import { nodePayload } from './node-payload/index.js';
import { orders } from './orders/index.js';
import { questions } from './questions/index.js';
import { series } from './series/index.js';
import { DateTime } from './shared/date-time.js';
import { viewer } from './viewer/index.js';
import { waitlists } from './waitlists/index.js';
import { RUSH_MUTATIONS } from './warm-up-writes.js';
import { webhooks } from './webhooks/index.js';

// For the types of their loaders, which a host's resolvers may use.
export { activities, catalog, orders, questions, series, waitlists };
export { moveWebhook, removeWebhook, webhookStatuses } from './webhooks/operate.js';

/** What the features share. A field that none of them resolves is read from its parent, which keeps it cacheable. */
const base = defineSalesFeature({
  name: 'sales',
  typeDefs: readFileSync(new URL('../../schema.graphql', import.meta.url), 'utf8'),
  resolvers: { DateTime },
  migrations,
  // Deleting a large sale calls this.
  functions: ['invalidate_all()'],
});

const features: readonly Feature[] = [
  base,
  viewer,
  inventory,
  activities,
  series,
  catalog,
  orders,
  waitlists,
  questions,
  codes,
  callOffs,
  nodePayload,
  events,
  webhooks,
  csvExports,
  erasure,
  operatorConsole,
  demo,
];

export const sales: readonly Feature[] = [
  ...features,
  defineSalesFeature({ name: 'warm-up', warmUpWrites: { features, mutations: RUSH_MUTATIONS } }),
];

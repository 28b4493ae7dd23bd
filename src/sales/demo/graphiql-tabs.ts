import { SAMPLE_ACTIVITY_ID, SAMPLE_SKU_ID } from './sample-data.js';
import type { GraphiqlTab } from '../../server/public.js';

// Only `breakwater dev` has the sample data. Elsewhere no id is filled in, or one click would change a real sale.
const activity = { id: 'an activity id from Browse' };
const sku = { id: 'a SKU id from Browse' };
const sampleActivity = { variables: { id: SAMPLE_ACTIVITY_ID } };
const sampleSku = { variables: { id: SAMPLE_SKU_ID } };

/** Each tab's key is the name of its operation, which GraphiQL shows as the title. */
export const graphiqlTabs: Record<string, GraphiqlTab> = {
  Browse: {
    query: `# Run a tab with Ctrl-Enter or the play button.
# Hover over a field to see how it is cached.
query Browse {
  activities(first: 3) {
    nodes { id title status opensAt remaining }
    pageInfo { hasNextPage endCursor }
  }
  products(first: 1) {
    nodes {
      name
      skus { id name priceCents stock status }
    }
  }
}`,
  },
  SignUp: {
    as: 'userToken',
    // The key is the README's, so that each sign-up replays the other and neither gets ALREADY_REGISTERED.
    variables: { key: 'my-first', ...activity },
    development: sampleActivity,
    query: `# Run this twice. The second answer says
# replayed: true, and takes no second place.
# Another key gets ALREADY_REGISTERED.
mutation SignUp($key: String!, $id: ID!) {
  register(
    idempotencyKey: $key
    activityId: $id
  ) {
    outcome
    replayed
    registration { id status }
    activity { title remaining }
  }
}`,
  },
  Replay: {
    as: 'userToken',
    variables: { key: 'a-double-click', ...sku },
    development: sampleSku,
    query: `# A double click: one key, sent twice, makes
# one order. Add quantity: 2 to the second, and
# it is refused with IDEMPOTENCY_KEY_REUSED.
mutation Replay($key: String!, $id: ID!) {
  click: placeOrder(
    idempotencyKey: $key
    skuId: $id
  ) {
    replayed
    order { id }
    sku { stock }
  }
  again: placeOrder(
    idempotencyKey: $key
    skuId: $id
  ) {
    replayed
    order { id }
    sku { stock }
  }
}`,
  },
  Order: {
    as: 'userToken',
    variables: { key: 'my-first-order', ...sku },
    development: sampleSku,
    query: `# An order holds its stock until it is
# confirmed, is cancelled or expires.
# Change the key to order again.
mutation Order($key: String!, $id: ID!) {
  placeOrder(
    idempotencyKey: $key
    skuId: $id
    quantity: 2
  ) {
    outcome
    replayed
    order { id status quantity expiresAt }
    sku { name stock held }
  }
}`,
  },
  Cart: {
    as: 'userToken',
    variables: { key: 'my-first-cart', items: [{ skuId: sku.id, quantity: 2 }] },
    development: { variables: { items: [{ skuId: SAMPLE_SKU_ID, quantity: 2 }] } },
    query: `# Add SKUs from Browse to the items, with a new
# key. All of them are held, or none is.
mutation Cart(
  $key: String!
  $items: [OrderItemInput!]!
) {
  placeOrders(
    idempotencyKey: $key
    items: $items
  ) {
    outcome
    refusedIndex
    orders { status quantity sku { name } }
  }
}`,
  },
  Subscribe: {
    variables: sku,
    development: sampleSku,
    query: `# Leave this running, and run Order with a new
# key. The count follows any instance, and
# plain SQL too.
subscription Subscribe($id: ID!) {
  skuChanged(id: $id) {
    name
    status
    stock
  }
}`,
  },
  CreateSale: {
    as: 'adminToken',
    variables: {
      key: 'my-first-sale',
      input: { title: 'Evening swim', capacity: 2, waitlist: 'IN_ORDER', unlisted: true, seriesId: null },
    },
    query: `# It opens at once. Being unlisted, it is found
# only by its id: try that in SignUp, with a
# new key.
mutation CreateSale(
  $key: String!
  $input: CreateActivityInput!
) {
  createActivity(
    idempotencyKey: $key
    input: $input
  ) {
    outcome
    activity { id title status remaining }
  }
}`,
  },
  Series: {
    as: 'adminToken',
    variables: { key: 'my-first-series' },
    query: `# One person may join only one activity of this
# series. Give its id to CreateSale as seriesId.
mutation Series($key: String!) {
  createSeries(
    idempotencyKey: $key
    input: { title: "Workshops", perUserLimit: 1 }
  ) {
    outcome
    series { id title perUserLimit }
  }
}`,
  },
  Waitlist: {
    as: 'adminToken',
    variables: { openKey: 'open-the-line', joinKey: 'join-the-line', ...sku },
    development: sampleSku,
    query: `# Gives a SKU a waitlist, and joins it. A free
# unit is held for the first in line within a
# second: run this again to see it SERVED.
mutation Waitlist(
  $openKey: String!
  $joinKey: String!
  $id: ID!
) {
  updateSku(
    idempotencyKey: $openKey
    id: $id
    input: { waitlist: IN_ORDER }
  ) { outcome }
  joinWaitlist(idempotencyKey: $joinKey, id: $id) {
    outcome
    entry { status position order { status } }
  }
}`,
  },
  Events: {
    as: 'adminToken',
    variables: { after: null },
    query: `# What the other tabs did, oldest first. Give
# endCursor as "after" for what came since.
query Events($after: String) {
  events(first: 10, after: $after) {
    nodes { type createdAt userId subjectId }
    pageInfo { hasNextPage endCursor }
  }
}`,
  },
  Administer: {
    as: 'adminToken',
    variables: { key: 'first-delivery', ...sku },
    development: sampleSku,
    query: `# With an admin's token, this books a delivery
# of 25, once, and lists the newest orders.
mutation Administer($key: String!, $id: ID!) {
  adjustStock(
    idempotencyKey: $key
    skuId: $id
    delta: 25
  ) {
    outcome
    replayed
    sku {
      stock
      orders(first: 5) {
        nodes { userId status quantity }
      }
    }
  }
}`,
  },
  Trace: {
    as: 'adminToken',
    variables: { ...activity, absent: '00000000-0000-4000-8000-000000000404' },
    development: sampleActivity,
    headers: { 'Breakwater-Trace': '1' },
    query: `# The header Breakwater-Trace adds which layer
# answered each load, and how many statements
# ran. In production it is for admins only.
query Trace($id: ID!, $absent: ID!) {
  # From memory, by the second run.
  activity(id: $id) { title remaining }
  # The Bloom filter turns this id away.
  absent: activity(id: $absent) { title }
  # Never cached: a statement each time.
  viewer {
    orders(first: 1) { nodes { status } }
  }
}`,
  },
};

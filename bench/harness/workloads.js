import { auditLine, auditOrders, auditPlaces } from './audit.js';
import { addCodes } from './codes.js';
import {
  activityBody,
  codedOrderBody,
  CATALOG_BODY,
  confirmBody,
  joinBody,
  orderBody,
  pageBody,
  registerBody,
} from './documents.js';

const answer = (data) => JSON.stringify({ data });
const reads = (activities) => ({
  bodies: activities.map(({ id }) => activityBody(id)),
  answers: activities.map((activity) => answer({ activity })),
});

export const SIGN_UPS_PER_SECOND = 50;

/** load.lua takes any `remaining` for this 0. The driver of the sign-ups checks that the number is fresh. */
const page = (activity, id) =>
  answer({ activity: { ...activity, remaining: 0, viewerRegistration: id ? { id } : null } });

/** An answer that is fixed but for the part marked `HOLE`, which must match a Lua pattern. */
const HOLE = 1234567890;
function varying(data, pattern) {
  const [before, after] = answer(data).split(HOLE);
  return { before, pattern, after };
}

const UUID = '[%x-]+';
const DONE = { outcome: 'OK', replayed: false };
const HELD = varying({ placeOrder: { ...DONE, order: { id: `${HOLE}`, status: 'HELD' } } }, UUID);

/**
 * `load` describes the requests and their right answers to load.lua, `users` names the group that sends
 * them, `signUpsFor` the activity that others sign up for meanwhile, and `audit` counts what the rows lack of so many
 * right answers. The targets are Breakwater's: at least `ratio` times the fastest peer and `floorShare` of the floor,
 * in under `statements` a request.
 */
export const WORKLOADS = [
  {
    name: 'first-visit',
    label: 'First visit',
    target: { floorShare: 0.6 },
    users: 'newcomers',
    signUpsFor: 'changing',
    load: ({ changing }) => ({
      template: pageBody(changing.id),
      answers: [page(changing)],
      placesChange: true,
    }),
  },
  {
    name: 'reload',
    label: '20,000 users reloading',
    target: { floorShare: 0.6 },
    users: 'regulars',
    signUpsFor: 'reload',
    load({ reload, regulars }) {
      const ids = [...new Set(regulars)];
      const positions = new Map(ids.map((id, index) => [id, index + 1]));
      return {
        template: pageBody(reload.id),
        cycle: regulars.length,
        placesChange: true,
        answers: ids.map((id) => page(reload, id)),
        answerOf: regulars.map((id) => positions.get(id)),
      };
    },
  },
  {
    name: 'hot',
    label: 'Hot read',
    target: { ratio: 2.5, floorShare: 0.75, statements: 0.01 },
    load: ({ hot }) => reads([hot]),
  },
  {
    name: 'spread',
    label: '5,000 activities',
    target: { ratio: 2, statements: 0.01 },
    load: ({ spread }) => reads(spread),
  },
  {
    name: 'catalog',
    label: '20 products',
    target: { ratio: 3, statements: 0.01 },
    load: ({ products }) => ({
      bodies: [CATALOG_BODY],
      answers: [answer({ products: { nodes: products } })],
    }),
  },
  {
    name: 'changing',
    label: 'Hot read during sign-ups',
    target: { ratio: 3, statements: 0.1 },
    signUpsFor: 'changing',
    load: ({ changing }) => ({
      bodies: [activityBody(changing.id)],
      ...varying({ activity: { ...changing, remaining: HOLE } }, '%d+'),
    }),
  },
  {
    name: 'absent',
    label: 'Absent ids',
    target: { ratio: 4, statements: 0.05 },
    load: () => ({ template: activityBody('%s'), answers: [answer({ activity: null })] }),
  },
  {
    name: 'signup',
    label: 'Sign-ups',
    target: { floorShare: 0.55 },
    users: 'newcomers',
    audit: (database, { signup }, right) => auditPlaces(database, [signup.id], right),
    load: ({ signup }) => ({
      template: registerBody(signup.id, '%s'),
      ...varying({ register: { ...DONE, registration: { id: `${HOLE}` } } }, UUID),
    }),
  },
  {
    name: 'full',
    label: 'Sign-ups once full',
    target: { floorShare: 0.7 },
    users: 'newcomers',
    load: ({ full }) => ({
      template: registerBody(full.id, '%s'),
      answers: [answer({ register: { outcome: 'SOLD_OUT', replayed: false, registration: null } })],
    }),
  },
  {
    name: 'orders',
    label: 'Orders over 2,000 SKUs',
    target: { ratio: 3, statements: 1 },
    users: 'newcomers',
    audit: (database, { shopSkuIds }, right) => auditOrders(database, shopSkuIds, right),
    load: ({ shopSkuIds }) => ({ template: orderBody('%s', '%s'), ids: shopSkuIds, ...HELD }),
  },
  {
    name: 'checkout',
    label: 'Order and confirm',
    target: { ratio: 3, statements: 1 },
    users: 'newcomers',
    audit: (database, { checkoutSkuId }, right) => auditOrders(database, [checkoutSkuId], right),
    load: ({ checkoutSkuId }) => ({
      template: orderBody(checkoutSkuId, '%s'),
      ...HELD,
      followUp: confirmBody('%s', '%s'),
      followUpAnswer: answer({ confirmOrder: { ...DONE, order: { id: '%s', status: 'CONFIRMED' } } }),
    }),
  },
];

/** A signed-in crowd at an opening. The project's headline comes from these. */
export const CROWD = ['first-visit', 'reload', 'signup', 'full'];

const ordersOn = (skus) => ({
  users: 'newcomers',
  audit: (database, fixtures, right) => auditOrders(database, fixtures[skus], right),
  load: (fixtures) => ({ template: orderBody('%s', '%s'), ids: fixtures[skus], ...HELD }),
});

/** For Breakwater alone. `rule` is the statement that turns a sale's rule on, and `prepare` comes before each run. */
export const RULE_WORKLOADS = [
  {
    name: 'waitlist',
    label: 'Joining a waitlist',
    rule: `insert into waitlist (sale_id, activity_id, mode) select id, id, 'IN_ORDER' from activity where title = 'line'`,
    users: 'newcomers',
    audit: (database, { line }, right) => auditLine(database, line.id, right),
    load: ({ line }) => ({
      template: joinBody(line.id, '%s'),
      ...varying({ joinWaitlist: { ...DONE, entry: { id: `${HOLE}` } } }, UUID),
    }),
  },
  { name: 'plain-orders', label: 'Orders over 8 SKUs', ...ordersOn('plainSkuIds') },
  {
    name: 'product-limit',
    label: "Orders under a product's limit",
    rule: `update product set per_user_limit = 2, limited_at = now() - interval '1 hour' where name = 'Limited 1'`,
    ...ordersOn('limitedSkuIds'),
  },
  {
    name: 'capacity',
    label: 'Orders under a shared capacity',
    rule: `update product set capacity = 1e8, limited_at = now() - interval '1 hour' where name = 'Shared 1'`,
    ...ordersOn('sharedSkuIds'),
  },
  { name: 'one-sku', label: 'Orders on one SKU', ...ordersOn('singleSkuIds') },
  {
    name: 'codes',
    label: 'Orders with a code each',
    rule: `update sku set requires_code = true from product where product.id = product_id and product.name = 'Invited 1'`,
    ...ordersOn('invitedSkuIds'),
    users: 'invited',
    prepare: (deployment, { invitedSkuIds }, seconds) => addCodes(deployment, invitedSkuIds[0], seconds),
    load: ({ invitedSkuIds }) => ({ template: codedOrderBody(invitedSkuIds[0], '%s', '%s'), ...HELD }),
  },
];

/** Each workload is to keep `least` of the speed of its `plain` case. */
export const PAIRS = [
  { name: 'changing', plain: 'hot', least: 0.75 },
  { name: 'waitlist', plain: 'signup', least: 0.5 },
  { name: 'product-limit', plain: 'plain-orders', least: 0.5 },
  { name: 'capacity', plain: 'plain-orders', least: 0.8 },
  { name: 'codes', plain: 'one-sku', least: 0.8 },
];

export const workloadNamed = (name) =>
  [...WORKLOADS, ...RULE_WORKLOADS].find((workload) => workload.name === name);

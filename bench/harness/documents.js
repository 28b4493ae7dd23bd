// The bodies of the requests that the benchmark sends.
const FIELDS = 'id title description opensAt remaining status';
const ORDER = 'outcome replayed order { id status }';

const about = (query) => (id) => JSON.stringify({ query, variables: { id } });
const keyed = (query) => (id, key) => JSON.stringify({ query, variables: { key, id } });

export const activityBody = about(`query Activity($id: ID!) { activity(id: $id) { ${FIELDS} } }`);
export const pageBody = about(
  `query Page($id: ID!) { activity(id: $id) { ${FIELDS} viewerRegistration { id } } }`,
);
export const CATALOG_BODY = JSON.stringify({
  query: 'query Catalog { products(first: 20) { nodes { id name skus { id name priceCents stock } } } }',
});

export const registerBody = keyed(`mutation Register($key: String!, $id: ID!) {
  register(idempotencyKey: $key, activityId: $id) { outcome replayed registration { id } }
}`);
export const joinBody = keyed(`mutation Join($key: String!, $id: ID!) {
  joinWaitlist(idempotencyKey: $key, id: $id) { outcome replayed entry { id } }
}`);
export const orderBody = keyed(
  `mutation Order($key: String!, $id: ID!) { placeOrder(idempotencyKey: $key, skuId: $id) { ${ORDER} } }`,
);
export const codedOrderBody = (id, key, code) =>
  JSON.stringify({
    query: `mutation Order($key: String!, $id: ID!, $code: String) { placeOrder(idempotencyKey: $key, skuId: $id, code: $code) { ${ORDER} } }`,
    variables: { key, id, code },
  });
export const setCodesBody = (id, key, codes) =>
  JSON.stringify({
    query:
      'mutation Codes($key: String!, $id: ID!, $codes: [String!]!) { setCodes(idempotencyKey: $key, id: $id, codes: $codes) { outcome replayed } }',
    variables: { key, id, codes },
  });
export const confirmBody = keyed(
  `mutation Confirm($key: String!, $id: ID!) { confirmOrder(idempotencyKey: $key, id: $id) { ${ORDER} } }`,
);

export const watchBody = about(
  'subscription Watch($id: ID!) { activityChanged(id: $id) { id remaining status } }',
);
export const watchPageBody = about(
  'subscription WatchPage($id: ID!) { activityChanged(id: $id) { id remaining status viewerRegistration { id } } }',
);
export const WATCH_OWN_BODY = JSON.stringify({
  query: 'subscription Own { viewerChanged { userId registrations(first: 5) { nodes { id } } } }',
});

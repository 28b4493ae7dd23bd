const write = (field: string, selection: string): string =>
  `mutation ($key: String!, $id: ID!) { ${field} { outcome replayed ${selection} } }`;

/** What crowds send. */
export const RUSH_MUTATIONS: readonly string[] = [
  write('register(idempotencyKey: $key, activityId: $id)', 'registration { id } activity { remaining }'),
  write('placeOrder(idempotencyKey: $key, skuId: $id)', 'order { id status } sku { stock }'),
  write('confirmOrder(idempotencyKey: $key, id: $id)', 'order { id status }'),
];

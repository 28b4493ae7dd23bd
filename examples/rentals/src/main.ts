import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { badInput, useBreakwater } from 'breakwater';
import { createYoga } from 'graphql-yoga';
import { authorize } from './builder.js';
import { openDatabase } from './database.js';
import { loaders } from './loaders.js';
import { schema } from './schema.js';
import { tenancies } from './tenancy.js';

const { DATABASE_URL, REDIS_URL, REDIS_PREFIX, TENANCY = 'filter', PORT = '4002' } = process.env;
if (!DATABASE_URL)
  throw new Error('Set DATABASE_URL, as in postgres://user:password@localhost:5432/rentals.');
const tenancy = tenancies.get(TENANCY.trim().toLowerCase());
if (!tenancy) throw new Error(`TENANCY must be filter or rls, got ${TENANCY}.`);

// These two believe whoever asks. A real host takes the shop, the user and the roles from a token.
function shopOf({ headers }: Request): string {
  const shop = headers.get('x-shop')?.toLowerCase();
  if (shop === 'hills' || shop === 'coast') return shop;
  throw badInput('Send the header x-shop, with hills or coast.');
}

function userOf({ headers }: Request) {
  const id = headers.get('x-user');
  return id ? { id, roles: headers.get('x-roles')?.toLowerCase().split(/[ ,]+/) } : null;
}

const orm = await openDatabase(DATABASE_URL, tenancy);
const breakwater = useBreakwater({
  orm,
  redis: REDIS_URL,
  redisPrefix: REDIS_PREFIX,
  loaders,
  user: ({ request }) => userOf(request),
  authorize,
  partition: ({ request }) => shopOf(request),
  prepare: tenancy.prepare,
});
const yoga = createYoga({
  schema,
  context: ({ request }) => ({ shop: shopOf(request) }),
  plugins: [breakwater],
  // Yoga 6 would otherwise log every request.
  logging: 'warn',
});
await breakwater.start();

const server = createServer(yoga).listen(Number(PORT), '127.0.0.1', () => {
  console.log(`Listening at http://127.0.0.1:${(server.address() as AddressInfo).port}/graphql`);
});

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, async () => {
    server.close().closeAllConnections();
    await breakwater.stop();
    await orm.close();
  });
}

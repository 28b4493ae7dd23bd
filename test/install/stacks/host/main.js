// One host, on the database client and the GraphQL server that its arguments name.
import { loadersOf, schemaOf } from './schema.js';

const [client, server] = process.argv.slice(2);
const { database, store } = await import(`./clients/${client}.js`);
const { serve } = await import(`./servers/${server}.js`);

const port = await serve(schemaOf(store), {
  ...database,
  loaders: loadersOf(store),
  redis: process.env.REDIS_URL,
  redisPrefix: process.env.REDIS_PREFIX,
  finishedResponses: process.env.FINISHED_RESPONSES === 'true',
  prepare: (em, tenant) => tenant && store.setTenant(tenant, em),
  isRefusal: ({ outcome }) => outcome === 'REFUSED',
  // The tests count loads.
  auditRate: 0,
});
console.log(`Listening at http://127.0.0.1:${port}/graphql`);

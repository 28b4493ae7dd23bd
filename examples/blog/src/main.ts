import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Migrator } from '@mikro-orm/migrations';
import { MikroORM } from '@mikro-orm/postgresql';
import { breakwaterTables, useBreakwater } from 'breakwater';
import { createYoga } from 'graphql-yoga';
import { Comment, Post } from './entities.js';
import { loaders } from './loaders.js';
import { CreateBlog } from './migration.js';
import { schema } from './schema.js';

const { DATABASE_URL, REDIS_URL, PORT = '4001' } = process.env;
if (!DATABASE_URL) throw new Error('Set DATABASE_URL, as in postgres://user:password@localhost:5432/blog.');

const orm = await MikroORM.init({
  clientUrl: DATABASE_URL,
  entities: [Post, Comment],
  driverOptions: {
    connection: { statement_timeout: 5000, lock_timeout: 4000, idle_in_transaction_session_timeout: 3000 },
  },
  schemaGenerator: { skipTables: [...breakwaterTables] },
  extensions: [Migrator],
  migrations: { migrationsList: [CreateBlog], snapshot: false, disableForeignKeys: false },
});
await orm.migrator.up();

const breakwater = useBreakwater({
  orm,
  redis: REDIS_URL,
  loaders,
  // Believes whoever asks. A real host checks a token or a cookie here.
  user: ({ request }) => request.headers.get('x-user'),
});
const yoga = createYoga({ schema, plugins: [breakwater] });
await breakwater.start();

const server = createServer(yoga).listen(Number(PORT), '127.0.0.1', () => {
  console.log(`The blog is at http://127.0.0.1:${(server.address() as AddressInfo).port}/graphql`);
});

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, async () => {
    server.close().closeAllConnections();
    await breakwater.stop();
    await orm.close();
  });
}

/** The promises and the Apollo example, from the tarball, on graphql 16. stacks-lts.test.ts has the other stacks. */
import { EXAMPLE_PACKAGES, testApolloExample } from './stacks/apollo-example.js';
import { sharedInstall } from './stacks/install.js';
import { testPromises } from './stacks/promises.js';
import { testApollo, testYogaOverSockets } from './stacks/servers.js';

const installed = sharedInstall([
  ...EXAMPLE_PACKAGES,
  '@mikro-orm/core@6.6.17',
  '@mikro-orm/postgresql@6.6.17',
  'graphql-yoga@5.24.1',
  'graphql-ws@6.5.0',
  'ws@8.23.4',
]);

testPromises('MikroORM 6 under Yoga 5', { client: 'mikro-orm', server: 'yoga' }, installed);
testPromises(
  'Drizzle under Apollo Server',
  { client: 'drizzle', server: 'apollo', finishedResponses: true },
  installed,
);
testPromises('pg under graphql-ws', { client: 'pg', server: 'graphql-ws' }, installed);
testApolloExample(installed);
testApollo(installed);
testYogaOverSockets(installed);

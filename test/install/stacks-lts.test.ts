/** The promises, from the tarball, on graphql 17 and whatever else does not run on Node 20. */
import { suite } from '../support/index.js';
import { Skip } from '../support/skip.js';
import { sharedInstall } from './stacks/install.js';
import { testPromises } from './stacks/promises.js';
import { testMercurius } from './stacks/servers.js';
import { testPrisma } from './stacks/prisma.js';
import { ORM_7, run } from './tools.js';

/** Generating needs no engine, but Prisma downloads one unless it is shown a program. */
const generatePrismaClient = (folder: string) =>
  run(
    folder,
    'env',
    `PRISMA_SCHEMA_ENGINE_BINARY=${process.execPath}`,
    'CHECKPOINT_DISABLE=1',
    'node_modules/.bin/prisma',
    'generate',
    '--schema=host/clients/schema.prisma',
  );

const installed = sharedInstall(
  [
    ...ORM_7,
    '@graphql-tools/schema@10.1.1',
    '@prisma/adapter-pg@7.10.1',
    '@prisma/client@7.10.1',
    'fastify@5.12.10',
    'graphql@17.1.0',
    'graphql-ws@6.5.0',
    'graphql-yoga@6.2.0',
    'kysely@0.29.10',
    'mercurius@16.14.2',
    'pg@8.20.0',
    'prisma@7.10.1',
    'ws@8.23.4',
  ],
  generatePrismaClient,
);

// Prisma's client is TypeScript, which Node runs by itself from 22.18 on.
if (process.features.typescript) {
  testPromises(
    'Prisma under Yoga 6',
    { client: 'prisma', server: 'yoga', finishedResponses: true },
    installed,
  );
  testPromises('MikroORM 7 under Mercurius', { client: 'mikro-orm', server: 'mercurius' }, installed);
  testPromises('Kysely under graphql-ws', { client: 'kysely', server: 'graphql-ws' }, installed);
  testPrisma(installed);
  testMercurius(installed);
} else {
  const test = suite('the newest stacks');
  test('keep the promises', () => {
    throw new Skip(`they need Node 22.18, and this is ${process.versions.node}`);
  });
  test.run();
}

/** Hosts that esbuild has made into one file, run where there is no node_modules. */
import { join } from 'node:path';
import { build } from 'esbuild';
import * as assert from 'uvu/assert';
import { shopDatabase } from '../core/hosts/host.js';
import { ROOT, spawnNode, suite, tempFolder } from '../support/index.js';

const test = suite('a bundled host');

/** `connect` makes `database`, which are the options, and `query`. */
const hostWith = (connect: string) => `
  import { buildSchema, graphql } from 'graphql';
  import { createPool, defineLoader, directiveTypeDefs, postgresOptions, useBreakwater } from 'breakwater';
  const url = process.env.DATABASE_URL;
  async function main() {
    ${connect}
    let loads = 0;
    const bike = defineLoader({
      name: 'bike',
      reads: { table: 'bike', by: 'id', key: 'integer' },
      load: async ([id], em) => (loads++, new Map([[id, (await query('select name from bike where id = 1', em))[0]]])),
    });
    const logger = { info() {}, warn() {}, error: console.error };
    const breakwater = useBreakwater({ ...database, loaders: { bike }, user: () => null, logger });
    await breakwater.start();
    const own = buildSchema(directiveTypeDefs + 'type Bike { name: String } type Query { bike: Bike @cache(ttlSeconds: 60) }');
    own.getQueryType().getFields().bike.resolve = (_root, _args, { loaders }) => loaders.bike.load(1);
    const schema = breakwater.wrapSchema(own);
    const ask = () => graphql({ schema, source: '{ bike { name } }' });
    console.log(JSON.stringify({ answers: [await ask(), await ask()], loads }));
    process.exit();
  }
  main();`;

/** Gives the files that went into the bundle. */
async function bundleAndRun(contents: string, external: string[] = []): Promise<string[]> {
  const cwd = tempFolder('bundled');
  const { metafile, warnings } = await build({
    stdin: { contents, resolveDir: ROOT },
    outfile: join(cwd, 'host.cjs'),
    bundle: true,
    platform: 'node',
    external,
    metafile: true,
    logLevel: 'silent',
  });
  assert.equal(warnings, []);
  const child = spawnNode(['host.cjs'], { cwd, env: { DATABASE_URL: (await shopDatabase()).url } });
  const red = { data: { bike: { name: 'Red' } } };
  assert.equal(JSON.parse(await child.line(/"answers"/)), { answers: [red, red], loads: 1 });
  return Object.keys(metafile.inputs);
}

test('with a pool and wrapSchema it needs no externals, and holds neither MikroORM nor Yoga', async () => {
  const files = await bundleAndRun(
    hostWith(`const database = { pool: createPool({ connectionString: url }) };
      const query = async (text) => (await database.pool.query(text)).rows;`),
  );
  assert.ok(files.some((file) => file.includes('dist/core/')));
  assert.equal(
    files.filter((file) => /node_modules\/@?(mikro-orm|knex|graphql-yoga|envelop)\//.test(file)),
    [],
  );
});

test('with MikroORM and postgresOptions it needs only the externals that knex does', async () => {
  await bundleAndRun(
    `import { MikroORM } from '@mikro-orm/postgresql';
    ${hostWith(`const discovery = { disableDynamicFileAccess: true, warnWhenNoEntities: false };
      const database = { orm: await MikroORM.init({ ...postgresOptions(url), entities: [], discovery }) };
      const query = (text, em) => em.execute(text);`)}`,
    'better-sqlite3 libsql mariadb mysql mysql2 oracledb pg-query-stream sqlite3 tedious'.split(' '),
  );
});

test.run();

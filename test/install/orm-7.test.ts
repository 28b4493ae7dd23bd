/** The suites of test/core/orm, and the rental shop, on MikroORM 7. */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as assert from 'uvu/assert';
import * as library from '../../src/adapters/index.js';
import { testDriver } from '../core/orm/driver-suite.js';
import { testEntityLoaders } from '../core/orm/entity-suite.js';
import { createDatabase, JWT_SECRET, spawnNode, suite } from '../support/index.js';
import { Skip } from '../support/skip.js';
import { BIN, packTarball, tryExamples } from './examples.js';
import { installInEmptyFolder, ORM_7, RUNS_ORM_7 } from './tools.js';

const ORM = '@mikro-orm/postgresql';
let folder: string | undefined;

/** The first suite's folder is gone when the second begins, but its modules are loaded. */
async function loadOrm() {
  folder ??= await installInEmptyFolder(...ORM_7);
  return import(pathToFileURL(join(folder, 'node_modules', ORM, 'index.js')).href);
}

if (RUNS_ORM_7) {
  testDriver(7, async () => ({ mikro: await loadOrm(), library }));
  testEntityLoaders(7, loadOrm);
}

const test = suite('MikroORM 7');

test('the rental shop runs on it from the tarball, and the server says that it needs 6', async () => {
  if (!RUNS_ORM_7) throw new Skip(`it needs Node 22.17, and this is ${process.versions.node}`);
  const host = await installInEmptyFolder(...ORM_7, await packTarball());
  await tryExamples(host, ['rentals']);

  const server = spawnNode([BIN, 'serve'], {
    cwd: host,
    env: { PORT: '0', DATABASE_URL: (await createDatabase()).url, JWT_SECRET },
  });
  assert.is((await server.exited()).code, 1);
  assert.match(server.logs.join('\n'), 'needs MikroORM 6');
});

test.run();

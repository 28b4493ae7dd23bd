/** The examples and the package's entry points, with this checkout linked in place of an install. */
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import * as assert from 'uvu/assert';
import { freePort } from '../../src/cli/services/ports.js';
import { createTestKit } from '../../src/testing/index.js';
import { createDatabase, eventually, ROOT, spawnNode, suite, tempFolder } from '../support/index.js';
import { copyExamples, EXAMPLES, tryUnitTests } from './examples.js';
import { tryRentals } from './rentals.js';

const test = suite('the examples');
const TSX = ['--import', import.meta.resolve('tsx')];
const NAMES = [...Object.keys(EXAMPLES), 'rentals'];
let folder: string;

test.before(() => {
  folder = tempFolder('examples');
  copyExamples(folder, NAMES);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  // Each gets only what it declares. The folder above them gets only the package.
  link(folder, 'breakwater');
  for (const example of NAMES) {
    const { dependencies } = JSON.parse(readFileSync(join(folder, example, 'package.json'), 'utf8'));
    for (const name of Object.keys(dependencies)) link(join(folder, example), name);
  }
});

function link(host: string, name: string): void {
  const path = join(host, 'node_modules', name);
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(name === 'breakwater' ? ROOT : join(ROOT, 'node_modules', name), path);
}

for (const [name, tryExample] of Object.entries(EXAMPLES)) {
  test(`${name} runs, and leaves nothing running when it stops`, () =>
    tryExample([...TSX, join(folder, name, 'src/main.ts')]));
}

for (const tenancy of ['filter', 'rls'] as const) {
  test(`rentals keeps its tenants apart by ${tenancy}`, () =>
    tryRentals([...TSX, join(folder, 'rentals/src/main.ts')], tenancy));
}

test("the README's server caches its field, and follows plain SQL", async () => {
  const db = await createDatabase({ empty: true });
  await db.query(
    `create table film (id bigserial primary key, title text); insert into film (title) values ('M')`,
  );
  const host = join(folder, 'quickstart');
  cpSync(join(ROOT, 'examples/quickstart'), host, { recursive: true });
  link(host, 'graphql-yoga');
  const port = await freePort();
  spawnNode(['server.mjs'], { cwd: host, env: { DATABASE_URL: db.url, PORT: String(port) } });
  const title = async () => {
    const response = await fetch(`http://127.0.0.1:${port}/graphql?query={film(id:1){title}}`);
    return (await response.json()).data.film.title;
  };
  await eventually(async () => (await title().catch(() => undefined)) === 'M');

  // A load would wait for this lock.
  const other = await db.connect();
  await other.query('begin; lock table film');
  assert.is(await title(), 'M');
  await other.query(`update film set title = 'Metropolis'; commit`);
  await eventually(async () => (await title()) === 'Metropolis');
});

test('they pass their own unit tests', () => tryUnitTests(NAMES, TSX, (path) => join(folder, `${path}.ts`)));

test('importing the package starts nothing, and loads none of the server', async () => {
  writeFileSync(
    join(folder, 'hooks.js'),
    `import { appendFileSync } from 'node:fs';
    export const load = (url, context, next) => (appendFileSync('loaded', url + '\\n'), next(url, context));`,
  );
  writeFileSync(
    join(folder, 'import.js'),
    `import { createHook } from 'node:async_hooks';
    import { register } from 'node:module';
    register('./hooks.js', import.meta.url);
    const started = [];
    createHook({ init: (_id, type) => /Timeout|TCP|UDP|PROCESS|SIGNAL|GETADDR/.test(type) && started.push(type) }).enable();
    await import('breakwater');
    await import('breakwater/testing');
    console.log(JSON.stringify(started));`,
  );
  const child = spawnNode(['--no-deprecation', 'import.js'], { cwd: folder });
  assert.is((await child.exited()).code, 0);
  assert.equal(child.logs, ['[]']);

  const loaded = readFileSync(join(folder, 'loaded'), 'utf8').split('\n');
  assert.ok(loaded.some((url) => url.includes('/dist/core/')));
  const server =
    /\/dist\/(server|sales|cli)\/|\/node_modules\/(pino|prom-client|jose|commander|@graphql-yoga\/render-graphiql)\//;
  assert.equal(
    loaded.filter((url) => server.test(url)),
    [],
  );
});

test('a schema from a second copy of graphql stops the start', () => {
  const copy = join(folder, 'second-graphql');
  cpSync(join(ROOT, 'node_modules', 'graphql'), copy, {
    recursive: true,
    filter: (path) => !/\.(mjs|ts)$/.test(path),
  });
  const schema = createRequire(import.meta.url)(copy).buildSchema('type Query { a: Int }');
  assert.throws(() => createTestKit({ schema }), /another copy of graphql/);
});

test.run();

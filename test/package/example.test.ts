/** The example and the package's entry points, with this checkout linked in place of an install. */
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { createClient } from 'graphql-sse';
import * as assert from 'uvu/assert';
import { createTestKit } from '../../src/testing/index.js';
import {
  createDatabase,
  onCleanup,
  ROOT,
  sharedRedis,
  spawnNode,
  suite,
  tempFolder,
} from '../support/index.js';
import { copyBlog, startBlog, tryBlog } from './blog.js';

const test = suite('the example');
const TSX = ['--import', import.meta.resolve('tsx')];
let folder: string;

test.before(() => {
  folder = tempFolder('blog');
  copyBlog(folder);
  for (const name of Object.keys(
    JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).dependencies,
  )) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(name === 'breakwater' ? ROOT : join(ROOT, 'node_modules', name), link);
  }
});

test('runs with Redis and without, and leaves nothing running when it stops', async () => {
  const database = await createDatabase({ empty: true });
  const start = (env) => startBlog(folder, [...TSX, 'src/main.ts'], { DATABASE_URL: database.url, ...env });
  const withRedis = await start({ REDIS_URL: sharedRedis().url });
  const without = await start({});
  await tryBlog(database, withRedis, without);

  const sse = createClient({ url: withRedis.url, retryAttempts: 0 });
  onCleanup(() => sse.dispose());
  const events = sse.iterate({ query: 'subscription { postChanged(id: 1) { comments { text } } }' });
  assert.equal((await events.next()).value.data.postChanged.comments, [{ text: 'First?' }]);
  await database.query('delete from comment');
  assert.equal((await events.next()).value.data.postChanged.comments, []);
  await events.return!();

  for (const blog of [withRedis, without]) assert.equal(await blog.stop(), { code: 0, signal: null });
});

test('passes its own unit tests', async () => {
  const child = spawnNode([...TSX, '--test-reporter=tap', 'src/schema.test.ts'], { cwd: folder });
  assert.is((await child.exited()).code, 0);
  assert.ok(child.logs.includes('# pass 3'));
});

test('importing the package starts nothing, and loads none of the service', async () => {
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
  const child = spawnNode(['import.js'], { cwd: folder });
  assert.is((await child.exited()).code, 0);
  assert.equal(child.logs, ['[]']);

  const loaded = readFileSync(join(folder, 'loaded'), 'utf8').split('\n');
  assert.ok(loaded.some((url) => url.includes('/dist/core/')));
  const service =
    /\/dist\/(app|cli)\/|\/node_modules\/(pino|prom-client|jose|commander|@graphql-yoga\/render-graphiql)\//;
  assert.equal(
    loaded.filter((url) => service.test(url)),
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

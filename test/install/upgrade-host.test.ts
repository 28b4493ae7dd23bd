/** Each release's example, which stands for a host that was written against it, on this version after the changelog's steps. */
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as assert from 'uvu/assert';
import { builtRelease, RELEASES } from '../../scripts/last-release.js';
import { upgradeSql } from '../../src/core/index.js';
import {
  createDatabase,
  eventually,
  httpClient,
  JWT_SECRET,
  ROOT,
  spawnNode,
  suite,
  tempFolder,
  tokenFor,
} from '../support/index.js';
import { run } from './tools.js';

const test = suite("an earlier release's host");
const TSX = ['--import', import.meta.resolve('tsx')];
const PACKAGES = ['@mikro-orm', '@types', 'graphql', 'graphql-yoga'];
const PUBLISH = `mutation ($key: String!) {
  publish(idempotencyKey: $key, slug: $key, title: "Hello") { replayed post { slug } }
}`;

async function hostOn(release: string, version: string): Promise<string> {
  const folder = tempFolder('host');
  cpSync(join(await builtRelease(version), 'examples/blog'), folder, { recursive: true });
  if (release === ROOT && version === '0.1.0') {
    const migration = join(folder, 'src/migration.ts');
    writeFileSync(migration, readFileSync(migration, 'utf8').replaceAll('installSql', 'upgradeSql'));
  }
  for (const name of ['breakwater', ...PACKAGES]) {
    const path = join(folder, 'node_modules', name);
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(name === 'breakwater' ? release : join(release, 'node_modules', name), path);
  }
  return folder;
}

async function start(cwd: string, DATABASE_URL: string) {
  const child = spawnNode([...TSX, 'src/main.ts'], { cwd, env: { PORT: '0', DATABASE_URL, JWT_SECRET } });
  const { gql } = httpClient(
    new URL((await child.line(/^(The blog is|Listening) at/)).split(' ').at(-1)!).origin,
  );
  // The first example believes a header, and the second is a server that checks tokens.
  const ada = { headers: { 'x-user': 'ada' }, token: await tokenFor('ada') };
  const publish = async (key: string) => (await gql(PUBLISH, { key }, ada)).data.publish;
  return { ...child, gql, publish };
}

for (const version of RELEASES) {
  test(`${version}: it compiles, and passes its own unit tests`, async () => {
    const folder = await hostOn(ROOT, version);
    assert.is(await run(folder, join(ROOT, 'node_modules/.bin/tsc'), '--noEmit'), '');
    const file = readdirSync(join(folder, 'src')).find((name) => name.endsWith('.test.ts'));
    const tests = spawnNode([...TSX, `src/${file}`], { cwd: folder });
    assert.is((await tests.exited()).code, 0, tests.logs.join('\n'));
  });

  test(`${version}: on the database that it made then, it replays its keys, writes, and stays fresh`, async () => {
    const db = await createDatabase({ empty: true });
    const before = await start(await hostOn(await builtRelease(version), version), db.url);
    assert.equal(await before.publish('old'), { replayed: false, post: { slug: 'old' } });
    await before.stop();
    // The upgrade step of a host of the library. The second example is a server, which takes it by itself.
    if (version === '0.1.0') for (const statement of upgradeSql()) await db.query(statement);

    const after = await start(await hostOn(ROOT, version), db.url);
    assert.equal(await after.publish('old'), { replayed: true, post: { slug: 'old' } });
    assert.equal(await after.publish('new'), { replayed: false, post: { slug: 'new' } });
    const titles = async () => (await after.gql('{ posts { title } }')).data.posts.map(({ title }) => title);
    assert.equal(await titles(), ['Hello', 'Hello']);
    await db.query(`update post set title = 'Edited'`);
    await eventually(async () => assert.equal(await titles(), ['Edited', 'Edited']));
    assert.equal(await after.stop(), { code: 0, signal: null });
  });
}

test.run();

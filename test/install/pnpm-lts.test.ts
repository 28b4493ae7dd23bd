/** pnpm gives a peer the highest version that it allows, so alone the server runs on graphql 17 and Yoga 6. */
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { createDatabase, REAL_BIN, ROOT, suite, tempFolder, tokenFor } from '../support/index.js';
import { Skip } from '../support/skip.js';
import { packTarball } from './examples.js';
import { installInEmptyFolder, run, RUNS_ORM_7, serve, tryServe } from './tools.js';

const test = suite('installing with pnpm');
const PNPM = 'pnpm@10.34.10';
/** What pnpm puts in .bin is a shell script. */
const BIN = 'node_modules/breakwater/bin/breakwater.js';

let pnpm: string, tarball: string;

test.before(async () => {
  tarball = await packTarball();
  pnpm = join(await installInEmptyFolder(PNPM), 'node_modules/.bin/pnpm');
});

async function install(...packages: string[]) {
  const host = tempFolder('pnpm-host');
  writeFileSync(join(host, 'package.json'), '{ "type": "module" }');
  await run(host, pnpm, 'add', ...packages, tarball);
  const copies = readdirSync(join(host, 'node_modules/.pnpm')).flatMap(
    (folder) => /^graphql(-yoga)?@[\d.]+/.exec(folder)?.[0] ?? [],
  );
  return { host, copies: copies.sort() };
}

test("it shares the host's graphql and Yoga", async () => {
  const own = ['graphql-yoga@5.16.0', 'graphql@16.9.0'];
  const { host, copies } = await install(...own);
  assert.equal(copies, own);
  await tryServe(host, BIN);
});

// The input's `description` has a default, which a stored key's fingerprint leaves out.
const CREATE = `mutation ($capacity: Int!, $opensAt: DateTime) {
  createActivity(idempotencyKey: "a", input: { title: "Kept", capacity: $capacity, opensAt: $opensAt }) {
    outcome activity { id remaining }
  }
}`;
const LIST = `query ($brief: Boolean!) { activities { nodes { title remaining @skip(if: $brief) } } }`;

test('alone it serves on graphql 17, and replays a key that was stored on 16', async () => {
  if (!RUNS_ORM_7) throw new Skip(`graphql 17 needs Node 22, and this is ${process.versions.node}`);
  const { host, copies } = await install();
  assert.match(copies.join(), /^graphql-yoga@6[\d.]+,graphql@17[\d.]+$/);

  const { url } = await createDatabase({ empty: true });
  const token = await tokenFor('ada', ['admin']);
  const create = ({ gql }) => gql(CREATE, { capacity: 2, opensAt: '2020-01-01T00:00:00Z' }, { token });
  const on16 = await serve(ROOT, REAL_BIN, url);
  const created = await create(on16);
  assert.is(created.data.createActivity.outcome, 'OK');
  await on16.child.stop();

  const on17 = await serve(host, BIN, url);
  assert.equal((await create(on17)).data, created.data);
  const nodes = async (brief) => (await on17.gql(LIST, { brief })).data.activities.nodes;
  assert.equal(await nodes(true), [{ title: 'Kept' }]);
  assert.equal(await nodes(false), [{ title: 'Kept', remaining: 2 }]);
  assert.match((await on17.gql(LIST, { brief: 'no' })).errors[0].message, '"$brief"');

  const { id } = created.data.createActivity.activity;
  const stream = await fetch(new URL('/graphql', on17.url), {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'text/event-stream' },
    body: JSON.stringify({ query: `subscription { activityChanged(id: "${id}") { title } }` }),
    signal: AbortSignal.timeout(30_000),
  });
  let events = '';
  for await (const text of stream.body!.pipeThrough(new TextDecoderStream()))
    if (/data: .*\n/.test((events += text))) break;
  assert.match(events, '{"activityChanged":{"title":"Kept"}}');
  assert.is((await on17.child.stop()).code, 0);
});

test('with npm, alone, it serves on this Node too', async () => {
  await tryServe(await installInEmptyFolder(tarball), BIN);
});

test.run();

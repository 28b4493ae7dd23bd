/** Real installs, from the npm registry. */
import { execFile } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import * as assert from 'uvu/assert';
import { cleanEnvironment, shared } from '../support/environment.js';
import {
  createDatabase,
  httpClient,
  JWT_SECRET,
  ROOT,
  spawnNode,
  tempFolder,
  tokenFor,
} from '../support/index.js';

export const ORM_7 = ['@mikro-orm/core@7.2.5', '@mikro-orm/postgresql@7.2.5'];

const [major, minor] = process.versions.node.split('.').map(Number);
/** Not for `skip`, which fails under CI: there these tests run a second time, on a newer Node. */
export const RUNS_ORM_7 = major! > 22 || (major === 22 && minor! >= 17);

/** Gives stdout, or throws with all the output. */
export async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  // `npm run` hands its own settings down, and they would point a nested npm at this checkout.
  const inherited = Object.entries(cleanEnvironment()).filter(
    ([name]) => !/^npm_(package_|lifecycle_|command|config_local_prefix)/.test(name),
  );
  const quiet = { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_prefer_offline: 'true' };
  const env = { ...Object.fromEntries(inherited), ...quiet };
  try {
    return (await promisify(execFile)(command, args, { cwd, env, timeout: 900_000, maxBuffer: 2 ** 26 }))
      .stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

/** A repository whose one commit is this checkout as it is now, uncommitted changes included. */
export async function commitCheckout(): Promise<string> {
  const folder = tempFolder('source');
  const filter = (path: string) =>
    !/(^|\/)(\.git|\.breakwater|node_modules|dist)$/.test(relative(ROOT, path));
  cpSync(ROOT, folder, { recursive: true, filter });
  await run(folder, 'git', 'init');
  await run(folder, 'git', 'add', '.');
  await run(
    folder,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '-m',
    'Test',
  );
  return folder;
}

export async function installInEmptyFolder(...packages: string[]): Promise<string> {
  const folder = tempFolder('host');
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  await run(folder, 'npm', 'install', '--save-exact', ...packages);
  return folder;
}

const CREATE = `mutation {
  createActivity(idempotencyKey: "a", input: { title: "Installed", capacity: 2 }) { outcome activity { remaining } }
}`;

export async function serve(cwd: string, bin: string, DATABASE_URL: string, env = {}) {
  const child = spawnNode([bin, 'serve'], { cwd, env: { PORT: '0', DATABASE_URL, JWT_SECRET, ...env } });
  const { url } = JSON.parse(await child.line(/"msg":"listening"/));
  return { child, url, ...httpClient(url) };
}

export async function tryServe(cwd: string, bin: string, env = {}): Promise<void> {
  const { child, gql } = await serve(cwd, bin, (await createDatabase({ empty: true })).url, env);
  assert.equal(await gql(CREATE, {}, { token: await tokenFor('ada', ['admin']) }), {
    data: { createActivity: { outcome: 'OK', activity: { remaining: 2 } } },
  });
  assert.is((await child.stop()).code, 0);
}

export async function tryDev(cwd: string, bin: string): Promise<void> {
  const PATH = [dirname(shared().redisProgram), shared().postgresBin, process.env.PATH].join(delimiter);
  const child = spawnNode([bin, 'dev'], { cwd, env: { PORT: '0', PATH } });
  const { gql, request } = httpClient(/http:\S+/.exec(await child.line(/GraphiQL +http:/))![0]);
  const { data } = await gql('{ activities(first: 1) { nodes { id } } }');
  assert.is(data.activities.nodes.length, 1);

  // Every page that it prints, and the files that those name, must have been packed.
  await child.line(/Admin token/);
  for (const page of child.logs.join('\n').match(/http:\/\/127\.0\.0\.1\S+/g)!) {
    const { status, text } = await request(page, { headers: { accept: 'text/html' } });
    assert.is(status, 200, page);
    for (const [, path] of text.matchAll(/<(?:script|link)\b[^<>]*\b(?:src|href)="([\w./-]+)"/g)) {
      assert.is((await request(new URL(path, page).href)).status, 200, path);
    }
  }
  assert.match((await request('/assets/vendor/graphiql.js')).text, 'YogaGraphiQL');
  assert.is((await child.stop('SIGINT')).code, 0);
}

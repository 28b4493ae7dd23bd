import { chmodSync, existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as assert from 'uvu/assert';
import { isRoot } from '../../src/cli/services/account.js';
import { developmentSecret, postgresHome, startPrivateServices } from '../../src/cli/services/index.js';
import { isRunning, readRecord } from '../../src/cli/services/process-record.js';
import { shared } from '../support/environment.js';
import { eventually, onCleanup, redisClient, spawnNode, suite, tempFolder } from '../support/index.js';
import { childrenOf, signal } from '../support/processes.js';
import { queryOnce } from '../support/sql.js';

const test = suite('private services');

// The runner has found or installed the programs already, so no test here installs them again.
test.before(() => {
  process.env.PATH = [dirname(shared().redisProgram), shared().postgresBin, process.env.PATH].join(':');
});

const newRoot = () => tempFolder('a project');
const recordOf = (root, service) => readRecord(join(root, '.breakwater', service, 'process.json'));
const servers = (root) => [recordOf(root, 'postgres'), recordOf(root, 'redis')];
const failure = (promise) =>
  promise.then(
    () => assert.unreachable('It succeeded.'),
    (error) => error.message,
  );

async function start(root, options = {}) {
  const said = [];
  const services = await startPrivateServices({
    root,
    postgres: true,
    redis: true,
    say: (line) => said.push(line),
    ...options,
  });
  onCleanup(services.stop);
  return { ...services, said };
}

async function startElsewhere(root) {
  const program = `
    import { startPrivateServices } from './dist/cli/services/index.js';
    const services = await startPrivateServices({ root: process.argv[1], postgres: true, redis: true, say() {} });
    console.log(services.databaseUrl);`;
  const child = spawnNode(['--input-type=module', '--eval', program, root]);
  return { ...child, databaseUrl: await child.line(/^postgres:/) };
}

test('serves on loopback behind passwords, stops, and reuses its data', async () => {
  const root = newRoot();
  const first = await start(root);
  const [settings] = await queryOnce(
    first.databaseUrl,
    `select current_setting('listen_addresses') as host, current_setting('server_encoding') as encoding`,
  );
  assert.equal(settings, { host: '127.0.0.1', encoding: 'UTF8' });
  assert.equal(await redisClient(first.redisUrl).config('GET', 'bind'), ['bind', '127.0.0.1']);

  const mistyped = (url) => Object.assign(new URL(url), { password: 'wrong' }).href;
  assert.match(
    await failure(queryOnce(mistyped(first.databaseUrl), 'select')),
    'password authentication failed',
  );
  assert.match(await failure(redisClient(mistyped(first.redisUrl)).ping()), /WRONGPASS|NOAUTH/);

  assert.is(developmentSecret(root), developmentSecret(root));
  assert.is.not(developmentSecret(root), developmentSecret(newRoot()));
  for (const file of ['jwt-secret', 'postgres/password', 'redis/password', 'redis/redis.conf']) {
    assert.is(statSync(join(root, '.breakwater', file)).mode & 0o777, 0o600, file);
  }

  await queryOnce(first.databaseUrl, `create table note as select 'kept' as text`);
  await first.stop();
  assert.equal(servers(root).map(isRunning), [false, false]);
  assert.equal(await queryOnce((await start(root)).databaseUrl, 'table note'), [{ text: 'kept' }]);
});

test('ends with its parent, whatever the signal, and keeps the data', async () => {
  const root = newRoot();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGKILL']) {
    const parent = await startElsewhere(root);
    await queryOnce(parent.databaseUrl, `create table after_${name} ()`);
    assert.equal(servers(root).map(isRunning), [true, true]);
    await parent.stop(name);
    await eventually(() => !servers(root).some(isRunning));
  }
  const { databaseUrl } = await start(root);
  assert.equal(await queryOnce(databaseUrl, 'select from after_sigint, after_sigterm, after_sigkill'), []);
});

test('refuses a second start, and ends the servers of one killed with its watchdogs', async () => {
  const root = newRoot();
  const parent = await startElsewhere(root);
  assert.match(
    await failure(start(root)),
    `already running on ${root}/.breakwater, as process ${parent.pid}`,
  );

  const leftovers = servers(root);
  onCleanup(() => leftovers.filter(isRunning).forEach(({ pid }) => signal(pid, 'SIGKILL')));
  const watchdogs = childrenOf(parent.pid).filter((pid) => !leftovers.some((server) => server.pid === pid));
  for (const pid of watchdogs) signal(pid, 'SIGKILL');
  await parent.kill();
  assert.equal(leftovers.map(isRunning), [true, true]);

  await start(root);
  assert.equal(leftovers.map(isRunning), [false, false]);
});

test('leaves alone a process that has since been given the old id', async () => {
  const root = newRoot();
  await (await start(root, { postgres: false })).stop();
  const bystander = spawnNode(['--eval', 'setTimeout(() => {}, 60_000)']);
  const stale = { ...recordOf(root, 'redis'), pid: bystander.pid };
  writeFileSync(join(root, '.breakwater/redis/process.json'), JSON.stringify(stale));
  await start(root, { postgres: false });
  assert.is((await bystander.stop()).signal, 'SIGTERM');
});

test('a failed start says why, and stops what it had started', async () => {
  const root = newRoot();
  await (await start(root, { postgres: false })).stop();
  const dump = join(root, '.breakwater/redis/dump.rdb');
  writeFileSync(dump, 'this is not a dump');
  assert.match(await failure(start(root)), /^Redis did not start.*server\.log ends:/);
  assert.equal(servers(root).map(isRunning), [false, false]);
  rmSync(dump);
  assert.ok((await start(root)).redisUrl);
});

(isRoot() ? test : test.skip)(
  'as root under a closed folder, names one other folder for the data',
  async () => {
    const root = newRoot();
    chmodSync(root, 0o700);
    const first = await start(root, { redis: false });
    const home = postgresHome(root);
    await first.stop();
    onCleanup(() => rmSync(home, { recursive: true }));
    assert.ok(existsSync(join(home, 'postgres/data/PG_VERSION')));
    assert.match(first.said[0], `its data is kept in ${home}`);
    assert.equal((await start(root, { redis: false })).said, first.said);
  },
);

test.run();

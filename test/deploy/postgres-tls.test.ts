/** A URL gives the connection that it gives psql, or a stricter one; and never a laxer one than it did in 0.1. */
import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { parse, toClientConfig } from 'pg-connection-string';
import * as assert from 'uvu/assert';
import { connectionFor } from '../../src/core/postgres/options.js';
import { serveHere } from '../server/in-process.js';
import { newAuthority } from '../support/certificates.js';
import { shared } from '../support/environment.js';
import { dedicatedPostgres, eventually, suite, tempFolder } from '../support/index.js';
import { resolveToLoopback } from '../support/lookup.js';

const test = suite('TLS to Postgres');
const ASK = `select case when ssl then 'tls' else 'plain' end as way from pg_stat_ssl where pid = pg_backend_pid()`;
const LAXNESS = ['refused', 'tls', 'plain'];
let authority, servers, environment;

test.before(async () => {
  authority = newAuthority();
  const withTls = ({ cert, key }) =>
    dedicatedPostgres({ ssl: 'on', ssl_cert_file: cert, ssl_key_file: key, ssl_ca_file: authority.root });
  servers = {
    'no TLS': await dedicatedPostgres(),
    trusted: await withTls(authority.sign('by-address', 'IP:127.0.0.1')),
    untrusted: await withTls(newAuthority().sign('stranger', 'IP:127.0.0.1')),
    'another name': await withTls(authority.sign('localhost')),
  };
  environment = { HOME: tempFolder('home') };
});

async function outcome(config: () => pg.ClientConfig) {
  let client;
  try {
    await (client = new pg.Client({ ...config(), connectionTimeoutMillis: 30_000 }).on(
      'error',
      () => {},
    )).connect();
    return (await client.query(ASK)).rows[0].way;
  } catch {
    return 'refused';
  } finally {
    client?.connection.stream.destroy();
  }
}

const ours = (url, more = {}) => outcome(() => connectionFor(url, {}, { ...environment, ...more }).config);
const firstRelease = (url) => outcome(() => toClientConfig(parse(url, { useLibpqCompat: true })));
const psql = (url, more = {}) =>
  promisify(execFile)(join(shared().postgresBin, 'psql'), ['-XAtwc', ASK, url], {
    env: { ...environment, ...more },
  }).then(
    ({ stdout }) => stdout.trim(),
    (error) => (assert.is(error.code, 2, error.message), 'refused'),
  );
const both = (url, more?) => Promise.all([ours(url, more), psql(url, more)]);

test('every sslmode, with and without a root certificate, against four servers', async () => {
  const stricter: string[] = [];
  for (const mode of ['', 'disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full']) {
    for (const root of ['', `sslrootcert=${authority.root}`]) {
      const differences: string[] = [];
      for (const [name, server] of Object.entries<{ url: string }>(servers)) {
        const url = `${server.url}?${[mode && `sslmode=${mode}`, root].filter(Boolean).join('&')}`;
        const [[mine, theirs], before] = await Promise.all([both(url), firstRelease(url)]);
        const label = `${mode} ${root} ${name}: ${mine}, psql ${theirs}, 0.1 ${before}`;
        assert.ok(LAXNESS.indexOf(mine) <= LAXNESS.indexOf(theirs), label);
        // 0.1 checked the certificate of 127.0.0.1 against the name localhost, so it had these two the wrong way round.
        const checksName = root && ['', 'allow', 'verify-full'].includes(mode);
        if (!(checksName && name === 'trusted'))
          assert.ok(LAXNESS.indexOf(mine) <= LAXNESS.indexOf(before), label);
        if (mine !== theirs) differences.push(`${name} ${mine}`);
      }
      if (differences.length > 0)
        stricter.push(`${mode || 'none'}${root && ' + root'}: ${differences.join(', ')}`);
    }
  }
  // The cases in which Breakwater is stricter than psql.
  assert.equal(stricter, [
    'none + root: no TLS refused, untrusted refused, another name refused',
    'allow: no TLS refused, trusted refused, untrusted refused, another name refused',
    'allow + root: no TLS refused, trusted tls, untrusted refused, another name refused',
    'prefer: no TLS refused',
    'prefer + root: no TLS refused, untrusted refused',
  ]);
});

test('a host name is verified, and the root may come from a variable or the usual file', async () => {
  const named = (server) => `${server.url.replace('127.0.0.1', 'localhost')}?sslmode=verify-full`;
  const PGSSLROOTCERT = authority.root;
  assert.equal(await both(named(servers['another name']), { PGSSLROOTCERT }), ['tls', 'tls']);
  assert.equal(await both(named(servers.trusted), { PGSSLROOTCERT }), ['refused', 'refused']);
  const HOME = tempFolder('home');
  mkdirSync(join(HOME, '.postgresql'));
  copyFileSync(authority.root, join(HOME, '.postgresql', 'root.crt'));
  assert.equal(await both(`${servers.trusted.url}?sslmode=require`, { HOME }), ['tls', 'tls']);
  assert.equal(await both(`${servers.untrusted.url}?sslmode=require`, { HOME }), ['refused', 'refused']);
  assert.equal(await both(servers['no TLS'].url, { PGSSLMODE: 'require' }), ['refused', 'refused']);
});

test('off this machine the default is verify-full, whose refusal names the other choices', async () => {
  const away = ({ url }) => url.replace('127.0.0.1', resolveToLoopback('db.test'));
  const { cert, key } = authority.sign('db.test', 'DNS:db.test');
  const named = await dedicatedPostgres({ ssl: 'on', ssl_cert_file: cert, ssl_key_file: key });
  const PGSSLROOTCERT = authority.root;
  assert.is(await ours(away(named), { PGSSLROOTCERT }), 'tls');

  for (const server of [servers['no TLS'], servers.untrusted, servers['another name']]) {
    const client = new pg.Client(connectionFor(away(server), {}, { ...environment, PGSSLROOTCERT }).config);
    const refusal = await client.connect().catch(({ message }) => message);
    client.on('error', () => {}).connection.stream.destroy();
    assert.match(refusal, /sslrootcert=.*sslmode=verify-ca.*sslmode=require.*sslmode=disable/);
  }
  for (const [server, query, variables, expected] of [
    ['no TLS', '?sslmode=disable', {}, 'plain'],
    ['no TLS', '', { PGSSLMODE: 'disable' }, 'plain'],
    ['no TLS', '', { PGSSLMODE: 'allow' }, 'plain'],
    ['untrusted', '?sslmode=require', {}, 'tls'],
    ['untrusted', '', { PGSSLMODE: 'no-verify' }, 'tls'],
    ['another name', '?sslmode=verify-ca', { PGSSLROOTCERT }, 'tls'],
    ['untrusted', '?channel_binding=require', {}, 'refused'],
  ])
    assert.is(
      await ours(away(servers[server]) + query, variables),
      expected,
      JSON.stringify([query, variables]),
    );

  const started = await serveHere({ env: { DATABASE_URL: away(servers.untrusted) } }).catch(
    ({ message }) => message,
  );
  assert.match(started, /^DATABASE_URL: .*certificate.*sslmode=require/);
});

test("sslrootcert=system trusts the system's authorities, and checks the name", async () => {
  const system = { SSL_CERT_FILE: authority.root };
  const urls = Object.values<{ url: string }>(servers).map(({ url }) => `${url}?sslrootcert=system`);
  urls.push(`${urls[1]}&sslmode=require`);
  const expected = ['refused', 'tls', 'refused', 'refused', 'refused'];
  assert.equal(await Promise.all(urls.map((url) => ours(url, system))), expected);
  assert.is(await ours(urls[1]), 'refused');
  // psql knows the word from version 16.
  const [{ version }] = await servers.trusted.query(
    `select current_setting('server_version_num')::int as version`,
  );
  if (version >= 160_000) assert.equal(await Promise.all(urls.map((url) => psql(url, system))), expected);
});

test('channel_binding=require takes nothing but SCRAM over TLS, and a client certificate logs in', async () => {
  const server = servers.trusted;
  const bound = ({ url }, more = '') => both(`${url}?channel_binding=require${more}`);
  assert.equal(await bound(server), ['tls', 'tls']);
  assert.equal(await bound(server, '&sslmode=disable'), ['refused', 'refused']);
  assert.equal(await bound(servers['no TLS']), ['refused', 'refused']);

  const methods = ['trust', 'password', 'md5', 'cert'];
  const { password } = new URL(server.url);
  await server.query(`set password_encryption = md5;
    ${methods.map((method) => `create role by_${method} login password '${password}'`).join(';')}`);
  const rules = [
    ...methods.map((method) => `hostssl all by_${method} all ${method}`),
    'host all postgres all trust',
  ];
  writeFileSync((await server.query('show hba_file'))[0].hba_file, `${rules.join('\n')}\n`);
  await server.query('select pg_reload_conf()');
  const as = (method) => ({ url: server.url.replace('//postgres:', `//by_${method}:`) });
  await eventually(async () => (await ours(as('cert').url)) === 'refused');
  for (const method of methods.slice(0, 3)) {
    assert.equal(await both(as(method).url), ['tls', 'tls'], method);
    assert.equal(await bound(as(method)), ['refused', 'refused'], method);
  }
  const { cert, key } = authority.sign('by_cert');
  assert.equal(await both(`${as('cert').url}?sslmode=require&sslcert=${cert}&sslkey=${key}`), ['tls', 'tls']);
});

test.run();

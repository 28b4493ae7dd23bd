import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { connectionFor } from '../../../src/core/postgres/options.js';
import { tlsFor } from '../../../src/core/postgres/tls.js';
import { parseUrl } from '../../../src/core/postgres/url.js';

const test = suite('a Postgres URL');
const BASE = 'postgres://ann:hunter2@db.example/shop';
const HOME = '/nowhere';

const addressOf = (url, environment = {}) => {
  const { host, port, user, password, database } = connectionFor(url, {}, { HOME, ...environment }).config;
  return [host, port, user, password, database].join(' ');
};

test('its parts are read as libpq reads them', () => {
  const cases = {
    [` ${BASE}\n`]: 'db.example 5432 ann hunter2 shop',
    'POSTGRESQL://a%40b:p@s:s%2F%@[::1]:6432/my%20db': '::1 6432 a@b p@s:s/% my db',
    'postgres://ann@%2Fvar%2Frun': '/var/run 5432 ann  ann',
    'postgres:///one?host=/tmp&port=1&dbname=two&user=bob&password=a+b&': '/tmp 1 bob a+b two',
  };
  for (const [url, address] of Object.entries(cases)) assert.is(addressOf(url), address);
  assert.is(addressOf('postgres://', { PGHOST: 'h', PGPORT: '7', PGUSER: 'u', PGDATABASE: 'd' }), 'h 7 u  d');
});

test('what is not honoured is refused by its name, and no message has the password', () => {
  const cases = [
    ['postgres://ann:hunter2@one:1,two:2/shop', /several hosts/],
    [`${BASE}?host=one,two`, /several hosts/],
    [`${BASE}?hostaddr=10.0.0.1`, /hostaddr, which is not supported/],
    [`${BASE}?sslMode=require`, /sslMode, which is not supported/],
    [`${BASE}?constructor=1`, /constructor, which is not supported/],
    [`${BASE}?sslmode=Require`, /sslmode, which must be one of: disable, allow/],
    [`${BASE}?sslmode`, /must look like/],
    [`${BASE}?target_session_attrs=standby`, /target_session_attrs/],
    [`${BASE}?gssencmode=require`, /gssencmode/],
    [`${BASE}?connect_timeout=soon`, /connect_timeout, which must be a whole number/],
    [`${BASE}?sslmode=verify-ca`, /needs sslrootcert/],
    [`${BASE}?sslrootcert=/nowhere/root.crt`, /sslrootcert, which cannot be read/],
    [`${BASE}?sslrootcert=/dev/null`, /must hold PEM/],
    [`${BASE}?sslrootcert=system&sslmode=require`, /needs sslmode=verify-full/],
    [`${BASE}?channel_binding=require&sslmode=disable`, /needs TLS/],
    [BASE, /require_auth from PGREQUIREAUTH/, { PGREQUIREAUTH: 'scram-sha-256' }],
    ['postgres://ann:1?hunter2@db.example/shop', /percent-encoded/],
  ];
  for (const [url, reason, environment] of cases) {
    const isRight = ({ name, message }) =>
      name === 'SetupError' && reason.test(message) && !message.includes('hunter2');
    assert.throws(() => addressOf(url, environment), isRight, url);
  }
  assert.throws(() => connectionFor(BASE, { password: 'text' }, {}), /a function as password/);
});

test('what version 0.1 verified in full still is', () => {
  const cases = [['?ssl=true'], ['?sslmode=require&uselibpqcompat=false'], ['', { PGSSLMODE: 'prefer' }]];
  for (const [query, environment] of cases) {
    const { options, requiredBy } = tlsFor(parseUrl(BASE + query, { ...environment }), { HOME });
    assert.equal(
      [options.rejectUnauthorized, options.checkServerIdentity, Boolean(requiredBy)],
      [true, undefined, true],
    );
  }
});

test('without an sslmode, only a host on this machine goes unverified', () => {
  const verifies = (host) =>
    Boolean(tlsFor(parseUrl(`postgres://ann@${host}/shop`, {}), { HOME })?.options.rejectUnauthorized);
  const local = ['', 'LocalHost', '127.0.0.1', '127.8.9.1:6432', '[::1]', '[::ffff:127.0.0.1]', '%2Frun'];
  const away = ['db', '10.0.0.1', '[fd00::1]', 'localhost.example', '127.0.0.1.example', '127.0.0.999'];
  assert.equal([...local, ...away].filter(verifies), away);
  assert.ok(tlsFor(parseUrl('postgres:///shop', { PGHOST: 'db' }), { HOME }).options.rejectUnauthorized);
});

test.run();

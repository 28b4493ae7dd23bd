import { userInfo } from 'node:os';
import { unescape } from 'node:querystring';
import { SetupError } from '../errors.js';

/** By libpq's names. What the URL leaves out, or leaves empty, comes from libpq's variables. */
export interface Address {
  parameters: Record<string, string | undefined>;
  /** The parameters of the URL alone, without those from libpq's environment variables. */
  inUrl: Record<string, string | undefined>;
}

const ANY = /^/;
const WHOLE = /^\d{1,9}$/;

/** Each parameter that is honoured, and its values. */
const HONOURED: Record<string, RegExp> = {
  host: ANY,
  port: /^\d{1,5}$/,
  dbname: ANY,
  user: ANY,
  password: ANY,
  options: ANY,
  application_name: ANY,
  fallback_application_name: ANY,
  connect_timeout: WHOLE,
  keepalives: /^(0|1)$/,
  keepalives_idle: WHOLE,
  sslmode: /^(disable|allow|prefer|require|verify-ca|verify-full)$/,
  sslrootcert: ANY,
  sslcert: ANY,
  sslkey: ANY,
  sslpassword: ANY,
  sslcrl: ANY,
  ssl_min_protocol_version: /^(TLSv1.2|TLSv1.3)$/,
  channel_binding: /^(disable|prefer|require)$/,
  // These parameters are accepted only with the values that Breakwater uses anyway.
  client_encoding: /^(UTF8|UTF-8|auto)$/i,
  gssencmode: /^(disable|prefer)$/,
  sslcompression: /^(0)$/,
  sslnegotiation: /^(postgres)$/,
  sslsni: /^(1)$/,
  target_session_attrs: /^(any|read-write|primary)$/,
  // The rest are pg's own, not libpq's.
  ssl: /^(true|false|1|0)$/,
  uselibpqcompat: /^(true|false)$/,
  statement_timeout: WHOLE,
  lock_timeout: WHOLE,
  idle_in_transaction_session_timeout: WHOLE,
  query_timeout: WHOLE,
};

/** The last three are here to be refused: to ignore one would be to connect elsewhere, or less safely. */
const VARIABLES = {
  host: 'PGHOST',
  port: 'PGPORT',
  dbname: 'PGDATABASE',
  user: 'PGUSER',
  sslmode: 'PGSSLMODE',
  sslrootcert: 'PGSSLROOTCERT',
  sslcert: 'PGSSLCERT',
  sslkey: 'PGSSLKEY',
  sslcrl: 'PGSSLCRL',
  ssl_min_protocol_version: 'PGSSLMINPROTOCOLVERSION',
  channel_binding: 'PGCHANNELBINDING',
  gssencmode: 'PGGSSENCMODE',
  hostaddr: 'PGHOSTADDR',
  require_auth: 'PGREQUIREAUTH',
  service: 'PGSERVICE',
};

// An @ after the first / ? or # means that the password ended the host early.
const SHAPE =
  /^postgres(?:ql)?:\/\/(?:([^:/?#]*)(?::([^/?#]*))?@)?([^@/?#]*)(?:\/([^@?#]*))?(?:\?([^#]*))?$/i;
const HOST = /^(?:\[([^\]]+)\]|([^:[\]]*))(?::(\d*))?$/;

/** No message repeats the URL or a value from it, which could be part of a password. */
export const refuseUrl = (reason: string): SetupError => new SetupError(`DATABASE_URL ${reason}`);

export function parseUrl(url: string, environment: NodeJS.ProcessEnv): Address {
  const [, user, password, hosts, dbname, query = ''] = SHAPE.exec(url.trim()) ?? [];
  if (hosts?.includes(',')) throw severalHosts();
  const [matched, ipv6, name, port] = (hosts !== undefined && HOST.exec(hosts)) || [];
  const pairs = query.split('&').flatMap((pair) => (pair ? [/^(\w{1,40})=(.*)$/s.exec(pair)] : []));
  if (matched === undefined || pairs.includes(null)) {
    throw refuseUrl(
      'must look like postgres://user:password@host:5432/database?name=value, with any / ? # or % in the password percent-encoded.',
    );
  }
  const inUrl: Address['inUrl'] = {};
  for (const [key, value] of [
    ...Object.entries({ user, password, host: ipv6 ?? name, port, dbname }),
    ...pairs.map((pair) => [pair![1]!, pair![2]] as const),
  ]) {
    // To libpq a + is a +. In options it can only be the space that a form's encoding makes of one.
    if (value) inUrl[key] = unescape(key === 'options' ? value.replaceAll('+', ' ') : value);
  }
  const parameters = { ...inUrl };
  for (const [key, value] of Object.entries(inUrl)) check(key, value!, `has ${key}`);
  for (const [key, variable] of Object.entries(VARIABLES)) {
    const value = environment[variable];
    if (inUrl[key] || !value) continue;
    // pg's own word for what libpq calls `require`.
    if (key !== 'sslmode' || value !== 'no-verify') check(key, value, `takes ${key} from ${variable}`);
    parameters[key] = value;
  }
  parameters.host ??= 'localhost';
  parameters.dbname ??= parameters.user ?? 'postgres';
  parameters.user ??= environment.USER || userInfo().username;
  return { parameters, inUrl };
}

const severalHosts = (): SetupError =>
  refuseUrl(
    'names several hosts, which is not supported. Give one address that always leads to the primary.',
  );

function check(key: string, value: string, subject: string): void {
  if ((key === 'host' || key === 'port') && value.includes(',')) throw severalHosts();
  if (!Object.hasOwn(HONOURED, key)) throw refuseUrl(`${subject}, which is not supported. Take it out.`);
  const { source } = HONOURED[key]!;
  if (HONOURED[key]!.test(value)) return;
  const choices = /\((.*)\)/.exec(source)?.[1]?.replaceAll('|', ', ');
  throw refuseUrl(`${subject}, which must be ${choices ? `one of: ${choices}` : 'a whole number'}.`);
}

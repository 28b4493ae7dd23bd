import { createHash } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { SetupError } from '../../adapters/public.js';

const MAX_RECEIVERS = 20;
const MAX_SECRETS = 5;
/** The least that Standard Webhooks allows. */
const MIN_SECRET_BYTES = 24;
const SECRET = /^(?:whsec_)?((?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)$/;
const NAMED = /^WEBHOOK_(?:URL|SECRETS)_(.+)$/;

export interface Receiver {
  /** For its cursor, its metrics and the log. */
  name: string;
  url: URL;
  /** Stands for the URL in the database. */
  address: string;
  signers: Webhook[];
}

export interface WebhookSettings {
  receivers: Receiver[];
  secrets: string[];
}

/** A receiver's name, and the two variables that describe it. */
interface Variables {
  name: string;
  url: string;
  secrets: string;
}

const UNNAMED: Variables = { name: 'default', url: 'WEBHOOK_URLS', secrets: 'WEBHOOK_SECRETS' };

/** The path and query may be secret, so they are hashed. A password is left out: a new one is no new address. */
export function addressOf({ origin, host, pathname, search }: URL): string {
  const hash = createHash('sha256').update(origin + pathname + search);
  return `${host}/${hash.digest('hex').slice(0, 12)}`;
}

// No message repeats a value.
const listOf = (text = ''): string[] => [...new Set(text.split(/[\s,]+/).filter(Boolean))];

/** Node decodes these for each request, so a stray % would fail every delivery and not the start. */
function isDecodable({ username, password }: URL): boolean {
  try {
    decodeURIComponent(`${username}:${password}`);
    return true;
  } catch {
    return false;
  }
}

function urlIn(env: NodeJS.ProcessEnv, variable: string): URL {
  const urls = listOf(env[variable]).map((text) => {
    if (/^https?:\/\//i.test(text) && URL.canParse(text) && isDecodable(new URL(text))) return new URL(text);
    throw new SetupError(
      `${variable} must be a URL that starts with https:// or http://, with any special characters percent-encoded.`,
    );
  });
  if (new Set(urls.map(addressOf)).size === 1) return urls.at(-1)!;
  throw new SetupError(
    `${variable} must be one URL. Give each receiver a WEBHOOK_URL_<NAME> and a WEBHOOK_SECRETS_<NAME> of its own, so that none can sign for another. A URL keeps its backlog under its new name.`,
  );
}

function keysIn(env: NodeJS.ProcessEnv, variable: string): string[] {
  const secrets = listOf(env[variable]);
  if (secrets.length > MAX_SECRETS) throw new SetupError(`${variable} may list ${MAX_SECRETS} at most.`);
  return secrets.map((secret) => {
    const key = SECRET.exec(secret)?.[1];
    if (key && Buffer.byteLength(key, 'base64') >= MIN_SECRET_BYTES) return key;
    throw new SetupError(
      `${variable} must each be whsec_ and at least ${MIN_SECRET_BYTES} bytes in base64, without quotes, as from: echo whsec_$(openssl rand -base64 32)`,
    );
  });
}

function namedVariables(env: NodeJS.ProcessEnv): Variables[] {
  const suffixes = new Set(Object.keys(env).flatMap((variable) => NAMED.exec(variable)?.[1] ?? []));
  if (suffixes.size > MAX_RECEIVERS)
    throw new SetupError(`WEBHOOK_URL_<NAME> may be set for ${MAX_RECEIVERS} receivers at most.`);
  return [...suffixes].sort().map((suffix) => {
    const [url, secrets] = [`WEBHOOK_URL_${suffix}`, `WEBHOOK_SECRETS_${suffix}`];
    if (!/^\w{1,64}$/.test(suffix))
      throw new SetupError(`The name in ${url} must be up to 64 letters, digits or underscores.`);
    if (!env[url]) throw new SetupError(`${url} must be set with ${secrets}.`);
    return { name: suffix.toLowerCase(), url, secrets };
  });
}

export function readWebhookSettings(env: NodeJS.ProcessEnv): WebhookSettings {
  const settings: WebhookSettings = { receivers: [], secrets: [] };
  const holders = new Map<string, string>();
  const reserve = (what: string, value: string, variable: string): void => {
    const holder = holders.get(`${what} ${value}`) ?? variable;
    if (holder !== variable)
      throw new SetupError(`${holder} and ${variable} have the same ${what}. Give each receiver its own.`);
    holders.set(`${what} ${value}`, variable);
  };
  for (const variables of [UNNAMED, ...namedVariables(env)]) {
    const keys = keysIn(env, variables.secrets);
    settings.secrets.push(...keys);
    if (listOf(env[variables.url]).length === 0) continue;
    const url = urlIn(env, variables.url);
    if (keys.length === 0) {
      throw new SetupError(
        `${variables.secrets} must be set with ${variables.url}, so that webhooks can be signed.`,
      );
    }
    const [name, address] = [variables.name, addressOf(url)];
    reserve('name', name, variables.url);
    reserve('URL', address, variables.url);
    for (const key of keys) reserve('secret', key, variables.secrets);
    settings.receivers.push({ name, url, address, signers: keys.map((key) => new Webhook(key)) });
    settings.secrets.push(url.href, url.password);
  }
  return settings;
}

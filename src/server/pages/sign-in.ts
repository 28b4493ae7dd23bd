// What the pages need in order to sign in.
import { type Logger, SetupError } from '../../core/index.js';
import { audiencesOf } from '../auth/claims.js';
import { discoveryUrl, requireTls } from '../auth/provider.js';
import type { Settings } from '../settings.js';
import { type Development, developmentFor } from './development.js';
import { type Route, writeJson } from './page.js';

const TIMEOUT_MS = 2000;
const RETRY_MS = 5000;
const MAX_AGE_MS = 10 * 60_000;

const isWebAddress = (value: unknown): value is string =>
  typeof value === 'string' && /^https?:\/\/[\w.:[\]-]+(\/|$)/i.test(value) && URL.canParse(value);

/** The part of an instance that a page needs. */
export interface PageHost {
  settings: Settings;
  logger: Logger;
  development: Development | undefined;
}

interface Provider {
  issuer: string;
  clientId: string;
  scope: string;
  audience?: string;
}

function providerOf({ settings, development }: PageHost): Provider | undefined {
  const { OIDC_CLIENT_ID: clientId, OIDC_SCOPE: scope, JWT_ISSUER: issuer } = settings;
  // `breakwater dev` takes only the tokens that it signs itself.
  if (!clientId || development) return undefined;
  if (!isWebAddress(issuer))
    throw new SetupError("OIDC_CLIENT_ID needs JWT_ISSUER to be the provider's URL.");
  requireTls(new URL(issuer), 'With OIDC_CLIENT_ID, JWT_ISSUER');
  return { issuer, clientId, scope, audience: audiencesOf(settings)[0] };
}

export function signInSetup(instance: PageHost): Route {
  const provider = providerOf(instance);
  const salePage = instance.settings.SALE_PAGE || instance.development !== undefined;
  return (request, response) =>
    writeJson(response, 200, {
      provider,
      salePage,
      adminToken: developmentFor(request, instance.development)?.adminToken,
    });
}

const originsByInstance = new WeakMap<PageHost, () => string[]>();

/** The provider's origins, for a page's policy. Its token endpoint may be on another host than its issuer. */
export function providerOrigins(instance: PageHost): () => string[] {
  if (!originsByInstance.has(instance)) originsByInstance.set(instance, discoverOrigins(instance));
  return originsByInstance.get(instance)!;
}

/** Discovery runs in the background, so that no page waits for the provider. */
function discoverOrigins(instance: PageHost): () => string[] {
  const issuer = providerOf(instance)?.issuer;
  if (!issuer) return () => [];
  let origins = [new URL(issuer).origin];
  const discovery = discoveryUrl(issuer);
  let dueAtMs = 0;

  async function discover(url: URL): Promise<void> {
    dueAtMs = Date.now() + RETRY_MS;
    const response = await fetch(url, { redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) });
    const { token_endpoint: endpoint } = (await response.json()) as Record<string, unknown>;
    if (!isWebAddress(endpoint)) throw new Error(`${url.href} has no "token_endpoint".`);
    origins = [...new Set([origins[0]!, requireTls(new URL(endpoint), 'Its "token_endpoint"').origin])];
    dueAtMs = Date.now() + MAX_AGE_MS;
  }
  const current = (): string[] => {
    if (Date.now() >= dueAtMs)
      discover(discovery).catch((err: unknown) =>
        instance.logger.warn({ err }, 'the provider at JWT_ISSUER cannot be asked where the pages sign in'),
      );
    return origins;
  };
  current();
  return current;
}

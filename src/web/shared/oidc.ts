// OpenID Connect's code flow with PKCE, for a public client.
import * as oauth from 'oauth4webapi';
import { serverNow } from './clock.js';
import { slot } from './storage.js';

export interface Provider {
  issuer: string;
  clientId: string;
  scope: string;
  audience?: string;
}

export interface Grant {
  token: string;
  refreshToken?: string;
  name?: string;
}

const attempt = slot<{ verifier: string; state: string; search: string }>('sessionStorage', 'sign-in');

const redirectUri = (): string => location.origin + location.pathname.replace(/\/$/, '');

const options = ({ issuer }: Provider): oauth.HttpRequestOptions<string, unknown> => ({
  signal: AbortSignal.timeout(10_000),
  [oauth.allowInsecureRequests]: issuer.startsWith('http:'),
});

async function discover(provider: Provider): Promise<oauth.AuthorizationServer> {
  const issuer = new URL(provider.issuer);
  return oauth.processDiscoveryResponse(issuer, await oauth.discoveryRequest(issuer, options(provider)));
}

/** RFC 8707's way to say which API a token is for. It takes only a URI, and Entra refuses it for its `api://`. */
const resource = ({ audience = '' }: Provider): Record<string, string> =>
  /^(https?|urn):/.test(audience) ? { resource: audience } : {};

function grantOf(response: oauth.TokenEndpointResponse): Grant {
  const { access_token, id_token, refresh_token } = response;
  const claims = oauth.getValidatedIdTokenClaims(response);
  return {
    // The API can check only a JWT. Where access tokens are opaque, that leaves the ID token.
    token: access_token.split('.').length === 3 ? access_token : (id_token ?? access_token),
    refreshToken: refresh_token,
    name: [claims?.name, claims?.email].find((claim) => typeof claim === 'string'),
  };
}

/** Leaves the page for the provider's. With `anew`, that asks who it is even if it remembers. */
export async function leaveToSignIn(provider: Provider, anew: boolean): Promise<void> {
  if (!isSecureContext) throw new Error('Signing in needs HTTPS.');
  const server = await discover(provider);
  const [verifier, state] = [oauth.generateRandomCodeVerifier(), oauth.generateRandomState()];
  attempt.write({ verifier, state, search: location.search });
  const url = new URL(server.authorization_endpoint!);
  const parameters = {
    client_id: provider.clientId,
    redirect_uri: redirectUri(),
    response_type: 'code',
    scope: provider.scope,
    state,
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: 'S256',
    ...(anew && { prompt: 'login' }),
    ...(provider.audience && { audience: provider.audience }),
    ...resource(provider),
  };
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  location.assign(url);
}

/** If the provider has just sent the visitor back: its answer. The address is put back to what it was. */
export function takeCallback(): ((provider: Provider) => Promise<Grant>) | undefined {
  const [url, begun] = [new URL(location.href), attempt.read()];
  if (!url.searchParams.has('state') || !['code', 'error'].some((name) => url.searchParams.has(name))) return;
  attempt.write(undefined);
  history.replaceState(null, '', location.pathname + (begun?.search ?? ''));
  return async (provider) => {
    if (!begun) throw new Error('It was begun in another tab, or is over.');
    const [server, client] = [await discover(provider), clientAt(provider)];
    const response = await oauth.authorizationCodeGrantRequest(
      server,
      client,
      oauth.None(),
      oauth.validateAuthResponse(server, client, url, begun.state),
      redirectUri(),
      begun.verifier,
      { ...options(provider), additionalParameters: resource(provider) },
    );
    return grantOf(await oauth.processAuthorizationCodeResponse(server, client, response));
  };
}

/** The library judges an ID token's times by the visitor's clock, which may be hours out. */
const clientAt = ({ clientId }: Provider): oauth.Client => ({
  client_id: clientId,
  [oauth.clockSkew]: Math.round((serverNow() - Date.now()) / 1000),
});

/** Undefined when the provider has ended the session. It throws when the provider does not answer. */
export async function renew(provider: Provider, refreshToken: string): Promise<Grant | undefined> {
  const [server, client] = [await discover(provider), clientAt(provider)];
  const response = await oauth.refreshTokenGrantRequest(server, client, oauth.None(), refreshToken, {
    ...options(provider),
    additionalParameters: resource(provider),
  });
  if ([400, 401, 403].includes(response.status)) return undefined;
  return grantOf(await oauth.processRefreshTokenResponse(server, client, response));
}

export const reasonOf = (error: unknown): string =>
  error instanceof oauth.AuthorizationResponseError || error instanceof oauth.ResponseBodyError
    ? (error.error_description ?? error.error)
    : error instanceof TypeError || error instanceof DOMException
      ? 'The sign-in service cannot be reached.'
      : (error as Error).message;

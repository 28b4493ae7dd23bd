import { type Credentials, fetchAs } from './api.js';
import { serverNow } from './clock.js';
import { type Grant, leaveToSignIn, type Provider, reasonOf, renew, takeCallback } from './oidc.js';
import { replaceInOneTab } from './one-tab.js';
import { type Slot, slot } from './storage.js';
import { Store } from './store.js';
import { claimsOf, cleanToken } from './token.js';
import { backoffMs, sleep } from './waiting.js';

export type Who =
  | { kind: 'unknown'; failing: boolean }
  | { kind: 'out'; by: 'provider' | 'token'; reason?: string }
  | { kind: 'in'; userId: string; name: string; guest: boolean };

/** What /sign-in/setup says. Only `breakwater dev` has a token to give, and guests. */
interface Setup {
  provider?: Provider;
  adminToken?: string;
  salePage?: boolean;
}

/** Timers stand still while a device sleeps, so a long wait is made of short ones. */
const EXPIRY_CHECK_MS = 10_000;

/** Who is signed in, with a token that is renewed as it is needed. */
export class Session extends Store<Who> implements Credentials {
  readonly #grant: Slot<Grant>;
  /** After signing out, the provider must not sign the same person straight in again. */
  readonly #left: Slot<true>;
  #setup: Setup = {};
  #renewing: Promise<void> | undefined;
  #expiry: ReturnType<typeof setTimeout> | undefined;

  /** A visitor is signed in in all their tabs. A token for staff can do more, so it goes with its tab. */
  constructor(private readonly role: 'visitor' | 'staff') {
    super({ kind: 'unknown', failing: false });
    this.#grant = slot(role === 'visitor' ? 'localStorage' : 'sessionStorage', role);
    this.#left = slot('localStorage', `${role}-left`);
  }

  /** Call it before reading the address, which may be the provider's answer. It keeps trying, and never rejects. */
  async start(): Promise<void> {
    const callback = takeCallback();
    this.#setup = await this.#fetchUntilAnswered<Setup>('/sign-in/setup');
    const { provider, adminToken } = this.#setup;
    addEventListener('storage', ({ key }) => [null, this.#grant.key].includes(key) && this.#publish());
    try {
      if (provider && callback) this.#keep(await callback(provider));
      else if (adminToken)
        this.#keep({ token: this.role === 'staff' ? adminToken : await this.#guestToken() });
      else this.#publish();
    } catch (error) {
      this.#publish(`You could not be signed in. ${reasonOf(error)}`);
    }
  }

  get hasSalePage(): boolean {
    return this.#setup.salePage ?? false;
  }

  async signIn(): Promise<void> {
    await leaveToSignIn(this.#setup.provider!, this.#left.read() ?? false).catch((error: unknown) =>
      this.#publish(reasonOf(error)),
    );
  }

  paste(text: string): void {
    this.#keep({ token: cleanToken(text) });
  }

  signOut(reason?: string): void {
    this.#left.write(true);
    this.#end(reason);
  }

  async token(): Promise<string | undefined> {
    const grant = this.#grant.read();
    if (!grant?.refreshToken) return grant?.token;
    const { exp = Infinity, iat = exp - 300 } = claimsOf(grant.token) ?? {};
    const leftSeconds = exp - serverNow() / 1000;
    if (leftSeconds < 2) await this.#renew(grant.token);
    // Early, and behind the request, so that a click at 10:00 does not wait for the provider.
    else if (leftSeconds < (exp - iat) / 4) this.#renew(grant.token).catch(() => undefined);
    return this.#grant.read()?.token;
  }

  async replace(token: string, reason: string): Promise<boolean> {
    if (this.#grant.read()?.refreshToken) await this.#renew(token);
    if (this.#grant.read()?.token === token) this.#end(`Please sign in again. ${reason}`);
    return this.#grant.read() !== undefined;
  }

  #renew(token: string): Promise<void> {
    const isReplaced = (): boolean => this.#grant.read()?.token !== token;
    const work = async (): Promise<void> => {
      const [grant, { provider }] = [this.#grant.read(), this.#setup];
      if (!grant?.refreshToken || !provider) return;
      const next = await renew(provider, grant.refreshToken);
      // The visitor may have signed out meanwhile.
      if (isReplaced()) return;
      if (!next) return this.#end('Your session has ended. Please sign in again.');
      const { refreshToken = grant.refreshToken, name = grant.name } = next;
      this.#keep({ token: next.token, refreshToken, name });
    };
    // A provider takes a refresh token that is used twice for a stolen one, and ends the session.
    return (this.#renewing ??= replaceInOneTab(token, isReplaced, work).finally(
      () => (this.#renewing = undefined),
    ));
  }

  /** One guest for each browser profile. */
  async #guestToken(): Promise<string> {
    const guest = slot<string>('localStorage', 'guest');
    if (!guest.read()) guest.write(crypto.getRandomValues(new Uint32Array(1)).join(''));
    return (await this.#fetchUntilAnswered<{ token: string }>(`/sale/guest?id=${guest.read()}`)).token;
  }

  async #fetchUntilAnswered<Body>(path: string): Promise<Body> {
    for (let failures = 0; ; failures++) {
      const body = await fetchAs(undefined, path, { signal: AbortSignal.timeout(10_000) })
        .then((response) => (response.ok ? (response.json() as Promise<Body>) : undefined))
        .catch(() => undefined);
      if (body) return body;
      this.set({ kind: 'unknown', failing: true });
      await sleep(backoffMs(failures));
    }
  }

  #keep(grant: Grant): void {
    if (!claimsOf(grant.token)) return this.#end('That is not a token: it has three parts, joined by dots.');
    this.#left.write(undefined);
    this.#grant.write(grant);
    this.#publish();
  }

  #end(reason?: string): void {
    this.#grant.write(undefined);
    this.#publish(reason);
  }

  /** A token that cannot be renewed ends the session on time, and not at the click for which someone has waited. */
  #endAtExpiry(): void {
    clearTimeout(this.#expiry);
    const grant = this.#grant.read();
    const exp = grant && !grant.refreshToken ? claimsOf(grant.token)?.exp : undefined;
    if (!grant || typeof exp !== 'number') return;
    const leftMs = (): number => exp * 1000 - serverNow();
    const check = (): void =>
      leftMs() <= 0 && this.#grant.read()?.token === grant.token
        ? this.#end('Please sign in again. The token has expired.')
        : this.#endAtExpiry();
    this.#expiry = setTimeout(check, Math.min(leftMs(), EXPIRY_CHECK_MS));
  }

  #publish(reason?: string): void {
    const grant = this.#grant.read();
    const claims = grant && claimsOf(grant.token);
    this.#endAtExpiry();
    if (!claims) return this.set({ kind: 'out', by: this.#setup.provider ? 'provider' : 'token', reason });
    const guest = this.role === 'visitor' && this.#setup.adminToken !== undefined;
    this.set({ kind: 'in', userId: claims.sub, name: grant.name ?? claims.name ?? claims.sub, guest });
  }
}

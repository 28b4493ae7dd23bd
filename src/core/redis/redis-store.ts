import { circuitBreaker, CircuitState, handleAll, isBrokenCircuitError } from 'cockatiel';
import type { Cluster, Redis } from 'ioredis';
import type { Count } from '../support/window-counter.js';
import type { Logger } from '../support/logger.js';
import { perTick } from '../support/per-tick.js';
import { withDeadline } from '../support/waiting.js';
import { RecentFailures } from './breaker.js';
import { Endpoint, isWrongShard } from './endpoint.js';
import { LOCK, COUNT, RELEASE, RENEW } from './scripts.js';
import type { LockResult, Release, SharedStore } from './store.js';

/** Three missed deadlines open the breaker, so a hung Redis costs a request under half a second. */
const DEADLINE_MS = 150;
/** Redis does nothing else while a script runs. This many keys take it about a millisecond. */
const KEYS_PER_COMMAND = 250;

/** A key, and what a script takes with it. */
type Call = readonly [key: string, ...parameters: (string | number)[]];

type Send<R> = (calls: readonly Call[]) => Promise<R[] | undefined>;

/** The shared store on Redis, behind a deadline and a breaker. */
export class RedisStore implements SharedStore {
  errors = 0;
  readonly endpoint: Endpoint;
  readonly #breaker = circuitBreaker(handleAll, { halfOpenAfter: 1000, breaker: new RecentFailures() });
  readonly #get: Send<string | null>;
  readonly #lock: Send<[won: number, value: string | null]>;
  readonly #renew: Send<unknown>;
  readonly #release: Send<unknown>;
  readonly #count: Send<[calls: number, remainingMs: number]>;

  constructor(
    redis: Redis | Cluster,
    private readonly prefix: string,
    private readonly logger: Logger,
  ) {
    this.endpoint = new Endpoint(redis, prefix, logger);
    this.#breaker.onReset(() => logger.info({}, 'Redis answers again'));
    this.#get = this.#command((calls) => this.endpoint.client.mget(calls.map(([key]) => this.#name(key))));
    this.#lock = this.#script(LOCK);
    this.#renew = this.#script(RENEW);
    this.#release = this.#script(RELEASE);
    this.#count = this.#script(COUNT);
  }

  get isOpen(): boolean {
    return this.endpoint.client.status !== 'ready' || this.#breaker.state !== CircuitState.Closed;
  }

  get(keys: readonly string[]): Promise<(string | null)[] | undefined> {
    return this.#get(keys.map((key) => [key]));
  }

  async lock(
    keys: readonly string[],
    token: string,
    { ttlMs, unlessStored }: { ttlMs: number; unlessStored?: boolean },
  ): Promise<LockResult[] | undefined> {
    const replies = await this.#lock(keys.map((key) => [key, token, ttlMs, unlessStored ? 1 : 0]));
    return replies?.map(([won, value]) => ({ won: won === 1, value }));
  }

  renew(keys: readonly string[], token: string, ttlMs: number): Promise<unknown> {
    return this.#renew(keys.map((key) => [key, token, ttlMs]));
  }

  release(releases: readonly Release[], token: string): Promise<unknown> {
    return this.#release(
      releases.map(({ key, keep }) => [key, token, keep?.value ?? '', Math.ceil(keep?.ttlMs ?? 0)]),
    );
  }

  async count(key: string, windowMs: number): Promise<Count | undefined> {
    const [reply] = (await this.#count([[key, windowMs]])) ?? [];
    return reply && { calls: reply[0], remainingMs: reply[1] };
  }

  /** Lets the breaker open and close while no request needs Redis. */
  async probe(): Promise<void> {
    await this.get(['probe']);
  }

  /** The braces are a hash tag, which keeps a lock in its value's slot. */
  #name(key: string): string {
    return `${this.prefix}{${key}}`;
  }

  #script<R>(script: string): Send<R> {
    return this.#command((calls) => {
      const keys: string[] = [];
      const parameters: (string | number)[] = [];
      for (const [key, ...rest] of calls) {
        const name = this.#name(key);
        keys.push(name, `${name}:lock`);
        parameters.push(...rest);
      }
      return this.endpoint.client.eval(script, keys.length, ...keys, ...parameters) as Promise<R[]>;
    });
  }

  /**
   * A command costs this process far more than a key in it does, so all who ask in one tick share a command. With
   * shards they cannot: a command may not span slots, and one lost shard would fail them all.
   */
  #command<R>(run: (calls: readonly Call[]) => Promise<R[]>): Send<R> {
    const send: Send<R> = (calls) =>
      this.#guarded(async () => {
        const size = this.endpoint.kind === 'single' ? KEYS_PER_COMMAND : 1;
        const replies: Promise<R[]>[] = [];
        for (let from = 0; from < calls.length; from += size)
          replies.push(run(calls.slice(from, from + size)));
        return (await Promise.all(replies)).flat();
      });
    const sendTogether = perTick(send);
    return (calls) => (this.endpoint.kind === 'single' ? sendTogether(calls) : send(calls));
  }

  async #guarded<R>(send: () => Promise<R>): Promise<R | undefined> {
    if (this.endpoint.client.status !== 'ready') return undefined;
    try {
      return await this.#breaker.execute(() => withDeadline(send(), DEADLINE_MS));
    } catch (err) {
      if (isBrokenCircuitError(err)) return undefined;
      this.errors++;
      if (isWrongShard(err)) this.endpoint.ask();
      // Only the message: ioredis attaches the command, with users' data in its arguments.
      this.logger.warn({ reason: (err as Error).message }, 'Redis failed; going on without it');
      return undefined;
    }
  }
}

import { circuitBreaker, CircuitState, handleAll, isBrokenCircuitError } from 'cockatiel';
import type { Cluster, Redis } from 'ioredis';
import type { Count } from '../protection/window-counter.js';
import type { Logger } from '../support/logger.js';
import { withDeadline } from '../support/waiting.js';
import { RecentFailures } from './breaker.js';
import type { Claim, Release, SharedStore } from './store.js';

/** Three of these open the breaker, so a hung Redis costs a request under half a second. */
const DEADLINE_MS = 150;

// Sent as text each time: they are short, and EVALSHA fails inside a pipeline once Redis has restarted.
const CLAIM = `local value = redis.call('get', KEYS[1])
if (value and ARGV[3] == '1') or redis.call('exists', KEYS[2]) == 1 then return {0, value} end
if ARGV[2] ~= '0' then redis.call('set', KEYS[2], ARGV[1], 'px', ARGV[2]) end
return {1, value}`;
const RENEW = `if redis.call('get', KEYS[2]) == ARGV[1] then redis.call('pexpire', KEYS[2], ARGV[2]) end`;
// Freed first: when Redis is out of memory, a script may still write once it has begun to.
const RELEASE = `if redis.call('get', KEYS[2]) == ARGV[1] then redis.call('del', KEYS[2]) end
if ARGV[2] then redis.call('set', KEYS[1], ARGV[2], 'px', ARGV[3]) end`;
const COUNT = `redis.call('set', KEYS[1], 0, 'nx', 'px', ARGV[1])
return {redis.call('incr', KEYS[1]), redis.call('pttl', KEYS[1])}`;

/** The shared store on Redis, behind a deadline and a breaker. */
export class RedisStore implements SharedStore {
  errors = 0;
  readonly #breaker = circuitBreaker(handleAll, { halfOpenAfter: 1000, breaker: new RecentFailures() });

  constructor(
    private readonly redis: Redis | Cluster,
    private readonly prefix: string,
    private readonly logger: Logger,
  ) {
    this.#breaker.onReset(() => logger.info({}, 'Redis answers again'));
  }

  get isOpen(): boolean {
    return this.redis.status !== 'ready' || this.#breaker.state !== CircuitState.Closed;
  }

  // One command for each key, pipelined: on a Cluster, a command may not span slots.
  get(keys: readonly string[]): Promise<(string | null)[] | undefined> {
    return this.#each(keys, (key) => this.redis.get(this.#name(key)));
  }

  claim(
    keys: readonly string[],
    token: string,
    { ttlMs, unlessStored }: { ttlMs: number; unlessStored?: boolean },
  ): Promise<Claim[] | undefined> {
    return this.#each(keys, async (key) => {
      const reply = await this.#script(CLAIM, key, token, ttlMs, unlessStored ? 1 : 0);
      const [won, value] = reply as [number, string | null];
      return { won: won === 1, value };
    });
  }

  renew(keys: readonly string[], token: string, ttlMs: number): Promise<unknown> {
    return this.#each(keys, (key) => this.#script(RENEW, key, token, ttlMs));
  }

  release(releases: readonly Release[], token: string): Promise<unknown> {
    return this.#each(releases, ({ key, keep }) =>
      this.#script(RELEASE, key, token, ...(keep ? [keep.value, Math.ceil(keep.ttlMs)] : [])),
    );
  }

  async count(key: string, windowMs: number): Promise<Count | undefined> {
    const counts = await this.#each([key], async () => {
      const [calls, remainingMs] = (await this.#script(COUNT, key, windowMs)) as [number, number];
      return { calls, remainingMs };
    });
    return counts?.[0];
  }

  /** Lets the breaker close while no request needs Redis. */
  async probe(): Promise<void> {
    if (this.isOpen) await this.get(['probe']);
  }

  /** The braces are a hash tag, which keeps a lock in its value's slot. */
  #name(key: string): string {
    return `${this.prefix}{${key}}`;
  }

  #script(script: string, key: string, ...args: (string | number)[]): Promise<unknown> {
    const name = this.#name(key);
    return this.redis.eval(script, 2, name, `${name}:lock`, ...args);
  }

  async #each<T, R>(items: readonly T[], send: (item: T) => Promise<R>): Promise<R[] | undefined> {
    if (this.redis.status !== 'ready') return undefined;
    try {
      return await this.#breaker.execute(() => withDeadline(Promise.all(items.map(send)), DEADLINE_MS));
    } catch (err) {
      if (isBrokenCircuitError(err)) return undefined;
      this.errors++;
      // Only the message: ioredis attaches the command, with users' data in its arguments.
      this.logger.warn({ reason: (err as Error).message }, 'Redis failed; going on without it');
      return undefined;
    }
  }
}

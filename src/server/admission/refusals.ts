import Denque from 'denque';
import type { GraphQLRequest } from '../http/request.js';

const HOLD_MS = { min: 2000, max: 8000 };
const TICK_MS = 20;
/** In each tick, so 500 a second. Those cost little, and their clients had better know at once. */
const PROMPT = 10;
/** In each tick, so 1,250 a second, unless more have been held for the longest time. Each invites another request. */
const RELEASED = 25;
const MAX_HEAD_LENGTH = 2500;
/** One that has waited in vain has slowed its client enough. */
const MAX_AGE_MS = 5000;

/**
 * A refusal frees its connection for the next request, and reading and refusing that costs a tenth of serving it.
 * At ten times capacity, that would be all of the instance's time. So in a flood, refusals are held and let go at a
 * steady rate: it is the only way that HTTP/1.1 has to slow a client down, and a held request is small.
 */
export class Refusals {
  readonly #held = new Denque<{ send: () => void; sinceMs: number }>();
  #prompt = PROMPT;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly maxHeld: number) {}

  add(request: GraphQLRequest, send: () => void): void {
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS);
    const headLength = request.headersLength + request.incoming.url!.length;
    const nowMs = performance.now();
    if (nowMs - request.startedAtMs > MAX_AGE_MS || this.#prompt-- > 0) return send();
    if (this.#held.length >= this.maxHeld || headLength > MAX_HEAD_LENGTH) return send();
    request.body = request.responseKey = '';
    // Most of what is left is its token, which a refusal does not need.
    request.incoming.headers.authorization = undefined;
    request.incoming.rawHeaders = [];
    this.#held.push({ send, sinceMs: nowMs });
  }

  #tick(): void {
    const nowMs = performance.now();
    for (let sent = 0; this.#held.length > 0; sent++) {
      const heldMs = nowMs - this.#held.peekFront()!.sinceMs;
      if (heldMs < (sent < RELEASED ? HOLD_MS.min : HOLD_MS.max)) break;
      this.#held.shift()!.send();
    }
    this.#prompt = PROMPT;
    if (this.#held.length > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}

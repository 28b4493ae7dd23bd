import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../../index.js';

const TIMEOUT_MS = 10_000;
const ATTEMPTS = 6;
const FIRST_WAIT_MS = 100;
const MAX_WAIT_MS = 30_000;
const TRY_AGAIN = ['UNAVAILABLE', 'RATE_LIMITED', 'NO_ANSWER'];

export interface Call {
  query: string;
  variables?: object;
  token?: string;
  /** Sees everything committed before it, and is never a stale answer. */
  fresh?: boolean;
}

export interface Failure {
  code: string;
  message: string;
  retryAfterMs?: number;
}

export type Answer<Data> = { data: Data; failure?: undefined } | { data?: undefined; failure: Failure };

interface Body<Data> {
  data?: Data;
  errors?: { message: string; extensions?: Partial<Failure> }[];
}

/** Waits, but no longer than until `signal`. */
export const pause = (ms: number, signal?: AbortSignal): Promise<void> =>
  sleep(Math.max(0, ms), undefined, { signal }).catch(() => undefined);

export class Client {
  /** Failed attempts by code, whether or not a later one succeeded. */
  readonly failures = new Map<string, number>();
  /** Add it to this machine's clock for the server's, to about a second. */
  clockOffsetMs = 0;

  constructor(readonly url: string) {}

  /** A redirect is not followed: the load goes where the operator aimed it, or nowhere. */
  fetch(path: string, init?: RequestInit): Promise<Response> {
    return fetch(this.url + path, { ...init, redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) });
  }

  async once<Data>({ query, variables, token, fresh }: Call): Promise<Answer<Data>> {
    let failure: Failure;
    try {
      const response = await this.fetch('/graphql', {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          ...(token && { authorization: `Bearer ${token}` }),
          ...(fresh && { 'cache-control': 'no-cache' }),
        },
        body: JSON.stringify({ query, variables }),
      });
      this.clockOffsetMs = Date.parse(response.headers.get('date') ?? '') + 500 - Date.now() || 0;
      const body = (await response.json().catch(() => null)) as Body<Data> | null;
      const [error] = body?.errors ?? [];
      if (body?.data && !error) return { data: body.data };
      const { status } = response;
      failure = error
        ? { code: 'OTHER', ...error.extensions, message: error.message }
        : {
            code: status === 429 ? 'RATE_LIMITED' : 'NO_ANSWER',
            message: `HTTP ${status}, with no GraphQL answer.`,
            retryAfterMs: Number(response.headers.get('retry-after')) * 1000 || 0,
          };
    } catch (error) {
      const { cause, name } = error as Error & { cause?: NodeJS.ErrnoException };
      failure = { code: 'NO_ANSWER', message: `${cause?.code ?? cause?.message ?? name}.` };
    }
    this.failures.set(failure.code, (this.failures.get(failure.code) ?? 0) + 1);
    return { failure };
  }

  /** Tries again where that may help, never sooner than the server asks, and not after `stop`. */
  async retrying<Data>(call: Call, stop?: AbortSignal): Promise<Answer<Data>> {
    for (let attempt = 1; ; attempt++) {
      const answer = await this.once<Data>(call);
      const { code = '', retryAfterMs = 0 } = answer.failure ?? {};
      if (!TRY_AGAIN.includes(code) || attempt === ATTEMPTS || retryAfterMs > MAX_WAIT_MS) return answer;
      await pause(retryAfterMs + (1 + Math.random()) * FIRST_WAIT_MS * 2 ** (attempt - 1), stop);
      if (stop?.aborted) return answer;
    }
  }

  /** For a step without which the rehearsal cannot go on. */
  async must<Data>(step: string, call: Call): Promise<Data> {
    const { data, failure } = await this.retrying<Data>(call);
    if (failure) throw new SetupError(`Could not ${step}: ${failure.message}`);
    return data;
  }
}

/** Works through `items` in order, `width` at a time. */
export async function inLanes<T>(
  items: T[],
  width: number,
  work: (item: T, index: number) => Promise<unknown>,
): Promise<void> {
  const queue = items.entries();
  const lane = async (): Promise<void> => {
    for (const [index, item] of queue) await work(item, index);
  };
  await Promise.all(Array.from({ length: width }, lane));
}

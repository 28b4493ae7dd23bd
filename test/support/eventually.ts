import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Calls `attempt` until it neither throws nor returns `false`, and gives its result. Any other value,
 * `undefined` and `0` too, is a success. Past `timeoutMs` it throws the last failure.
 */
export async function eventually<T>(
  attempt: () => T | Promise<T>,
  { timeoutMs = 10_000, intervalMs = 20 } = {},
): Promise<Exclude<T, false>> {
  const deadline = performance.now() + timeoutMs;
  let failure: unknown = new Error(`No answer within ${timeoutMs} ms: ${attempt}`);
  let timer: NodeJS.Timeout | undefined;
  const expired = Symbol('expired');
  const expiry = new Promise<typeof expired>((resolve) => (timer = setTimeout(resolve, timeoutMs, expired)));

  try {
    do {
      try {
        const result = await Promise.race([attempt(), expiry]);
        if (result === expired) break;
        if (result !== false) return result as Exclude<T, false>;
        failure = new Error(`Still false after ${timeoutMs} ms: ${attempt}`);
      } catch (error) {
        failure = error;
      }
      await sleep(intervalMs);
    } while (performance.now() < deadline);
    throw failure;
  } finally {
    clearTimeout(timer);
  }
}

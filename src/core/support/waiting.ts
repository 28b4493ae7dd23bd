import { setTimeout as sleep } from 'node:timers/promises';

const GRACE_STEPS = 4;
const GRACE_STEP_MS = 10;

/**
 * Calls `onLate` after `ms`, unless the returned function is called first. The last stretch is waited in
 * steps, each a tick of the event loop: Node runs timers before it reads sockets, so with a single timer
 * a busy process would give up on replies that have arrived, or on commands that it has not yet sent.
 */
export function startDeadline(ms: number, onLate: () => void): () => void {
  let steps = GRACE_STEPS;
  const step = (): void => {
    if (steps-- > 0) timer = setTimeout(step, GRACE_STEP_MS);
    else onLate();
  };
  let timer = setTimeout(step, ms - GRACE_STEPS * GRACE_STEP_MS);
  return () => clearTimeout(timer);
}

export function withDeadline<T>(
  work: Promise<T>,
  ms: number,
  late = (): Error => new Error(`No answer within ${ms} ms.`),
): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = startDeadline(ms, () => reject(late()));
    work.then(
      (value) => (cancel(), resolve(value)),
      (error: Error) => (cancel(), reject(error)),
    );
  });
}

/** Waits before looking again at what another instance holds: 5 ms at first, doubling up to 50. */
export const backOff = (round: number): Promise<void> => sleep(Math.min(5 * 2 ** round, 50));

export interface Deferred<T> {
  promise: Promise<T>;
  resolve: (value: T) => void;
  reject: (error: unknown) => void;
}

/** `Promise.withResolvers`, which Node 20 lacks. */
export function deferred<T = void>(): Deferred<T> {
  let resolve!: Deferred<T>['resolve'];
  let reject!: Deferred<T>['reject'];
  const promise = new Promise<T>((onValue, onError) => {
    resolve = onValue;
    reject = onError;
  });
  return { promise, resolve, reject };
}

/** Only a `then` that can be called makes a promise: data may have a property of that name. */
export const isPromise = <T>(value: T | PromiseLike<T>): value is Promise<T> =>
  typeof (value as Partial<Promise<T>> | null | undefined)?.then === 'function';

/** `then`, but at once for a value that is no promise. */
export const andThen = <T, R>(value: T | Promise<T>, next: (value: T) => R | Promise<R>): R | Promise<R> =>
  isPromise(value) ? value.then(next) : next(value);

/**
 * uvu's `suite`, with three additions: what a test starts is stopped after it (what a `before` hook
 * starts, after the suite), `skip()` works, and the error of a `before` hook is shown.
 */
import { suite as uvuSuite, type Callback, type Context, type Test } from 'uvu';
import { openScope } from './cleanup.js';
import { progress } from './runner/progress.js';
import { Skip } from './skip.js';

export function suite<T = Context>(name = '', state?: T): Test<T> {
  const inner = uvuSuite<T>(name, state);
  let closeSuite: ReturnType<typeof openScope>;
  let closeTest: ReturnType<typeof openScope>;
  let setUp: Skip | Error | undefined;
  let testFailed = false;
  let anyFailed = false;

  inner.before(() => void (closeSuite = openScope()));
  inner.before.each((context) => {
    progress.starting(context.__test__);
    testFailed = false;
    closeTest = openScope();
  });

  // uvu swallows what a `before` hook throws, so it is kept, and thrown by each test instead.
  const before = (hook: Callback<T>) =>
    inner.before(async (context) => {
      try {
        if (!setUp) await hook(context);
      } catch (error) {
        setUp = asError(error);
      }
    });
  const unlessSetUpFailed = (register: (hook: Callback<T>) => void) => (hook: Callback<T>) =>
    register((context) => (setUp ? undefined : hook(context)));

  const test = (title: string, body: Callback<T>) =>
    inner(title, async (context) => {
      try {
        if (setUp) throw setUp;
        await body(context);
      } catch (error) {
        if (error instanceof Skip) return progress.skipped(title, error.message);
        testFailed = anyFailed = true;
        throw asError(error);
      }
    });

  const run = () => {
    progress.unrunSuites.delete(inner);
    // Added last, so that the suite's own `after` hooks still find everything running.
    inner.after.each(() => closeTest(testFailed));
    inner.after(() => closeSuite(anyFailed));
    inner.run();
  };
  progress.unrunSuites.add(inner);

  return Object.assign(test, {
    before: Object.assign(before, { each: unlessSetUpFailed(inner.before.each) }),
    after: Object.assign(unlessSetUpFailed(inner.after), { each: unlessSetUpFailed(inner.after.each) }),
    only: inner.only,
    skip: inner.skip,
    run,
  });
}

function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(`Threw ${String(thrown)}`);
}

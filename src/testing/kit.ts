import { mapAsyncIterator } from '@whatwg-node/promise-helpers';
import type { ExecutionResult, FormattedExecutionResult, GraphQLSchema } from 'graphql';
import { createYoga, isAsyncIterable } from 'graphql-yoga';
import { type BreakwaterOptions, useExecution } from '../adapters/index.js';
import {
  type AnyLoader,
  type Caller,
  type Command,
  Engine,
  EVERYTHING,
  Follower,
  SetupError,
} from '../core/index.js';
import { type Fixtures, StandIns } from './fixtures.js';
import { MemoryRecordStore } from './memory-record-store.js';
import { MemoryLog } from './memory-log.js';
import { MemoryStore } from './memory-store.js';

/** What is under test: a schema with its resolvers, and what `useBreakwater` would be given with it. */
export interface Subject<L, C> extends Pick<BreakwaterOptions, 'authorize' | 'isRefusal'> {
  schema: GraphQLSchema;
  loaders?: L;
  commands?: C;
  /** Whatever else the resolvers expect in their context. */
  context?: object;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- so that a test can reach into `data` without casts
export type TestResult = FormattedExecutionResult<any>;

export interface TestKit<L = Record<string, AnyLoader>> {
  /** Errors are not masked. */
  execute(query: string, variables?: Record<string, unknown>): Promise<TestResult>;
  subscribe(query: string, variables?: Record<string, unknown>): Promise<AsyncIterableIterator<TestResult>>;
  /** For the operations that follow. Null signs out. */
  signIn(userId: string | null, roles?: readonly string[]): void;
  advance(time: { seconds: number }): void;
  /**
   * Does what a trigger would when the rows behind this key change; with no arguments, when all do. A
   * command that succeeds counts as changing all. The next operation sees it, awaited or not.
   */
  changed(loader?: keyof L & string, key?: unknown): Promise<void>;
  /** Each call of a batch function so far, and so each statement that Postgres would have got. */
  readonly batches: { loader: string; keys: unknown[] }[];
  /** Each call of a command so far. */
  readonly calls: { command: string; input: unknown }[];
}

/** Runs resolvers with their real directives, DataLoaders and cache layers, and no Postgres or Redis. */
export function createTestKit<L extends Record<string, AnyLoader>, C extends Record<string, Command>>(
  subject: Subject<L, C>,
  fixtures: Fixtures<NoInfer<L>, NoInfer<C>> = {},
): TestKit<L> {
  const startedAt = new Date(fixtures.now ?? Date.now()).getTime();
  if (Number.isNaN(startedAt)) throw new SetupError(`now must be an instant, got ${String(fixtures.now)}.`);
  let advancedMs = 0;
  let caller: Caller | null = null;
  let catchingUp: Promise<void> | undefined;
  const clock = { now: () => startedAt + advancedMs, monotonic: () => performance.now() + advancedMs };

  const standIns = new StandIns(subject, fixtures as Fixtures);
  const { loaders, commands, em, batches, calls } = standIns;
  const log = new MemoryLog();
  // It polls only when asked to, so a kit needs no stopping.
  const follower = new Follower((since) => log.read(since), clock, Infinity, Infinity);
  const runClaim = (command: string, claim: unknown): Promise<unknown> => standIns.run(command, claim);
  const session = { em, query: () => Promise.reject(new SetupError('The kit runs no SQL.')) };
  const { authorize, isRefusal } = subject;
  const engine = new Engine(
    { loaders, commands, authorize, isRefusal, user: () => caller, auditRate: 0 },
    {
      starting: () => catchingUp,
      follower,
      read: (work) => work(session),
      outdate: (tag) => Promise.resolve(log.commit(tag)),
      records: new MemoryRecordStore({
        session,
        clock,
        runClaim,
        onCommit: () => log.commit(EVERYTHING),
      }),
      store: new MemoryStore(clock),
      clock,
      logger: console,
    },
  );
  const yoga = createYoga({
    schema: subject.schema,
    context: subject.context,
    plugins: [useExecution(engine)],
    maskedErrors: false,
    logging: false,
  });

  const run = async (query: string, variables?: Record<string, unknown>): Promise<unknown> => {
    const request = new yoga.fetchAPI.Request('http://localhost/graphql', { method: 'POST' });
    return await yoga.getResultForParams(
      { params: { query, variables: overTheWire(variables ?? {}) }, request },
      { waitUntil() {} },
    );
  };

  return {
    batches,
    calls,
    async execute(query, variables) {
      const result = await run(query, variables);
      if (isAsyncIterable(result)) throw new SetupError('That is a subscription: use subscribe().');
      return asSent(result);
    },
    async subscribe(query, variables) {
      const result = await run(query, variables);
      if (isAsyncIterable(result)) return mapAsyncIterator(result, asSent);
      throw (
        (result as ExecutionResult).errors?.[0] ?? new SetupError('That is no subscription: use execute().')
      );
    },
    signIn(userId, roles = []) {
      caller = userId === null ? null : { id: userId, roles };
    },
    advance({ seconds }) {
      advancedMs += seconds * 1000;
      // Subscriptions wait for an opening time on real timers, which have not moved.
      engine.watchers.wakeAll();
    },
    changed(loader, key) {
      const tag = loader === undefined ? EVERYTHING : engine.loaders.get(loader)?.keyOf(key)?.tags[0];
      if (!tag) throw new SetupError(`${JSON.stringify(key)} is not a key of a loader named ${loader}.`);
      log.commit(tag);
      const caughtUp = follower.catchUp({ urgent: true }).finally(() => {
        if (catchingUp === caughtUp) catchingUp = undefined;
      });
      return (catchingUp = caughtUp);
    },
  };
}

const overTheWire = <T>(value: T): T => JSON.parse(JSON.stringify(value)) as T;

function asSent(result: unknown): TestResult {
  const { data, errors } = result as ExecutionResult;
  return overTheWire({ data, errors });
}

import type { YogaInitialContext } from 'graphql-yoga';
import type { ClaimHandler } from '../idempotency/claim-handler.js';
import { flushIfUsed } from '../../adapters/mikro-orm/flush.js';
import type { Stats } from '../stats.js';
import type { Breakwater } from './breakwater.js';
import { Engine } from './engine.js';
import { executeDirectly } from '../operation/execute-directly.js';
import type { BreakwaterOptions } from './options.js';
import { useOperations } from '../../adapters/yoga/use-operations.js';
import { useDirectives } from '../directives/apply.js';
import { scopeOf } from '../../adapters/mikro-orm/scopes.js';
import { prefixOf } from '../postgres/scope.js';
import { useResponses } from '../../adapters/yoga/use-responses.js';
import { RealServices } from './real-services.js';

/** Gives a Yoga schema `@cache`, `@idempotent` and `@rateLimit`. */
export const useBreakwater = <Context = YogaInitialContext>(
  options: BreakwaterOptions<Context>,
): Breakwater => createBreakwater(options).breakwater;

export function createBreakwater(options: BreakwaterOptions<never>): {
  breakwater: Breakwater;
  engine: Engine;
} {
  const services = new RealServices(options);
  const engine = new Engine({ ...options, loaders: services.loaders }, services);
  services.serve(engine);
  const { follower, database, records, store, jobs } = services;
  const stop = (): Promise<void> => Promise.resolve(services.stop());

  const breakwater: Breakwater = {
    // Here and not among those added last, so that the plugins after this one wrap the resolvers that it makes.
    ...useDirectives(engine),
    onPluginInit: ({ addPlugin }) => [useOperations(engine), useResponses(engine)].forEach(addPlugin),
    onDispose: stop,
    start: async () => services.starting(),
    stop,
    stats: () => statsOf(engine, services),
    finished: (key, partition = null) =>
      follower.isConfirmed ? engine.responses?.find(prefixOf(partition) + key) : undefined,
    finishing: (key, partition = null) =>
      follower.isConfirmed ? engine.responses?.joinRevalidation(prefixOf(partition) + key) : undefined,
    execute: (request) =>
      follower.isConfirmed && !services.starting() ? executeDirectly(engine, request) : undefined,
    async read(work, partition = null) {
      await services.starting();
      return database.read((session) => work(session.em, session.query), { scope: scopeOf(partition) });
    },
    async write(work, partition = null) {
      await services.starting();
      const result = await database.write(
        async ({ em, query }) => {
          const value = await work(em, query);
          await flushIfUsed(em);
          return value;
        },
        { scope: scopeOf(partition) },
      );
      await follower.confirm({ urgent: true });
      return result;
    },
    async settle<Claim, State, Result>(
      handler: ClaimHandler<Claim, State, Result>,
      claim: Claim,
      partition = null as string | null,
    ) {
      await services.starting();
      const by = records.handlers.within(scopeOf(partition), handler);
      const arrival = { by, claim, locks: by.locks(claim), counted: { statements: 0 } };
      const { kind, result } = (await records.scheduler.join(arrival)) as { kind: string; result: Result };
      if (kind === 'made') await follower.confirm({ urgent: true });
      return result;
    },
    every: (...job) => jobs.every(...job),
    shared: {
      get: async (key) => (await store.get([`shared:${key}`]))?.[0] ?? undefined,
      set: async (key, value, ttlMs) =>
        void (await store.release([{ key: `shared:${key}`, keep: { value, ttlMs } }], '')),
    },
  };
  return { breakwater, engine };
}

function statsOf(engine: Engine, services: RealServices): Stats {
  const { follower, database, records, redisStore, logReader, filters } = services;
  const write = database.gate.stats('write');
  const { waiting, unanswered } = records.scheduler.load;
  return {
    postgresBreaker: follower.isDown ? 'open' : 'closed',
    redisBreaker: redisStore ? (redisStore.isOpen ? 'open' : 'closed') : 'none',
    redisErrors: redisStore?.errors ?? 0,
    pollAgeMs: follower.pollAgeMs,
    clockOffsetSeconds: logReader.clock.offsetMs / 1000,
    untrackedTables: [...services.catalog.untracked],
    log: { ...follower.counts },
    statements: { ...database.statements, poll: logReader.statements },
    gate: {
      read: database.gate.stats('read'),
      write: { ...write, waiting: write.waiting + waiting },
    },
    groups: { ...records.scheduler.counts, unanswered },
    loaders: Object.fromEntries(
      [...engine.loaders.values()].map(({ declared, stats }) => [declared.name, structuredClone(stats)]),
    ),
    filters: filters.stats(),
    memory: engine.memory.stats,
    responses: engine.responses?.stats ?? { entries: 0, bytes: 0, hits: 0 },
    audit: { ...engine.audit.counts },
    staleAnswers: engine.staleAnswers,
    jobs: services.jobs.stats(),
    watchers: engine.watchers.size,
  };
}

import { SetupError } from '../errors.js';
import type { ClaimHandler } from '../idempotency/claim-handler.js';
import type { Stats } from '../stats.js';
import type { BreakwaterHandle } from './handle.js';
import { Engine } from './engine.js';
import type { EngineOptions } from './options.js';
import { tenantOf } from './tenants.js';
import type { Driver } from '../postgres/driver.js';
import { prefixOf } from '../postgres/tenant.js';
import { RealServices } from './real-services.js';

export function createEngine(
  options: EngineOptions<never>,
  driver: Driver,
): { handle: BreakwaterHandle; engine: Engine } {
  const [ofEntity] =
    Object.entries(options.loaders ?? {}).find(([, loader]) => 'declare' in Object(loader)) ?? [];
  if (ofEntity && !driver.orm)
    throw new SetupError(
      `loaders.${ofEntity} is an entityLoader, which needs the option orm. With pool, use defineLoader.`,
    );
  const services = new RealServices(options, driver);
  const engine = new Engine({ ...options, loaders: services.loaders }, services);
  const { follower, database, records, store, jobs } = services;
  services.catalog.watch(engine.loaders.values());
  jobs.every('rerun subscriptions to untracked tables', 1000, () => {
    const untracked = [...engine.loaders.values()].filter(({ undeclared }) => !undeclared.isCacheable);
    return Promise.resolve(engine.watchers.wakeReadersOf(untracked.flatMap(({ tables }) => tables)));
  });

  const handle: BreakwaterHandle = {
    start: async () => services.starting(),
    stop: () => Promise.resolve(services.stop()),
    stats: () => statsOf(engine, services),
    finished: (key, partition = null) =>
      follower.isConfirmed ? engine.responses?.find(prefixOf(partition) + key) : undefined,
    finishing: (key, partition = null) =>
      follower.isConfirmed ? engine.responses?.joinRevalidation(prefixOf(partition) + key) : undefined,
    async read(work, partition = null) {
      await services.starting();
      return database.read((session) => work(session.em, session.query), { tenant: tenantOf(partition) });
    },
    async write(work, partition = null) {
      await services.starting();
      const result = await database.write(
        async (transaction) => {
          const value = await transaction.lend(() => work(transaction.em, transaction.query));
          await transaction.flush();
          return value;
        },
        { tenant: tenantOf(partition) },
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
      const arrival = {
        ...records.handlers.route(tenantOf(partition), handler, claim),
        counted: { statements: 0 },
      };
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
  return { handle, engine };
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

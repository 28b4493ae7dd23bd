import type { Cluster, Redis } from 'ioredis';
import sql from 'sql-template-tag';
import { Filters } from '../cache/bloom.js';
import { columnScan } from '../cache/column-scan.js';
import { type DeclaredLoader, resolveLoaders } from '../cache/loader.js';
import type { Read } from '../cache/shared-batches.js';
import { TenantTables } from './tenant-tables.js';
import { CatalogCheck } from '../change-log/catalog-check.js';
import { Follower, OUT_OF_REACH } from '../freshness/follower.js';
import { LogReader } from '../change-log/log-reader.js';
import { pruneLog } from '../change-log/prune.js';
import { verifyTracking } from '../change-log/verify.js';
import { PostgresRecordStore } from '../idempotency/postgres/postgres-record-store.js';
import { pruneRecords } from '../idempotency/records.js';
import { Database } from '../postgres/database.js';
import { verifyConnection } from '../postgres/verify-connection.js';
import { type Driver, queryOutsideGate } from '../postgres/driver.js';
import type { Orm } from '../postgres/orm.js';
import { connectRedis } from '../redis/connect.js';
import { RedisStore } from '../redis/redis-store.js';
import { noStore, type SharedStore } from '../redis/store.js';
import type { Clock } from '../support/clock.js';
import { Jobs } from '../support/jobs.js';
import { type Logger, throttled } from '../support/logger.js';
import type { Telemetry } from '../support/telemetry.js';
import type { Services } from './engine.js';
import type { EngineOptions } from './options.js';

const PRUNE_EVERY_MS = 60_000;
const PROBE_EVERY_MS = 1000;
const CHECK_ADDRESS_EVERY_MS = 10_000;
/** The start waits this long for Redis, so that the first requests do not bypass a Redis that is nearly ready. */
const REDIS_START_WAIT_MS = 500;

/** Postgres and Redis, and the work that runs beside requests. Nothing runs before `start()`. */
export class RealServices implements Services {
  readonly orm: Orm | undefined;
  readonly loaders: Record<string, DeclaredLoader>;
  readonly logger: Logger;
  readonly clock: Clock;
  readonly catalog: CatalogCheck;
  readonly logReader: LogReader;
  readonly follower: Follower;
  readonly database: Database;
  readonly records: PostgresRecordStore;
  readonly filters: Filters;
  readonly jobs: Jobs;
  readonly redisStore: RedisStore | undefined;
  readonly store: SharedStore;
  readonly read: Read = (work, { table, ...options }) => {
    const tenantTables = this.#tenantTables;
    const checked: typeof work =
      !tenantTables || tenantTables.hasPassed(options.tenant)
        ? work
        : (session) => tenantTables.check(session, options.tenant).then(() => work(session));
    // Loads from a table that someone has locked must leave a connection to the others.
    return this.database.read(checked, { ...options, party: { name: table, share: 'all but one' } });
  };
  readonly outdate = async (tag: string): Promise<void> =>
    void (await this.database.write(({ query }) =>
      query(sql`insert /* background */ into change_log (tag) values (${tag})`),
    ));
  telemetry: Telemetry | undefined;
  readonly #redis: Redis | Cluster | undefined;
  readonly #tenantTables: TenantTables | undefined;
  #start: Promise<void> | 'done' | undefined;

  constructor(
    private readonly options: EngineOptions<never>,
    private readonly driver: Driver,
  ) {
    const { redis, redisPrefix = 'breakwater:', staleIfErrorSeconds = 300 } = options;
    const orm = (this.orm = driver.orm);
    this.loaders = resolveLoaders(options.loaders ?? {}, orm?.instance);
    const logger = (this.logger = throttled(options.logger ?? console));
    this.catalog = new CatalogCheck(logger);
    const tenantTables = (this.#tenantTables = options.prepare && new TenantTables(this.catalog, orm));
    this.logReader = new LogReader(driver, this.catalog);
    const clock = (this.clock = options.clock ?? this.logReader.clock);
    this.follower = new Follower((since) => this.logReader.read(since), clock, staleIfErrorSeconds * 1000)
      .on('down', (err) => logger.error({ err }, 'Postgres is out of reach'))
      .on('up', () => logger.info({}, 'Postgres answers again'));
    this.database = new Database(driver, this.follower, logger, options.prepare);
    this.records = new PostgresRecordStore(this.database, clock, options.isRefusal);
    this.follower.on('down', () => this.records.scheduler.refuseAll(OUT_OF_REACH));
    this.filters = new Filters(
      this.follower,
      (column) => columnScan(this.database, column),
      logger,
      (tenant) => tenantTables?.hasPassed(tenant) ?? true,
    );
    this.jobs = new Jobs(
      logger,
      () => this.#start === 'done' && !this.follower.isDown,
      (statement) => this.database.read(({ query }) => query(statement)),
    );
    this.#redis = typeof redis === 'string' ? connectRedis(redis) : redis;
    this.#redis?.on('error', (error: Error) =>
      logger.warn({ reason: error.message }, 'Redis is out of reach'),
    );
    this.redisStore = this.#redis && new RedisStore(this.#redis, redisPrefix, logger);
    this.store = this.redisStore ?? noStore;
  }

  /** A start that failed is tried again by the next call. */
  starting(): Promise<void> | undefined {
    if (this.#start === 'done') return undefined;
    const start =
      this.#start ??
      this.#begin().then(
        () => void (this.#start = 'done'),
        (error: unknown) => {
          this.#start = undefined;
          throw error;
        },
      );
    return (this.#start = start);
  }

  stop(): void {
    this.jobs.stop();
    this.filters.stop();
    this.follower.stop();
    this.records.scheduler.refuseAll(OUT_OF_REACH);
    this.database.gate.abortAll();
    this.logReader.close();
    this.redisStore?.endpoint.close();
    if (typeof this.options.redis === 'string') this.#redis?.disconnect();
  }

  async #begin(): Promise<void> {
    const redisReady = this.redisStore?.endpoint
      .ready(AbortSignal.timeout(REDIS_START_WAIT_MS))
      .catch(() => undefined);
    const { tracer } = this.options;
    if (tracer) {
      const { Telemetry } = await import('../support/telemetry.js');
      this.database.telemetry = this.telemetry = new Telemetry(tracer);
    }
    await verifyConnection(this.driver, this.logger);
    await verifyTracking(queryOutsideGate(this.driver), Object.values(this.loaders), this.logger);
    await this.follower.catchUp();
    await redisReady;
    this.jobs.every('prune the change log', PRUNE_EVERY_MS, () => pruneLog(this.database));
    this.jobs.every('prune idempotency records', PRUNE_EVERY_MS, () => pruneRecords(this.database));
    this.jobs.every('look for a new primary', CHECK_ADDRESS_EVERY_MS, () =>
      this.database.connections.checkAddress(),
    );
    const { redisStore } = this;
    if (redisStore) this.jobs.every('probe Redis', PROBE_EVERY_MS, () => redisStore.probe());
  }
}

import type { TypeSource } from '@graphql-tools/utils';
import type { EntityClass, EntitySchema, MigrationObject, MikroORM } from '@mikro-orm/postgresql';
import { type BreakwaterOptions } from '../../adapters/index.js';
import {
  type AnyLoader,
  type BreakwaterHandle,
  type Command,
  type Logger,
  type MutationEvent,
  type MutationFailure,
  SetupError,
  type Sql,
} from '../../core/index.js';
import type { Tokens } from '../auth/tokens.js';
import type { FeatureMetric } from '../observe/metrics.js';
import type { Traffic } from '../observe/traffic.js';
import type { Development } from '../pages/development.js';
import type { GraphiqlTab } from '../pages/graphiql.js';
import type { Route } from '../pages/page.js';
import type { Settings } from '../settings.js';

/** The running server, as a feature's jobs and routes see it. */
export interface Instance {
  breakwater: BreakwaterHandle;
  settings: Settings;
  logger: Logger;
  tokens: Tokens;
  traffic: Traffic;
  development: Development | undefined;
  /** Aborted when the server has stopped. */
  stopped: AbortSignal;
  /** Runs a query in this process, signed out, so that what it loads is cached. It never rejects. */
  warm(query: string, variables?: Record<string, unknown>): Promise<void>;
  onMutation(listener: (event: MutationEvent) => void): void;
  onMutationError(listener: (failure: MutationFailure) => void): void;
  onListening(listener: (url: string) => void): void;
  /** Runs `work` once the last request has been answered, while the database is still open. */
  onStop(work: () => Promise<unknown>): void;
  /** What the features measure, by name. */
  featureMetrics: Record<string, FeatureMetric>;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- MikroORM's types are not covariant
export type Entity = EntitySchema<any> | EntityClass<any>;

/** Finds an object of one type by its id, if the caller may see it. */
export type NodeFinder = (id: string, context: never) => Promise<object | null>;

/** Does not run while Postgres is down. */
export interface Job {
  everyMs: number;
  /** Runs it on one instance at a time, not on all. That saves work, but a paused instance may still overlap. */
  lease?: boolean;
  /** `signal` is aborted when the server stops, or has lost the lease. */
  run(instance: Instance, signal: AbortSignal): Promise<void>;
}

/** What a feature makes of its own settings, for one server. */
export interface Configured {
  /** Kept out of the errors that the server logs. */
  secrets?: readonly string[];
  /** Runs once the database is migrated, before the server listens. */
  start?(instance: Instance): Promise<void>;
  jobs?: Record<string, Job>;
  /** By name, to which `breakwater_` is prefixed. */
  metrics?: Record<string, FeatureMetric>;
}

/** Writes without effect, which the server sends itself before it listens, so that their code is compiled. */
export interface WarmUpWrites {
  /** Each takes `$key` and `$id`, and must be refused for an id that does not exist. */
  mutations: readonly string[];
  /** Those that the mutations need. No other feature takes part, and no plugin. */
  features: readonly Feature[];
}

/** One part of an API, with all that is its own. */
export interface Feature<L extends Record<string, AnyLoader> = Record<string, AnyLoader>> {
  name: string;
  typeDefs?: TypeSource;
  resolvers?: object;
  loaders?: L;
  commands?: Record<string, Command>;
  /** Which results of the mutations among its `resolvers` are rolled back. Default: the server's option. */
  isRefusal?: BreakwaterOptions['isRefusal'];
  /**
   * Its resolvers learn the user from `caller()` alone, so a public answer that they had a part in may be kept and
   * given to others. Default: the server's option, or else false.
   */
  finishedResponses?: boolean;
  /** False if its mutations write through `context.em` alone, and so need no async hooks. Default: the server's option. */
  transactionContext?: boolean;
  /** Closes the tables of its `entities` to the roles that a database's own HTTP API runs as. */
  privateTables?: boolean;
  entities?: readonly Entity[] | Record<string, Entity>;
  /** Run in this order, after those of the features before it. */
  migrations?: readonly MigrationObject[];
  /** The SQL functions that it calls, as in `next_ticket(uuid)`. `doctor` checks that the role may. */
  functions?: readonly string[];
  /** By name. */
  jobs?: Record<string, Job>;
  /** Reads its own settings, before anything is opened. For a wrong one it throws a `SetupError`. */
  configure?(env: NodeJS.ProcessEnv): Configured;
  /** By path, for GET and HEAD, or by method and path, as in `POST /hooks/payments`. */
  routes?(instance: Instance): Record<string, Route>;
  /** By the name of a type that implements `Node`. `Query.node` asks them all. */
  nodes?: Record<string, NodeFinder>;
  /** Queries to run before the server listens. */
  warmUp?: readonly string[];
  warmUpWrites?: WarmUpWrites;
  /** For `check`: selects `table`, `id`, `counter`, `counted` and `actual` for each of its counters. */
  audit?: Sql;
  /** By title. */
  graphiqlTabs?: Record<string, GraphiqlTab>;
  /** Under `breakwater dev`, runs after the migrations. */
  addSampleData?(orm: MikroORM): Promise<unknown>;
}

/** The type of a feature's loaders, for the context of another's resolvers. */
export type LoadersOf<F extends Feature> = NonNullable<F['loaders']>;

const SWITCHES = ['finishedResponses', 'transactionContext', 'privateTables'] as const;
const PARTS =
  `name typeDefs resolvers loaders commands isRefusal entities migrations functions jobs configure routes nodes
  warmUp warmUpWrites audit graphiqlTabs addSampleData ${SWITCHES.join(' ')}`.split(/\s+/);

export function defineFeature<L extends Record<string, AnyLoader>>(feature: Feature<L>): Feature<L> {
  if (typeof feature?.name !== 'string' || !feature.name) throw new SetupError('A feature needs a name.');
  const unknown = Object.keys(feature).find((part) => !PARTS.includes(part));
  if (unknown) throw new SetupError(`Feature ${feature.name}: "${unknown}" is none of ${PARTS.join(', ')}.`);
  const { isRefusal } = feature;
  if (isRefusal !== undefined && typeof isRefusal !== 'function')
    throw new SetupError(`Feature ${feature.name}: isRefusal must be a function, got ${typeof isRefusal}.`);
  // A switch must be a boolean, because the text "false" would count as true.
  const odd = SWITCHES.find((name) => feature[name] !== undefined && typeof feature[name] !== 'boolean');
  if (odd)
    throw new SetupError(
      `Feature ${feature.name}: ${odd} must be true or false, got ${typeof feature[odd]}.`,
    );
  checkJobs(feature.name, feature.jobs);
  return feature;
}

export function checkJobs(feature: string, jobs: Record<string, Job> = {}): void {
  // Node would run a timer with any other interval every millisecond.
  const job = Object.entries(jobs).find(([, { everyMs }]) => !(everyMs > 0 && everyMs < 2e9));
  if (job) throw new SetupError(`Feature ${feature}: job ${job[0]} needs an everyMs from 1 to 2e9.`);
}

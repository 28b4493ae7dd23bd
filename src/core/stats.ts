import type { JobStats } from './support/jobs.js';

/** The layer that answered a load. `mutex` means that it waited for another instance's result. */
export type Source = 'malformed' | 'memory' | 'bloom' | 'flight' | 'redis' | 'mutex' | 'postgres';

export interface LoaderStats {
  answers: Record<Source, number>;
  /** "Not found" answered from a cached entry. */
  negativeHits: number;
  mutexWaits: number;
  refreshes: number;
  failedRefreshes: number;
  /** Cached values that the audit found to be wrong. */
  mismatches: number;
}

export interface LaneStats {
  running: number;
  waiting: number;
  refused: number;
}

export interface FilterStats {
  /** `table.column` */
  name: string;
  /** False while it is bypassed: until first built, and after a gap in the log. */
  ready: boolean;
  ids: number;
  bytes: number;
  estimatedFalsePositiveRate: number;
  refusals: number;
  /** Ids that it let through and Postgres did not have. */
  falsePositives: number;
}

/** One instance's state. Counts are totals since it started. */
export interface Stats {
  /** Sent by this instance. `BEGIN` and `COMMIT` count. */
  statements: { read: number; write: number; poll: number };
  gate: { read: LaneStats; write: LaneStats };
  /** `unanswered`: the writes that are in a counter's queue now, or in its transaction. */
  groups: { settled: number; claims: number; unanswered: number };
  postgresBreaker: 'closed' | 'open';
  redisBreaker: 'closed' | 'open' | 'none';
  redisErrors: number;
  /** Since the last good poll began. */
  pollAgeMs: number;
  /** How far this machine's clock is ahead of Postgres's. Answers go by Postgres's. */
  clockOffsetSeconds: number;
  /** Tables that loaders read and whose trigger is missing or off. Nothing that reads one is cached. */
  untrackedTables: string[];
  /** Rows read from the change log, and the times that some may have been missed. */
  log: { changes: number; gaps: number };
  loaders: Record<string, LoaderStats>;
  filters: FilterStats[];
  memory: { entries: number; bytes: number };
  responses: { entries: number; bytes: number; hits: number };
  /** Hits that were loaded again and compared, and those of them that differed. */
  audit: { checked: number; mismatches: number };
  staleAnswers: number;
  /** Background work, by name. */
  jobs: Record<string, JobStats>;
  /** Live subscriptions that are waiting for a change. */
  watchers: number;
}

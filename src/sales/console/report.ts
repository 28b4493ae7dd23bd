// The body of /console/data. The page imports these types too.

export type Counts = Record<string, number>;

/** One second of an instance's life, or of the fleet's. */
export interface Sample {
  atMs: number;
  /** Events a second, since the sample before. */
  rates: Counts;
  postgresDown: boolean;
  /** Null without Redis. */
  redisDown: boolean | null;
  pollAgeMs: number;
  /** Reads and writes that are queued for a Postgres connection. */
  waiting: number;
  /** Totals since the process started. */
  audit: { checked: number; mismatches: number };
  /** The lag of the receiver that is furthest behind. Null without receivers. */
  webhookLagSeconds: number | null;
}

/** One process. A restart gives an instance a new id. */
export interface Identity {
  id: string;
  /** Its host and port. */
  name: string;
  version: string;
  startedAtMs: number;
}

export interface Member extends Identity {
  /** The ids that this instance had before each of its recent restarts. */
  earlierIds: string[];
  /** `unknown` while this instance cannot ask Postgres, where the others report. */
  state: 'live' | 'silent' | 'stopped' | 'unknown';
  /** The time since its last heartbeat. */
  silentMs: number;
  latest: Sample | undefined;
}

export interface Counters {
  title: string;
  total: number;
  remaining: number;
  /** Null for an activity. */
  held: number | null;
  sold: number;
  waiting: number;
  refusal: 'CLOSED' | 'CALLED_OFF' | 'PAUSED' | 'NOT_OPEN' | 'DELETED' | null;
}

/** A sale has no counters if it was deleted, or Postgres went down, before the console first read it. */
export type Sale = Partial<Counters> & { id: string; outcomes: Counts };

export interface Report {
  nowMs: number;
  fleet: {
    /** False when Postgres did not answer in time. The other instances are then shown as last known. */
    isCurrent: boolean;
    members: Member[];
    /** The fleet's totals, or the samples of the instance that was asked for. A second without any is left out. */
    samples: Sample[];
  };
  sales: Sale[];
  salesAreCurrent: boolean;
}

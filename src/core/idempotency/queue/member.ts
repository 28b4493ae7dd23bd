import type { StatementCount } from '../../postgres/database.js';
import type { Party } from '../../protection/gate.js';
import type { Span } from '../../support/telemetry.js';
import type { Deferred } from '../../support/waiting.js';
import type { Lock } from '../locks.js';
import type { Attempt, Settlement } from '../record-store.js';

/** A claim handler within one tenant, or one call of an `inTurn` resolver. */
export interface Runner {
  /** Its share of the connections, while its queue is ready. */
  readonly party: Party;
  readonly isTurn: boolean;
  /** Runs one transaction, and gives a verdict for each member. It never rejects. */
  run(dispatch: Dispatch): Promise<Verdict[]>;
}

/** What decides a write's queue. It changes when a claim is requeued. */
export interface Route {
  by: Runner;
  claim?: unknown;
  /** In lock order. */
  locks: readonly Lock[];
}

export interface Arrival extends Route {
  /** Background work has none. */
  attempt?: Attempt;
  counted: StatementCount;
  span?: Span;
  urgent?: boolean;
}

/** A write in a queue. */
export interface Member extends Arrival {
  /** Queues are sorted by this: urgent writes first, and otherwise in order of arrival. */
  readonly position: number;
  readonly deadlineMs: number;
  readonly settled: Deferred<Settlement>;
  requeues?: number;
}

/** The members that go to Postgres in one transaction, and what that does about their locks. */
export interface Dispatch {
  members: Member[];
  party: Party;
  mode: 'lock-free' | 'skip busy' | 'wait for first' | 'wait for all';
}

/** What became of one member in one transaction. */
export type Verdict =
  | (Settlement & { needsLock?: boolean })
  | { kind: 'failed'; error: unknown }
  /** It is to be tried again: by another route, with its locks, or after the write that has its key. */
  | { kind: 'again'; route?: Route; needsLock?: boolean }
  /** Another transaction holds these, of the locks that it named. */
  | { kind: 'busy'; locks: readonly Lock[] }
  /** It timed out on a lock that it did not name. `subject` is for the message. */
  | { kind: 'blocked'; subject: string; isTable: boolean };

export const isSettled = (verdict: Verdict): verdict is Extract<Verdict, Settlement> =>
  verdict.kind === 'made' || verdict.kind === 'refused' || verdict.kind === 'found';

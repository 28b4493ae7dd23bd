// The states of a queue. The table in docs/architecture.md is `next` here, and `#move` in the planner.
import type { Runner } from './member.js';

/** Instances pass a hot counter round in milliseconds. A lock that is held for this long may be held for good. */
const STUCK_AFTER_MS = 250;
const RETRY_MS = 100;

/** A lock that a transaction did not get. Only a named one can be skipped in a shared transaction. */
export interface Obstacle {
  kind: 'named' | 'unnamed' | 'table';
  subject: string;
}

export type Idle =
  | { kind: 'ready' }
  | { kind: 'waiting'; obstacle: Obstacle; sinceMs: number }
  | { kind: 'stuck'; obstacle: Obstacle; retryAtMs: number; by: Runner };

export interface Running {
  kind: 'running';
  from: Idle;
  by: Runner;
  /** Its writes passed others, which are stuck on a lock that these may not need. */
  overtakes: boolean;
}

export type State = Idle | Running;

export const READY: Idle = { kind: 'ready' };

/** The state after a transaction, which met `obstacle` or got through. */
export function next({ from, by, overtakes }: Running, obstacle: Obstacle | undefined, nowMs: number): Idle {
  if (!obstacle) return overtakes ? from : READY;
  const sinceMs = from.kind === 'waiting' ? from.sinceMs : nowMs;
  return from.kind === 'stuck' || obstacle.kind === 'table' || nowMs - sinceMs >= STUCK_AFTER_MS
    ? { kind: 'stuck', obstacle, retryAtMs: nowMs + RETRY_MS, by }
    : { kind: 'waiting', obstacle, sinceMs };
}

export function obstacleOf(state: State): Obstacle | undefined {
  if (state.kind === 'running') return obstacleOf(state.from);
  return state.kind === 'ready' ? undefined : state.obstacle;
}

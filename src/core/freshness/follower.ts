import { EventEmitter } from 'node:events';
import { unavailable } from '../errors.js';
import type { Clock } from '../support/clock.js';
import { withDeadline } from '../support/waiting.js';
import { KnownChanges, type Poll } from './known-changes.js';
import { Poller } from './poller.js';
import type { Snapshot } from './snapshot.js';
import { withAnyTags } from './tags.js';

/** Reads what became visible after `since`. If that is of another epoch, the poll has no changes. */
export type ReadLog = (since: Snapshot) => Promise<Poll>;

/** How far cached values can be relied on: fully, only if marked stale, or not at all. */
export type Freshness = 'confirmed' | 'stale' | 'unusable';

const POLL_INTERVAL_MS = 100;
const WINDOW_MS = 250;
const CONFIRM_WAIT_MS = 500;

export const OUT_OF_REACH = 'The database is out of reach. Try again shortly.';

interface Events {
  /** `gap`: rows may also have changed that no tag names. */
  polled: [changes: Poll['changes'], gap: boolean];
  down: [cause: unknown];
  up: [];
}

/** Follows the change log, and knows how recently it last did. */
export class Follower extends EventEmitter<Events> {
  readonly changes = new KnownChanges();
  readonly counts = { changes: 0, gaps: 0 };
  /**
   * Is called once a poll's changes are known, with the snapshot of the poll before. Until what it gives has resolved,
   * the poll confirms nothing and nobody who waits for it goes on.
   */
  hold: ((before: Snapshot) => Promise<void> | undefined) | undefined;
  /** `lagging`: a wait for a poll ran out. `down`: a poll failed. A good poll ends both. */
  #state: 'following' | 'lagging' | 'down' | 'stopped' = 'following';
  #pollsBegun = 0;
  #lastGood = { number: 0, beganAt: -Infinity };
  /** Polls up to this one may have missed a commit that this instance acknowledged. */
  #distrustThrough = 0;
  #confirming: { poll: Promise<void>; freshness: Promise<Freshness> } | undefined;
  readonly #poller: Poller;

  constructor(
    private readonly readLog: ReadLog,
    private readonly clock: Clock,
    private readonly staleIfErrorMs: number,
    pollIntervalMs = POLL_INTERVAL_MS,
  ) {
    super();
    this.#poller = new Poller(() => this.#poll(), clock, pollIntervalMs);
  }

  get isDown(): boolean {
    return this.#state === 'down' || this.#state === 'stopped';
  }

  /** From when the poll began, not when it ended: it knows nothing of commits made while it ran. */
  get pollAgeMs(): number {
    return this.clock.monotonic() - this.#lastGood.beganAt;
  }

  get isConfirmed(): boolean {
    return this.pollAgeMs < WINDOW_MS && this.#lastGood.number > this.#distrustThrough;
  }

  /** Resolves once everything committed before the call is known. Rejects with `UNAVAILABLE`. */
  catchUp({ urgent = false } = {}): Promise<void> {
    return this.isDown ? Promise.reject(unavailable(OUT_OF_REACH)) : this.#poller.next(urgent);
  }

  /** The freshness of cached values for a request that begins now. It waits only when polls are late. */
  freshness(): Freshness | Promise<Freshness> {
    if (this.isConfirmed) return 'confirmed';
    return this.#state === 'following' ? this.confirm({ urgent: false }) : this.#unconfirmed();
  }

  /** Catches up if that is quick. If not, nothing counts as confirmed until a later poll succeeds. */
  confirm(options: { urgent: boolean }): Promise<Freshness> {
    const poll = this.catchUp(options);
    // Those who share a poll share its deadline too, rather than setting a timer each.
    if (this.#confirming?.poll !== poll) this.#confirming = { poll, freshness: this.#freshnessAfter(poll) };
    return this.#confirming.freshness;
  }

  stop(): void {
    this.#state = 'stopped';
    this.#poller.stop(unavailable(OUT_OF_REACH));
  }

  async #freshnessAfter(poll: Promise<void>): Promise<Freshness> {
    const begunBefore = this.#pollsBegun;
    try {
      await withDeadline(poll, CONFIRM_WAIT_MS);
      return 'confirmed';
    } catch {
      this.#distrustThrough = Math.max(this.#distrustThrough, begunBefore);
      if (this.#state === 'following') this.#state = 'lagging';
      return this.#unconfirmed();
    }
  }

  #unconfirmed(): Freshness {
    return this.pollAgeMs < this.staleIfErrorMs ? 'stale' : 'unusable';
  }

  async #poll(): Promise<void> {
    const began = { number: ++this.#pollsBegun, beganAt: this.clock.monotonic() };
    try {
      await this.#advance();
    } catch (cause) {
      if (!this.isDown) {
        this.#state = 'down';
        this.emit('down', cause);
      }
      throw unavailable(OUT_OF_REACH);
    }
    this.#lastGood = began;
    const was = this.#state;
    if (was !== 'stopped') this.#state = 'following';
    if (was === 'down') this.emit('up');
  }

  async #advance(): Promise<void> {
    const known = this.changes.snapshot;
    let poll = await this.readLog(known);
    const newEpoch = poll.snapshot.epoch !== known.epoch;
    if (newEpoch) {
      // From the horizon rather than from now, so that what other instances have put in Redis can be used.
      const { horizon } = poll;
      poll = await this.readLog(horizon);
      if (poll.snapshot.epoch !== horizon.epoch) throw new Error('The database restarted again.');
      this.changes.restartFrom(horizon);
    }
    const changes = withAnyTags(poll.changes);
    const gap = this.changes.apply({ ...poll, changes }) || newEpoch;
    for (const xids of poll.changes.values()) this.counts.changes += xids.length;
    if (gap && this.#lastGood.number > 0) this.counts.gaps++;
    this.emit('polled', changes, gap);
    const held = gap ? undefined : this.hold?.(known);
    if (held) await held;
  }
}

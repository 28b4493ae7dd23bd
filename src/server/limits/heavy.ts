import { nextTick } from 'node:process';
import type { Meter } from './meter.js';

const STEP = 500;
/** In each tick of the event loop, for all of them together. A sign-up needs about ten turns. */
const TURN = { steps: 8, ms: 8 };
const MAX_WAIT_MS = 5000;
/** Up to here an operation may be an ordinary page, and is not left behind the largest. */
const MODEST_BYTES = 1024 * 1024;
/** The share of the memory up to which one may grow. What is left over lets smaller ones in. */
const SHARE = { modest: 0.75, large: 0.5 };

interface Member {
  meter: Meter;
  /** What its request takes, apart from what the meter counts. */
  ownBytes: number;
  /** All that it took when it was last weighed. */
  bytes: number;
  /** While it waits for fuel. */
  askedAtMs: number | undefined;
}

/**
 * The operations that have outgrown a permit in admission. They run in steps, a few in each tick of the event loop,
 * within one bound on their memory. The oldest is outside that bound and may always go on, up to the limits on
 * one request. Otherwise all could be half done, with no room for any to finish.
 */
export class HeavyOperations {
  /** Those that were stopped for want of room. */
  shed = 0;
  /** Oldest first. */
  readonly #members = new Map<Meter, Member>();
  /**
   * The sum of their `bytes`. One is weighed around each of its steps, and all at the start of a turn, since loads
   * end meanwhile. In a flood there are thousands, and weighing them all for each step took 40% of the time.
   */
  #bytes = 0;
  #scheduled = false;
  #modestGoesFirst = false;

  constructor(
    private readonly maxBytes: number,
    private readonly inLaterTick: (work: () => void) => void = setImmediate,
  ) {}

  get size(): number {
    return this.#members.size;
  }

  get bytes(): number {
    return this.#bytes;
  }

  get isCrowded(): boolean {
    return this.#boundedBytes() > this.maxBytes * SHARE.large;
  }

  has(meter: Meter): boolean {
    return this.#members.has(meter);
  }

  /** Returns whether there was room. If not, it has stopped the meter. */
  enter(meter: Meter, ownBytes: number): boolean {
    const member = { meter, ownBytes, bytes: meter.bytes + ownBytes, askedAtMs: undefined };
    if (this.size > 0 && this.#boundedBytes() + member.bytes > this.maxBytes) {
      this.#refuse(member);
      return false;
    }
    this.#members.set(meter, member);
    this.#bytes += member.bytes;
    return true;
  }

  /** Gives a member its next step in a later turn. */
  ask(meter: Meter): void {
    this.#members.get(meter)!.askedAtMs = performance.now();
    this.#weigh(meter);
    this.#schedule();
  }

  leave(meter: Meter): void {
    const member = this.#members.get(meter);
    if (!member) return;
    this.#members.delete(meter);
    this.#bytes -= member.bytes;
    this.#schedule();
  }

  /** Stops those that have waited too long, and looks for room that loads have freed by ending. */
  review(): void {
    const nowMs = performance.now();
    for (const member of this.#members.values())
      if (nowMs - (member.askedAtMs ?? nowMs) > MAX_WAIT_MS) this.#refuse(member);
    this.#schedule();
  }

  #schedule(): void {
    if (this.#scheduled || this.size === 0) return;
    this.#scheduled = true;
    this.inLaterTick(() => void this.#runSome());
  }

  async #runSome(): Promise<void> {
    const endMs = performance.now() + TURN.ms;
    for (const meter of this.#members.keys()) this.#weigh(meter);
    let member = this.#next();
    for (let steps = 1; member; steps++) {
      member.askedAtMs = undefined;
      member.meter.give(STEP);
      // Lets the step's promises run, so that their time and their values count before the next step.
      await new Promise((resolve) => nextTick(resolve));
      this.#weigh(member.meter);
      if (steps === TURN.steps || performance.now() > endMs) break;
      member = this.#next();
    }
    this.#scheduled = false;
    if (member) this.#schedule();
  }

  /** Steps go in turn to the oldest that may grow, and to the oldest that is modest. */
  #next(): Member | undefined {
    const share = this.#boundedBytes() / this.maxBytes;
    let first: Member | undefined;
    let isOldest = true;
    this.#modestGoesFirst = !this.#modestGoesFirst;
    for (const member of this.#members.values()) {
      const isModest = member.bytes < MODEST_BYTES;
      if (member.askedAtMs !== undefined && (isOldest || share < (isModest ? SHARE.modest : SHARE.large))) {
        if (isModest || !this.#modestGoesFirst) return member;
        first ??= member;
      }
      isOldest = false;
    }
    return first;
  }

  /** Does nothing for one that has left. */
  #weigh(meter: Meter): void {
    const member = this.#members.get(meter);
    if (!member) return;
    const bytes = meter.bytes + member.ownBytes;
    this.#bytes += bytes - member.bytes;
    member.bytes = bytes;
  }

  #boundedBytes(): number {
    const [oldest] = this.#members.values();
    return oldest ? this.#bytes - oldest.bytes : 0;
  }

  #refuse(member: Member): void {
    this.shed++;
    member.askedAtMs = undefined;
    member.meter.stop('memory');
  }
}

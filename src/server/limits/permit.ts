import type { HeavyOperations } from './heavy.js';
import { Meter } from './meter.js';

/** A field that waits for a load holds about 1 KB, so at the default limit a full lane holds 50 MB. */
const VALUES_PER_UNIT = 20;
const BYTES_PER_UNIT = 20_000;
/** An operation that needs more fuel than this is heavy. */
const LIGHT_VALUES = 1000;
const GROWTH_VALUES = 100;
/** Nothing starts in a full lane, but what is running may grow this far, so that a rush does not make it heavy. */
const OVERFILL = 1.25;

/** The operations that run in one of admission's lanes, in units of a small operation. */
export interface Running {
  running: number;
  readonly maxRunning: number;
  /** To be called when `running` has fallen. */
  readonly onRoom: () => void;
}

/**
 * A request's permit among the running operations. Its weight follows the fuel that its meters are given. One that
 * turns out heavy gives its weight back and joins the heavy operations, so that it holds up no small request.
 */
export class Permit {
  /** Its request does nothing more until its token has been checked. */
  awaitsToken = false;
  #weight = 0;
  #fuelGiven = 0;
  #weighed = false;
  #ended = false;
  /** A batch's reads share one meter and its mutations another, so that reads cannot use up a mutation's limits. */
  #reads: Meter | undefined = undefined;
  #writes: Meter | undefined = undefined;

  constructor(
    private readonly lane: Running,
    private readonly heavy: HeavyOperations,
    /** What the request weighs before it has made anything. */
    readonly ownWeight: number,
  ) {
    this.#add(ownWeight);
  }

  get isSmall(): boolean {
    return this.#weighed && this.#weight <= 1;
  }

  /** It was given a kept answer, and executes nothing. */
  noteKept(): void {
    this.#weighed = true;
  }

  /**
   * The meter for an operation whose answer is estimated at this many fields. The estimate is weighed at once: a query
   * is cheap to start when it first waits for a poll, so thousands would be let in, and then all go on together.
   */
  meter(fields: number, mutates: boolean): Meter {
    this.#weighed = true;
    const waitsAtOnce = fields > LIGHT_VALUES && this.heavy.isCrowded;
    const wanted = waitsAtOnce ? 0 : Math.min(fields, LIGHT_VALUES - this.#fuelGiven);
    const units = Math.max(Math.floor(wanted / VALUES_PER_UNIT), 0);
    // With even a little fuel it could start several pages, whose rows are loaded before anything can count them.
    const fuel = waitsAtOnce && !mutates ? 0 : (units + 1) * VALUES_PER_UNIT;
    this.#add(units);
    this.#fuelGiven += waitsAtOnce ? LIGHT_VALUES : fuel;
    const meter = mutates
      ? (this.#writes ??= new Meter(0, this.#supply))
      : (this.#reads ??= new Meter(0, this.#supply));
    meter.fuel += meter.stoppedBy ? 0 : fuel;
    if (this.#ended) this.end();
    return meter;
  }

  /** Gives its weight back early, for a write that has gone on to wait in another bounded queue. */
  readonly release = (): void => {
    // Its payload must ask for the rest, since a thousand writes can come out of one transaction together.
    if (this.#writes && this.#writes.fuel > VALUES_PER_UNIT) {
      this.#fuelGiven -= this.#writes.fuel - VALUES_PER_UNIT;
      this.#writes.fuel = VALUES_PER_UNIT;
    }
    this.#giveBack();
  };

  /** It has been answered. An execution that is still going, past its deadline, skips the rest. */
  end(): void {
    this.#ended = true;
    if (this.#reads) this.#stop(this.#reads);
    if (this.#writes) this.#stop(this.#writes);
    this.#giveBack();
  }

  readonly #supply = (meter: Meter): number => {
    const { lane, heavy } = this;
    if (!heavy.has(meter)) {
      // Long text overdraws a meter.
      const fuel = GROWTH_VALUES - meter.fuel;
      const units = Math.ceil(fuel / VALUES_PER_UNIT);
      if (this.#fuelGiven + fuel <= LIGHT_VALUES && lane.running + units <= lane.maxRunning * OVERFILL) {
        this.#fuelGiven += fuel;
        this.#add(units);
        return GROWTH_VALUES;
      }
      if (!heavy.enter(meter, this.ownWeight * BYTES_PER_UNIT)) return 0;
      this.#giveBack();
    }
    heavy.ask(meter);
    return 0;
  };

  #stop(meter: Meter): void {
    meter.stop('memory');
    this.heavy.leave(meter);
  }

  #add(units: number): void {
    this.#weight += units;
    this.lane.running += units;
  }

  #giveBack(): void {
    this.#add(-this.#weight);
    this.lane.onRoom();
  }
}

import type { GraphQLError } from 'graphql';
import type { Operation } from '../../core/index.js';
import { lengthOf } from './length.js';
import { type LimitName, maxOf } from './limits.js';

const MAX_VALUES = maxOf('values');
const MAX_LENGTH = maxOf('answer');

/** An error takes about as much time and memory as this many values. */
export const VALUES_PER_ERROR = 25;
/** Text takes memory and time when it is written, so this many characters take the fuel of one value. */
const CHARACTERS_PER_VALUE = 256;
/** With resolvers of this weight at work, an operation starts no more until half have answered. */
const MAX_WAITING = 2000;
/**
 * A field that has waited leaves its load behind until the operation ends. A page or a list leaves more, by its
 * weight: a page of 100 keeps about 40 KB of keys and cursors, whichever fields are selected.
 */
const BYTES = { value: 64, character: 2, waited: 300, waitedWeight: 100, waiting: 800 };

/** A limit on one request, or `memory`, which all running operations share. */
export type Stop = Extract<LimitName, 'values' | 'answer' | 'loaded'> | 'memory';

/** Gives a meter fuel at once, or returns 0 and calls its `give` or `stop` later. */
export type Supply = (meter: Meter) => number;

/**
 * Counts what an execution makes, as it makes it. The execution spends a unit of fuel on each field and each item
 * of a list, and pauses when it has none. That is how it is held to the limits, and how it is made to take turns.
 */
export class Meter {
  /** Fields, items of lists, and errors by their weight. */
  values = 0;
  /** Of the keys and the text in the answer. */
  length = 0;
  /** Fields that are bound to be started, under an executor that cannot pause within a list. */
  promised = 0;
  stoppedBy: Stop | undefined = undefined;
  /** Its operations' loads count too: a row can be long though only its id is selected. */
  readonly operations: Operation[] = [];
  #bytesLeftBehind = 0;
  #waiting = 0;
  #pausedFor: 'fuel' | 'resolvers' | undefined = undefined;
  #resumes: (() => void)[] | undefined = undefined;

  constructor(
    public fuel = 0,
    private readonly supply: Supply = () => MAX_WAITING,
  ) {}

  /** An estimate of the memory that its operations hold. */
  get bytes(): number {
    const length = Math.min(this.length, MAX_LENGTH) + this.#loadedLength;
    const made = this.values * BYTES.value + length * BYTES.character;
    return made + this.#bytesLeftBehind + (this.#waiting + this.promised) * BYTES.waiting;
  }

  get #loadedLength(): number {
    return this.operations.reduce((sum, { dependencies }) => sum + dependencies.loadedLength, 0);
  }

  countText(length: number): void {
    this.length += length;
    if (length >= CHARACTERS_PER_VALUE) this.fuel -= Math.floor(length / CHARACTERS_PER_VALUE);
  }

  /** A list counts as soon as its length is known, so that one that is too long is dropped at once. */
  countItems(count: number): void {
    this.values = Math.min(this.values + count, MAX_VALUES + 1);
    if (this.values > MAX_VALUES) this.stop('values');
  }

  /** For an error that will be in the answer. */
  countError(error: GraphQLError): void {
    this.values += VALUES_PER_ERROR;
    this.countText(error.message.length + lengthOf(error.path) + 25 * (error.locations?.length ?? 0));
    this.check();
  }

  beginWait(weight: number): void {
    this.#bytesLeftBehind += BYTES.waited + (weight - 1) * BYTES.waitedWeight;
    this.#waiting += weight;
    if (this.#waiting >= MAX_WAITING) this.fuel = 0;
  }

  endWait(weight: number): void {
    this.#waiting -= weight;
    if (this.#pausedFor === 'resolvers' && this.#waiting < MAX_WAITING / 2) this.give(0);
  }

  /** Stops it if it is over a limit. */
  check(): void {
    if (this.values + this.promised > MAX_VALUES) this.stop('values');
    else if (this.length > MAX_LENGTH) this.stop('answer');
  }

  /** For an execution that has no fuel: whether it may go on now. */
  refuel(): boolean {
    this.check();
    // Only here, and not at the end: an answer that is whole frees its rows sooner than a refusal would.
    if (this.#loadedLength > maxOf('loaded')) this.stop('loaded');
    if (this.stoppedBy || this.#pausedFor) return false;
    if (this.#waiting >= MAX_WAITING) this.#pausedFor = 'resolvers';
    else if ((this.fuel = this.supply(this)) > 0) return true;
    else if (!this.stoppedBy) this.#pausedFor = 'fuel';
    return false;
  }

  /** Calls `resume` once, when the pause ends. */
  afterPause(resume: () => void): void {
    (this.#resumes ??= []).push(resume);
  }

  give(fuel: number): void {
    const resumes = this.#resumes;
    this.fuel = fuel;
    this.#pausedFor = this.#resumes = undefined;
    if (resumes) for (const resume of resumes) resume();
  }

  /** Its executions skip the rest of their work, and end once the resolvers that have started do. */
  stop(by: Stop): void {
    this.stoppedBy ??= by;
    this.give(0);
  }
}

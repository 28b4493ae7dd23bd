import { MAX_PAGE_SIZE } from '../limits/limits.js';

const MIN_WEIGHT = 4;
const MAX_WEIGHT = 500;
/** An item that has not been opened is little more than a pointer. */
const ITEMS_PER_VALUE = 16;
/** So that one long list is soon forgotten, and the field's loads are batched again. */
const DECAY = 7 / 8;

/** With the meter's bound on resolvers at work, about 500 rows are being loaded at once. */
const WEIGHT_PER_ROW = 4;

/** A page's resolver may load all its rows, however few of their fields are selected. */
export const weightOfPage = (first: unknown): number =>
  WEIGHT_PER_ROW * (typeof first === 'number' ? Math.min(Math.max(first, 1), MAX_PAGE_SIZE) : MAX_PAGE_SIZE);

const lengths = new WeakMap<object, { recent: number }>();

/**
 * Weighs a call of a list's resolver before it is made. A list can be counted only once it exists, so a thousand
 * calls that each make a long one would fill the heap first. The longer a field's recent lists, the fewer calls
 * of it run at once.
 */
export class ListCalls {
  readonly #length: { recent: number };

  constructor(
    definition: object,
    /** The same list is selected under another alias, which pages seldom do. */
    private readonly isRepeat: boolean,
  ) {
    this.#length = lengths.get(definition) ?? { recent: 0 };
    lengths.set(definition, this.#length);
  }

  /** In values. */
  get weight(): number {
    const expected = MIN_WEIGHT + Math.floor(this.#length.recent / ITEMS_PER_VALUE);
    return this.isRepeat ? MAX_WEIGHT : Math.min(expected, MAX_WEIGHT);
  }

  note(length: number): void {
    this.#length.recent = Math.max(length, Math.floor(this.#length.recent * DECAY));
  }
}

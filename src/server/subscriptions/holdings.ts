import { MEMORY_BYTES } from '../limits/memory.js';

/** A watched tag's text, and its entries in the subscription's set and among the watchers. */
export const TAG_BYTES = 400;
/** This much of anything is covered by the limit on the number of subscriptions. */
const FREE_BYTES = 8 * 1024;
/** Anything larger may fill only half of the room, so that ordinary pages can still subscribe. */
const ORDINARY_BYTES = 128 * 1024;

/** Bounds what subscriptions hold between their events: documents, watched tags and the last event. */
export class Holdings {
  bytes = 0;
  readonly #byHolder = new Map<object, number>();

  constructor(private readonly maxBytes = MEMORY_BYTES.subscriptions) {}

  /** Replaces what the holder held before. Returns false, and changes nothing, if there is no room. */
  set(holder: object, bytes: number): boolean {
    const counted = Math.max(bytes - FREE_BYTES, 0);
    const more = counted - (this.#byHolder.get(holder) ?? 0);
    if (more > 0 && this.bytes + more > this.maxBytes / (bytes > ORDINARY_BYTES ? 2 : 1)) return false;
    this.bytes += more;
    if (counted > 0) this.#byHolder.set(holder, counted);
    else this.#byHolder.delete(holder);
    return true;
  }
}

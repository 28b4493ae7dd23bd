import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../../core/index.js';
import { byHeap } from '../heap.js';

/** 50,000 users with a name and an email in a small heap, and 100,000 in a large one. */
const MAX_BYTES = byHeap(24, 48) * 1024 * 1024;
/** What an entry takes besides its caller's text, as measured on Node 20. */
const ENTRY_BYTES = 410;
const ROLE_BYTES = 32;

const sizeOf = ({ id, name = '', email = '', roles = [] }: Caller): number =>
  roles.reduce(
    (bytes, role) => bytes + role.length + ROLE_BYTES,
    ENTRY_BYTES + id.length + name.length + email.length,
  );

/**
 * What is known of each `Authorization` header, bounded in bytes. It is kept under the header's SHA-256 digest, so a
 * provider's long tokens take no more room than short ones, and none is left in memory.
 */
export class TokenCache<Entry extends { caller: Caller }> {
  readonly #entries: LRUCache<string, Entry>;
  /** A request looks for its header and then stores it, and one digest serves both. */
  #lastHeader: string | undefined;
  #lastDigest = '';

  constructor(maxBytes = MAX_BYTES) {
    this.#entries = new LRUCache({ maxSize: maxBytes, sizeCalculation: ({ caller }) => sizeOf(caller) });
  }

  get(header: string): Entry | undefined {
    return this.#entries.get(this.#digestOf(header));
  }

  set(header: string, entry: Entry): void {
    this.#entries.set(this.#digestOf(header), entry);
  }

  #digestOf(header: string): string {
    if (header !== this.#lastHeader) {
      this.#lastHeader = header;
      this.#lastDigest = createHash('sha256').update(header).digest('binary');
    }
    return this.#lastDigest;
  }
}

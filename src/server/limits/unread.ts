import type { ServerResponse } from 'node:http';
import { MEMORY_BYTES } from './memory.js';

/** The kernel takes this much for any connection, so a smaller write is not held in this process. */
const SMALL_BYTES = 16 * 1024;
/** A larger answer is refused rather than take the room of a client that is still within its grace. */
const ORDINARY_BYTES = 256 * 1024;
/** A client that has had this long to read may lose its connection to make room. */
const GRACE_MS = 5000;

/** What is written: one for each answer, and one for all the viewers who are sent the same buffer. */
interface Body {
  readonly byteLength: number;
}

interface Write {
  outgoing: ServerResponse;
  body: Body;
  sinceMs: number;
}

/** Bounds the answers and events that wait in this process for slow clients to read them. */
export class Unread {
  bytes = 0;
  /** Oldest first. */
  readonly #writes = new Set<Write>();
  readonly #readers = new Map<Body, number>();

  constructor(private readonly maxBytes = MEMORY_BYTES.answers) {}

  /**
   * Counts an answer until its response closes, or returns false if there is no room. A mutation's answer cannot be
   * refused, so it takes the room of the slowest readers, however long they have had.
   */
  holdAnswer(outgoing: ServerResponse, byteLength: number, mustBeSent: boolean): boolean {
    // A pipelined request has no socket yet, and its answer waits whole for those before it.
    if (byteLength <= SMALL_BYTES && outgoing.socket) return true;
    if (outgoing.req.socket.destroyed) return true;
    const mayWait = !mustBeSent && byteLength > ORDINARY_BYTES;
    if (!this.#makeRoom(byteLength, mayWait ? GRACE_MS : 0) && mayWait) return false;
    outgoing.once('close', this.#hold(outgoing, { byteLength }));
    return true;
  }

  /** Like `outgoing.write`. An event cannot be refused either. */
  writeEvent(outgoing: ServerResponse, event: Buffer): boolean {
    if (event.byteLength <= SMALL_BYTES) return outgoing.write(event);
    if (!this.#readers.has(event)) this.#makeRoom(event.byteLength, 0);
    return outgoing.write(event, this.#hold(outgoing, event));
  }

  #makeRoom(bytes: number, graceMs: number): boolean {
    const nowMs = performance.now();
    for (const write of this.#writes) {
      const { socket } = write.outgoing.req;
      if (this.bytes + bytes <= this.maxBytes || (nowMs - write.sinceMs < graceMs && !socket.destroyed))
        break;
      socket.destroy();
      this.#release(write);
    }
    return this.bytes + bytes <= this.maxBytes;
  }

  #hold(outgoing: ServerResponse, body: Body): () => void {
    const write = { outgoing, body, sinceMs: performance.now() };
    const readers = this.#readers.get(body) ?? 0;
    if (readers === 0) this.bytes += body.byteLength;
    this.#readers.set(body, readers + 1);
    this.#writes.add(write);
    const release = (): void => {
      outgoing.req.socket.off('close', release);
      this.#release(write);
    };
    // Node never tells a pipelined response that its connection has closed.
    if (!outgoing.socket) outgoing.req.socket.setMaxListeners(0).once('close', release);
    return release;
  }

  #release(write: Write): void {
    if (!this.#writes.delete(write)) return;
    const { body } = write;
    const readers = this.#readers.get(body)! - 1;
    if (readers > 0) return void this.#readers.set(body, readers);
    this.#readers.delete(body);
    this.bytes -= body.byteLength;
  }
}

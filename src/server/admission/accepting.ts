const MAX_WAIT_MS = 100;

/**
 * Node accepts one connection in each tick of the event loop. If every tick also did milliseconds of work, newcomers
 * would wait in the kernel for minutes, where nothing can shed them. So work gives way while connections are coming.
 */
export class Accepting {
  #connections = 0;

  noteConnection(): void {
    this.#connections++;
  }

  /** Runs `work` at the end of the first tick that accepts no connection, or after a bounded wait. */
  readonly afterwards = (work: () => void, untilMs = performance.now() + MAX_WAIT_MS): void => {
    const before = this.#connections;
    setImmediate(() =>
      this.#connections > before && performance.now() < untilMs ? this.afterwards(work, untilMs) : work(),
    );
  };
}

import { nextTick } from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';
import Denque from 'denque';

const AT_ONCE = 16;
const SLICE_MS = 2;
/** The rest is longer than the slice, because the work that follows a load runs later and is not timed here. */
const REST_PER_MS = 1.5;

/** Lets a crowd that wakes together go on in slices, so that it takes about half of the event loop at most. */
export class Pacer {
  readonly #waiting = new Denque<() => void>();
  #running = false;

  wait(): Promise<void> {
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      if (!this.#running) void this.#run();
    });
  }

  async #run(): Promise<void> {
    this.#running = true;
    for (let spentMs = 0; this.#waiting.length > 0;) {
      const beganMs = performance.now();
      for (let count = 0; count < AT_ONCE; count++) this.#waiting.shift()?.();
      // The promises of those who were just woken run before this callback does.
      await new Promise((resolve) => nextTick(resolve));
      spentMs += performance.now() - beganMs;
      if (spentMs < SLICE_MS) continue;
      await sleep(spentMs * REST_PER_MS);
      spentMs = 0;
    }
    this.#running = false;
  }
}

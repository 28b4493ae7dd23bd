import Denque from 'denque';
import type { Meter } from './meter.js';

/** Work that waits for a meter's fuel. It goes on in order, as far as the fuel lasts, or all at once at a stop. */
export class PutOff {
  readonly #work = new Denque<() => void>();
  #awaitsFuel = false;

  constructor(private readonly meter: Meter) {}

  /** The meter must have paused. */
  add(work: () => void): void {
    this.#work.push(work);
    if (!this.#awaitsFuel) this.meter.afterPause(this.#resume);
    this.#awaitsFuel = true;
  }

  readonly #resume = (): void => {
    const { meter } = this;
    while (this.#work.length > 0 && (meter.fuel > 0 || meter.refuel() || meter.stoppedBy))
      this.#work.shift()!();
    this.#awaitsFuel = this.#work.length > 0;
    if (this.#awaitsFuel) meter.afterPause(this.#resume);
  };
}

import { CircuitState, type IBreaker } from 'cockatiel';
import { type Clock, systemClock } from '../support/clock.js';

const FAILURES = 3;
const FORGIVEN_AFTER_MS = 1000;

/**
 * Opens after three failures, unless a success has come a second after the last. If any success started the
 * count again, the sound shards of a Cluster would keep it closed, and a request would wait out a lost
 * shard at each of its steps.
 */
export class RecentFailures implements IBreaker {
  state = { failures: 0, lastAtMs: 0 };

  constructor(private readonly clock: Pick<Clock, 'monotonic'> = systemClock) {}

  success(circuit: CircuitState): void {
    const quietMs = this.clock.monotonic() - this.state.lastAtMs;
    if (circuit === CircuitState.HalfOpen || quietMs > FORGIVEN_AFTER_MS) this.state.failures = 0;
  }

  failure(): boolean {
    this.state.lastAtMs = this.clock.monotonic();
    return ++this.state.failures >= FAILURES;
  }
}

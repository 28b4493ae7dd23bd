import type { Instance } from '../../server/public.js';
import { autocommit } from '../shared/autocommit.js';
import { advance, type Batch, nextBatch } from './cursors.js';
import { post, type Refusal } from './post.js';
import { registerReceivers } from './register.js';
import { retryInMs } from './retry.js';
import type { Receiver } from './settings.js';

/** After this a batch is read again, so that an erasure or a moved cursor takes effect soon. */
const BATCH_MS = 1000;

/** Sends the feed to one receiver, an event at a time. It holds no connection to Postgres while it waits. */
export class Sender {
  readonly counts = { delivered: 0, failed: 0 };

  constructor(
    readonly receiver: Receiver,
    private readonly all: readonly Receiver[],
  ) {}

  /** Until it has caught up, or a delivery has failed. */
  async run(instance: Instance, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const [batch] = await autocommit<Batch>(instance.breakwater, nextBatch(this.receiver));
      // Its row was removed, lost in a restore, or renamed by an instance with other settings.
      if (!batch) await registerReceivers(instance.breakwater, this.all);
      if (!batch?.deliveries || !(await this.#send(batch, instance, signal))) return;
    }
  }

  /** Gives whether more may be waiting. */
  async #send(batch: Batch, { breakwater, logger }: Instance, signal: AbortSignal): Promise<boolean> {
    const { name: receiver } = this.receiver;
    const [from, deliveries] = [batch.deliveredThrough, batch.deliveries!];
    let through = deliveries[0]!.number - 1;
    if (through > from)
      logger.error({ receiver, events: through - from }, 'events were pruned before a receiver took them');

    const endsAt = performance.now() + BATCH_MS;
    let refusal: Refusal | undefined;
    for (const delivery of deliveries) {
      refusal = await post(this.receiver, delivery, signal);
      if (refusal) break;
      this.counts.delivered++;
      through = delivery.number;
      if (performance.now() > endsAt) break;
    }
    if (signal.aborted) return false;

    const count = through > from ? 1 : batch.failures + 1;
    const failure = refusal && { reason: refusal.reason, count, retryInMs: retryInMs(count, refusal) };
    if (failure) {
      const { reason } = failure;
      this.counts.failed++;
      if (failure.retryInMs === Infinity)
        logger.error({ reason }, `webhooks to ${receiver} have stopped, until its cursor is moved`);
      else logger.warn({ reason, failures: count }, `a webhook to ${receiver} failed`);
    }
    await autocommit(breakwater, advance(this.receiver, from, through, failure));
    return !failure;
  }
}

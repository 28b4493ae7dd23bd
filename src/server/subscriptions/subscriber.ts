import type { ServerResponse } from 'node:http';
import type { ExecutionResult, GraphQLError } from 'graphql';
import { findOperation, isSharedState } from '../../core/index.js';
import { endEvents, eventOf, keepPinging } from '../http/events.js';
import { textOf } from '../http/response.js';

/** Masks, limits and reports a result. */
export type Conclude = (result: ExecutionResult) => ExecutionResult;

interface Next {
  event: Buffer;
  /** It is the state for everyone who asks the same. */
  isShared: boolean;
  serial: number;
}

/** One client's subscription: its own execution, and the response that its events go to. */
export class Subscriber {
  /** Of the newest state that it has been sent. */
  serial = 0;
  ended = false;
  /** Its socket is full, and someone waits to write to it. */
  awaitsDrain = false;
  #source: AsyncIterator<ExecutionResult> | undefined;
  #started = false;
  #reason: GraphQLError | undefined;

  constructor(
    readonly outgoing: ServerResponse,
    /** The same for all that ask the same, and from `attach` on only within a partition. */
    public key: string,
    readonly context: object,
    private readonly conclude: Conclude,
    private readonly onEnd: (subscriber: Subscriber) => void,
  ) {}

  /** A source that comes too late is closed. */
  attach(results: AsyncIterable<ExecutionResult>): void {
    this.key = (findOperation(this.context)?.tenants.shared.prefix ?? '') + this.key;
    this.#source = results[Symbol.asyncIterator]();
    if (this.ended) this.#closeSource();
  }

  /** The head has been written. */
  start(): void {
    this.#started = true;
    if (this.ended) this.#sayLast();
    else keepPinging(this.outgoing);
  }

  /** Executes up to its next event. Undefined once it has ended. */
  async next(): Promise<Next | undefined> {
    try {
      const step = this.ended ? undefined : await this.#source!.next();
      if (step && !step.done && !this.ended) {
        const result = this.conclude(step.value);
        const operation = findOperation(this.context);
        // Only a kept answer needs these, and they would keep every value that was read until the next event.
        if (operation) operation.dependencies.served.length = 0;
        return {
          event: Buffer.from(eventOf(textOf(result))),
          isShared: operation !== undefined && isSharedState(operation, result),
          serial: operation?.dependencies.serial ?? 0,
        };
      }
      this.end();
    } catch (error) {
      this.end(error as GraphQLError);
    }
    return undefined;
  }

  /** With a last event that says why, if there is a reason. It does not wait for a source that is stuck. */
  end(reason?: GraphQLError): void {
    if (this.ended) return;
    this.ended = true;
    this.#reason = reason;
    this.#closeSource();
    this.onEnd(this);
    if (this.#started) this.#sayLast();
  }

  #sayLast(): void {
    if (!this.#reason) return endEvents(this.outgoing);
    const result = this.conclude({ errors: [this.#reason] });
    const retryMs = Number(result.errors![0]!.extensions.retryAfterMs);
    // `retry` is for an EventSource, which comes back by itself.
    endEvents(this.outgoing, (retryMs > 0 ? `retry: ${Math.ceil(retryMs)}\n` : '') + eventOf(textOf(result)));
  }

  #closeSource(): void {
    // Nobody is left to tell if the source fails while it closes.
    (async () => this.#source?.return?.())().catch(() => undefined);
  }
}

import type { ServerResponse } from 'node:http';
import type { ExecutionResult, GraphQLError } from 'graphql';
import { findOperation, isSharedState } from '../../core/index.js';
import { TemplateEvent } from '../holes/events.js';
import { endEvents, eventOf, keepPinging } from '../http/events.js';
import { textOf } from '../http/response.js';
import { encode, type State } from './state.js';

/** Masks, marks and reports a result. `context` is that of the run that made it, if that is not the subscription's own. */
export type Conclude = (result: ExecutionResult, context?: object) => ExecutionResult;

interface Next {
  state: State;
  /** It is the state for everyone who asks the same. Only such a state can be a template. */
  isShared: boolean;
}

/** One client's subscription: its own execution, and the response that its events go to. */
export class Subscriber {
  ended = false;
  #source: AsyncIterator<ExecutionResult> | undefined;
  #started = false;
  #reason: GraphQLError | undefined;

  constructor(
    readonly outgoing: ServerResponse,
    /** Names its feed: the document and variables, and once it has been attached, the partition too. */
    public key: string,
    readonly context: object,
    readonly conclude: Conclude,
    private readonly onEnd: (subscriber: Subscriber) => void,
  ) {}

  /** A source that comes after the subscription has ended is closed at once. */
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
        const { value } = step;
        const result = this.conclude(value);
        const operation = findOperation(this.context)!;
        const { serial, stamp, tags, served } = operation.dependencies;
        // Only a kept answer needs these, and they would keep every value that was read until the next event.
        served.length = 0;
        const isTemplate = value instanceof TemplateEvent;
        const content = isTemplate ? value.template : encode(textOf(result));
        const isShared = isTemplate || isSharedState(operation, result);
        return { state: { serial, content, stamp, tags: [...tags] }, isShared };
      }
      this.end();
    } catch (error) {
      this.end(error as GraphQLError);
    }
    return undefined;
  }

  /** Ends it, with a last event that gives the reason if there is one. It does not wait for a source that is stuck. */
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

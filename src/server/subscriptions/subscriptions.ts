import { setTimeout as sleep } from 'node:timers/promises';
import type { DocumentNode, ExecutionResult, GraphQLError } from 'graphql';
import type { GraphQLParams } from 'graphql-yoga';
import { postgresNow, rateLimited, unauthenticated, unavailable } from '../../core/index.js';
import type { Documents } from '../documents/documents.js';
import { badRequest } from '../http/bad-request.js';
import type { GraphQLRequest } from '../http/request.js';
import { outOfMemory } from '../limits/memory.js';
import type { Unread } from '../limits/unread.js';
import type { Settings } from '../settings.js';
import { Feeds } from './feeds.js';
import { Holdings } from './holdings.js';
import { type Conclude, Subscriber } from './subscriber.js';

const RETRY_AFTER_MS = 5000;
/** A subscription keeps its request and its parsed document, so a long one takes several slots. */
const CHARACTERS_PER_SLOT = 1000;
const MAX_TIMEOUT_MS = 2 ** 31 - 1;
/** At a stop: 15,000 in under four seconds, which another instance can take. */
const ENDED_PER_MS = 4;

const shuttingDown = (): GraphQLError => unavailable('This instance is shutting down. Subscribe again.');
const callerKey = ({ token, address }: GraphQLRequest): string =>
  token ? `user ${token.caller.id}` : address;

/** Bounds the open subscriptions, and ends each with its connection, its token or the process. */
export class Subscriptions {
  readonly holdings = new Holdings();
  readonly #open = new Set<Subscriber>();
  readonly #byContext = new WeakMap<object, Subscriber>();
  readonly #countByCaller = new Map<string, number>();
  readonly #countByDocument = new Map<DocumentNode, number>();
  readonly #feeds: Feeds;
  #slots = 0;
  #closed = false;

  constructor(
    private readonly settings: Settings,
    private readonly documents: Documents,
    unread: Unread,
  ) {
    this.#feeds = new Feeds(this.holdings, unread);
  }

  get size(): number {
    return this.#open.size;
  }

  /** Throws a refusal, or takes a slot: now, not once the stream exists, or a crowd arriving together would all fit. */
  open(
    request: GraphQLRequest,
    { query = ' ', operationName, variables }: GraphQLParams,
    document: DocumentNode,
    context: object,
    conclude: Conclude,
  ): void {
    const { token, incoming, outgoing, body } = request;
    const slots = Math.ceil(
      Math.max(body.length, incoming.url!.length, query.length, request.headersLength / 4) /
        CHARACTERS_PER_SLOT,
    );
    const caller = callerKey(request);
    const refusal = this.#refusal(request, caller, slots);
    if (refusal) throw refusal;
    if (!this.holdings.set(document, this.documents.bytesOf(document))) throw outOfMemory('subscriptions');

    const key = JSON.stringify([query, operationName, variables]);
    const subscriber = new Subscriber(outgoing, key, context, conclude, () => {
      clearTimeout(expiry);
      this.#open.delete(subscriber);
      this.#count(caller, document, -1, -slots);
      this.#feeds.leave(subscriber);
    });
    const expiry =
      token && setTimeout(expire, Math.min(token.expiresAtMs - postgresNow(), MAX_TIMEOUT_MS), subscriber);
    this.#open.add(subscriber);
    this.#byContext.set(context, subscriber);
    this.#count(caller, document, 1, slots);
    if (outgoing.closed) subscriber.end();
    else outgoing.on('close', () => subscriber.end());
  }

  /** Whether the operation is a subscription that has been opened. */
  has(context: object): boolean {
    return this.#byContext.has(context);
  }

  /** Gives an operation's subscription its results, and the function that starts to send them. */
  attach(context: object, results: AsyncIterable<ExecutionResult>): () => void {
    const subscriber = this.#byContext.get(context)!;
    subscriber.attach(results);
    return () => {
      subscriber.start();
      void this.#feeds.run(subscriber);
    };
  }

  /** Ends them over time, within half of the time to stop, so that even clients that retry at once come spread out. */
  async close(): Promise<void> {
    this.#closed = true;
    const perMs = Math.max(ENDED_PER_MS, this.size / (this.settings.SHUTDOWN_TIMEOUT_SECONDS * 500));
    const beganMs = performance.now();
    // Newest first: the oldest lead their feeds, and each that left would have another catch up.
    for (const [index, subscriber] of [...this.#open].reverse().entries()) {
      if (index / perMs > performance.now() - beganMs + 10) await sleep(10);
      subscriber.end(shuttingDown());
    }
  }

  #refusal(request: GraphQLRequest, caller: string, slots: number): GraphQLError | undefined {
    // A pipelined request has no socket yet, and if that closes first, Node never tells its response.
    if (!request.accept.events || request.isBatch || !request.outgoing.socket) {
      return badRequest(406, 'A subscription must be sent alone, with "Accept: text/event-stream".');
    }
    if (this.#closed) return shuttingDown();
    const { MAX_SUBSCRIPTIONS, MAX_SUBSCRIPTIONS_PER_USER, MAX_SUBSCRIPTIONS_PER_ADDRESS, RATE_LIMIT } =
      this.settings;
    if (this.#slots + slots > MAX_SUBSCRIPTIONS) {
      return unavailable(
        `This instance is at its limit of ${MAX_SUBSCRIPTIONS} open subscriptions. Poll with a query instead.`,
      );
    }
    const max = request.token ? MAX_SUBSCRIPTIONS_PER_USER : MAX_SUBSCRIPTIONS_PER_ADDRESS;
    if (!RATE_LIMIT || (this.#countByCaller.get(caller) ?? 0) < max) return undefined;
    return rateLimited(
      `Each caller has a limit of ${max} open subscriptions. Poll with a query instead.`,
      RETRY_AFTER_MS,
    );
  }

  #count(caller: string, document: DocumentNode, change: number, slots: number): void {
    this.#slots += slots;
    add(this.#countByCaller, caller, change);
    if (add(this.#countByDocument, document, change) === 0) this.holdings.set(document, 0);
  }
}

function add<Key>(counts: Map<Key, number>, key: Key, change: number): number {
  const count = (counts.get(key) ?? 0) + change;
  if (count > 0) counts.set(key, count);
  else counts.delete(key);
  return count;
}

const expire = (subscriber: Subscriber): void =>
  subscriber.end(unauthenticated('The token has expired. Subscribe again with a new one.'));

import { nextTick } from 'node:process';
import Denque from 'denque';
import type { GraphQLError } from 'graphql';
import { type Lane, unavailable } from '../../core/index.js';
import { byHeap } from '../heap.js';
import type { GraphQLRequest } from '../http/request.js';
import { prepareRefusal } from '../http/response.js';
import type { Settings } from '../settings.js';
import { HeavyOperations } from '../limits/heavy.js';
import { maxOf } from '../limits/limits.js';
import { MEMORY_BYTES } from '../limits/memory.js';
import { Permit, type Running } from '../limits/permit.js';
import { Accepting } from './accepting.js';
import { Refusals } from './refusals.js';

const MAX_BYTES = 32 * 1024 * 1024;
/** Large bodies may take only this much of it. */
const MAX_UPLOAD_BYTES = 24 * 1024 * 1024;
const MAX_WAIT_MS = 5000;
/** Parsed, a request takes up to a hundred times its size, so a long one counts as several operations. */
const BYTES_PER_OPERATION = 1000;
/** Small operations that may start between two looks at the clock, each of which costs as much as one of them. */
const SMALL_PER_LOOK = 16;
const SLICE_MS = { min: 4, max: 50 };
/**
 * A counter's group of 500 writes takes several ticks, however long those are. Writes that started faster than that
 * would be verified and parsed, only to be refused by the counter's queue.
 */
const MAX_WRITES_PER_TICK = 100;
/**
 * A request whose token is being checked does its work in a later tick, where no slice counts its time. So each lane
 * starts only this much of their weight in one tick.
 */
const MAX_TOKEN_WEIGHT_PER_TICK = 100;

/** Made once, as making one costs half as much as reading its request. Each has its own `retryAfterMs`, to spread the retries. */
const OVERLOADED = Array.from({ length: 64 }, () =>
  prepareRefusal(unavailable('This instance is overloaded.')),
);

/** Neither lane may fill the whole queue. */
const LANE_SHARE = 0.75;

/**
 * Reads, writes and the runs of subscriptions wait apart, so that sign-ups stuck behind a lock do not hold up reads,
 * or the reverse, and a crowd of viewers holds up neither.
 */
interface Queue extends Running {
  /**
   * Not a Map or a Set. V8 links each table that those outgrow to the next, so one that has been promoted
   * keeps every later request alive until a full collection. That halved the rate of uncached requests.
   */
  tickets: Denque<Ticket>;
}

interface Ticket {
  request: GraphQLRequest;
  /** Missing for a subscription's run, which waits for as long as it takes. */
  refuse: ((error: GraphQLError) => void) | undefined;
  /** Must not reject. */
  run: (permit: Permit) => Promise<void>;
  bytes: number;
  queuedAtMs: number;
  generation: Generation;
}

/** The requests that were submitted between two marks. */
interface Generation {
  unfinished: number;
}

/**
 * The queue for every request that is not a finished response. It starts them in order, a few milliseconds'
 * worth in each tick of the event loop. Started all at once, a burst would block the loop for seconds, and
 * polls, cached reads and new connections with it. Overload thus shows as waiting here, where a request is
 * still small, and is shed by the queue's length, size and age.
 */
export class Admission {
  readonly refusals: Refusals;
  readonly accepting = new Accepting();
  readonly heavy = new HeavyOperations(MEMORY_BYTES.operations, this.accepting.afterwards);
  readonly #settings: Settings;
  readonly #lanes: Record<Lane | 'event', Queue>;
  #shed = 0;
  #generation: Generation = { unfinished: 0 };
  #bytes = 0;
  #scheduled = false;

  constructor(settings: Settings, stopped: AbortSignal) {
    this.#settings = settings;
    // Room for nearly every connection: a few thousand that were refused at once could keep the instance reading.
    this.refusals = new Refusals(settings.MAX_WAITING_REQUESTS * byHeap(2, 4));
    const onRoom = (): void => this.#schedule();
    const lane = (maxRunning: number): Queue => ({ running: 0, maxRunning, onRoom, tickets: new Denque() });
    const { MAX_RUNNING_OPERATIONS: most } = settings;
    this.#lanes = { read: lane(most), write: lane(most), event: lane(most / 2) };
    // While every running operation is stuck, nothing else would look at the queues.
    const timer = setInterval(() => {
      this.#schedule();
      this.heavy.review();
    }, 500).unref();
    stopped.addEventListener('abort', () => clearInterval(timer));
  }

  get shed(): number {
    return this.#shed + this.heavy.shed;
  }

  get waiting(): number {
    return this.#lanes.read.tickets.length + this.#lanes.write.tickets.length;
  }

  get running(): number {
    const { read, write, event } = this.#lanes;
    return read.running + write.running + event.running + this.heavy.size;
  }

  /** No request is waiting or running, with or without a permit. */
  get isIdle(): boolean {
    return this.#bytes === 0;
  }

  submit(request: GraphQLRequest, refuse: (error: GraphQLError) => void, run: Ticket['run']): void {
    // A guess, since nothing has been parsed. A wrong one only means waiting in the other lane.
    const { tickets } = this.#lanes[/mutation|idempotencyKey/.test(request.body) ? 'write' : 'read'];
    const bytes = request.body.length + request.incoming.url!.length;
    const { MAX_WAITING_REQUESTS: most } = this.#settings;
    if (this.waiting >= most || tickets.length >= most * LANE_SHARE || this.#bytes + bytes > MAX_BYTES) {
      return this.refusals.add(request, () => refuse(this.#overloaded()));
    }
    this.#enqueue(tickets, request, refuse, run, bytes);
  }

  /** Runs a subscription once, in its turn. It is never refused here: each subscription has at most one run waiting. */
  runEvent<T>(request: GraphQLRequest, run: (permit: Permit) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) =>
      this.#enqueue(
        this.#lanes.event.tickets,
        request,
        undefined,
        (permit) => run(permit).then(resolve, reject),
        0,
      ),
    );
  }

  /** Counts part of a body that is still arriving, or gives the refusal. */
  holdBytes(bytes: number): GraphQLError | undefined {
    if (this.#bytes + bytes > MAX_UPLOAD_BYTES) return this.#overloaded();
    this.#bytes += bytes;
    return undefined;
  }

  releaseBytes(bytes: number): void {
    this.#bytes -= bytes;
  }

  /** Gives a test of whether all the requests submitted since the last mark have ended. */
  mark(): () => boolean {
    const generation = this.#generation;
    this.#generation = { unfinished: 0 };
    return () => generation.unfinished === 0;
  }

  #enqueue(
    tickets: Queue['tickets'],
    request: GraphQLRequest,
    refuse: Ticket['refuse'],
    run: Ticket['run'],
    bytes: number,
  ): void {
    this.#bytes += bytes;
    tickets.push({
      request,
      refuse,
      run,
      bytes,
      queuedAtMs: performance.now(),
      generation: this.#generation,
    });
    this.#generation.unfinished++;
    this.#schedule();
  }

  #schedule(): void {
    if (this.#scheduled || (this.waiting === 0 && this.#lanes.event.tickets.length === 0)) return;
    this.#scheduled = true;
    const scheduledAtMs = performance.now();
    this.accepting.afterwards(() => void this.#startSome(scheduledAtMs));
  }

  async #startSome(scheduledAtMs: number): Promise<void> {
    let nowMs = performance.now();
    // The slice grows with the rest of the turn, so that a flood of cached reads cannot starve the writes.
    const sliceMs = Math.min(Math.max((nowMs - scheduledAtMs) / 4, SLICE_MS.min), SLICE_MS.max);
    const lanes = [this.#lanes.write, this.#lanes.read, this.#lanes.event];
    let small = 0;
    for (const lane of lanes) {
      const endMs = nowMs + sliceMs;
      let room = lane === this.#lanes.write ? MAX_WRITES_PER_TICK : Infinity;
      let tokenRoom = MAX_TOKEN_WEIGHT_PER_TICK;
      for (let ticket = lane.tickets.peekFront(); ticket; ticket = lane.tickets.peekFront()) {
        const expired = ticket.refuse && nowMs - ticket.queuedAtMs > MAX_WAIT_MS;
        if (!expired && (room === 0 || tokenRoom <= 0 || nowMs > endMs || this.#isFull(lane))) break;
        lane.tickets.shift();
        if (expired || ticket.request.incoming.socket.destroyed) {
          this.#forget(ticket);
          if (expired) ticket.refuse!(this.#overloaded());
          continue;
        }
        room--;
        const permit = this.#run(ticket, lane);
        if (permit.awaitsToken) tokenRoom -= permit.ownWeight;
        if ((permit.isSmall || permit.awaitsToken) && ++small % SMALL_PER_LOOK !== 0) continue;
        // Lets the request's promises run, so that the slice counts their time too.
        await new Promise((resolve) => nextTick(resolve));
        nowMs = performance.now();
      }
    }
    this.#scheduled = false;
    if (lanes.some((lane) => lane.tickets.length > 0 && !this.#isFull(lane))) this.#schedule();
  }

  #run(ticket: Ticket, lane: Queue): Permit {
    const weight = Math.max(
      ticket.request.isBatch ? maxOf('batch') / 2 : 1,
      Math.floor(ticket.bytes / BYTES_PER_OPERATION),
    );
    const permit = new Permit(lane, this.heavy, weight);
    void ticket.run(permit).then(() => {
      this.#forget(ticket);
      permit.end();
    });
    return permit;
  }

  #isFull({ running, maxRunning }: Queue): boolean {
    return running >= maxRunning;
  }

  #forget({ bytes, generation }: Ticket): void {
    this.#bytes -= bytes;
    generation.unfinished--;
  }

  #overloaded(): GraphQLError {
    return OVERLOADED[this.#shed++ % OVERLOADED.length]!;
  }
}

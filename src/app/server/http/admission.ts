import { nextTick } from 'node:process';
import type { GraphQLError } from 'graphql';
import { unavailable } from '../../../index.js';
import type { Settings } from '../settings.js';

const MAX_BYTES = 32 * 1024 * 1024;
/** Large bodies may take only this much of it. */
const MAX_UPLOAD_BYTES = 24 * 1024 * 1024;
const MAX_WAIT_MS = 5000;
/** A field that waits for a load holds about 1 KB, so at the default limit all of them hold 50 MB. */
const FIELDS_PER_OPERATION = 20;
const MAX_ACCEPTING_MS = 100;
const SLICE_MS = { min: 4, max: 50 };

/** Neither lane may fill the whole queue. */
const LANE_SHARE = 0.75;

/** Reads and writes wait apart, so that sign-ups stuck behind a lock do not hold up reads, or the reverse. */
interface Lane {
  running: number;
  /** When each job came. A Map keeps their order. */
  queue: Map<Job, number>;
}

export interface Job {
  lane: 'read' | 'write';
  bytes: number;
  /** How many operations it counts as while it runs. */
  weight: number;
  /** Must not reject. It calls `weigh` with the most fields that an answer may have, once that is known. */
  run(weigh: (fields: number) => void): Promise<void>;
  refuse(error: GraphQLError): void;
}

/**
 * The queue for every request that is not a finished response. It starts them in order, a few milliseconds'
 * worth in each turn of the event loop. Started all at once, a burst would block the loop for seconds, and
 * polls, cached reads and new connections with it. Overload thus shows as waiting here, where a request is
 * still small, and is shed by the queue's length, size and age.
 */
export class Admission {
  shed = 0;
  readonly #settings: Settings;
  readonly #lanes: Record<Job['lane'], Lane> = {
    read: { running: 0, queue: new Map() },
    write: { running: 0, queue: new Map() },
  };
  readonly #unfinished = new Set<Job>();
  #bytes = 0;
  #scheduled = false;
  #accepted = false;

  constructor(settings: Settings) {
    this.#settings = settings;
    // While every running operation is stuck, nothing else would look at the queue.
    setInterval(() => this.#schedule(), 500).unref();
  }

  get waiting(): number {
    return this.#lanes.read.queue.size + this.#lanes.write.queue.size;
  }

  get running(): number {
    return this.#lanes.read.running + this.#lanes.write.running;
  }

  submit(job: Job): void {
    const { queue } = this.#lanes[job.lane];
    const { MAX_WAITING_REQUESTS: most } = this.#settings;
    if (this.waiting >= most || queue.size >= most * LANE_SHARE || this.#bytes + job.bytes > MAX_BYTES) {
      return job.refuse(this.#overloaded());
    }
    this.#bytes += job.bytes;
    queue.set(job, performance.now());
    this.#unfinished.add(job);
    this.#schedule();
  }

  /**
   * Node accepts one connection in each turn of the event loop. If every turn also ran a job, newcomers would
   * wait in the kernel for minutes, where nothing can shed them. So jobs give way while connections are coming.
   */
  noteConnection(): void {
    this.#accepted = true;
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

  /** Gives a test of whether all the jobs submitted so far have ended. */
  mark(): () => boolean {
    const jobs = [...this.#unfinished];
    return () => !jobs.some((job) => this.#unfinished.has(job));
  }

  #schedule(): void {
    if (this.#scheduled || this.waiting === 0) return;
    this.#scheduled = true;
    const scheduledAtMs = performance.now();
    setImmediate(() => void this.#startSome(scheduledAtMs));
  }

  async #startSome(
    scheduledAtMs: number,
    acceptUntilMs = performance.now() + MAX_ACCEPTING_MS,
  ): Promise<void> {
    let nowMs = performance.now();
    if (this.#accepted && nowMs < acceptUntilMs) {
      this.#accepted = false;
      return void setImmediate(() => void this.#startSome(scheduledAtMs, acceptUntilMs));
    }
    // The slice grows with the rest of the turn, so that a flood of cached reads cannot starve the writes.
    const sliceMs = Math.min(Math.max((nowMs - scheduledAtMs) / 4, SLICE_MS.min), SLICE_MS.max);
    const lanes = [this.#lanes.write, this.#lanes.read];
    for (const lane of lanes) {
      const endMs = nowMs + sliceMs;
      for (const [job, queuedAtMs] of lane.queue) {
        const expired = nowMs - queuedAtMs > MAX_WAIT_MS;
        if (!expired && (nowMs > endMs || this.#isFull(lane))) break;
        lane.queue.delete(job);
        if (expired) {
          this.#forget(job);
          job.refuse(this.#overloaded());
          continue;
        }
        void this.#run(job, lane);
        // Lets the job's promises run, so that the slice counts their time too.
        await new Promise((resolve) => nextTick(resolve));
        nowMs = performance.now();
      }
    }
    this.#scheduled = false;
    if (lanes.some((lane) => lane.queue.size > 0 && !this.#isFull(lane))) this.#schedule();
  }

  async #run(job: Job, lane: Lane): Promise<void> {
    let { weight } = job;
    lane.running += weight;
    // A large query is cheap to start when it first waits for Redis or a poll, so the slice lets in thousands,
    // which then block the loop for minutes. Capped, so that no one request can hold up all the others.
    await job.run((fields) => {
      const more = Math.floor(
        Math.min(fields / FIELDS_PER_OPERATION, this.#settings.MAX_RUNNING_OPERATIONS / 2),
      );
      weight += more;
      lane.running += more;
    });
    lane.running -= weight;
    this.#forget(job);
    this.#schedule();
  }

  #isFull({ running }: Lane): boolean {
    return running >= this.#settings.MAX_RUNNING_OPERATIONS;
  }

  #forget(job: Job): void {
    this.#bytes -= job.bytes;
    this.#unfinished.delete(job);
  }

  #overloaded(): GraphQLError {
    this.shed++;
    return unavailable('This instance is overloaded.');
  }
}

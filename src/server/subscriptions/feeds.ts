import { once } from 'node:events';
import { setImmediate as endOfTick, setTimeout as sleep } from 'node:timers/promises';
import { findOperation } from '../../core/index.js';
import { outOfMemory } from '../limits/memory.js';
import type { Unread } from '../limits/unread.js';
import type { Holdings } from './holdings.js';
import type { Subscriber } from './subscriber.js';

/** About 2 ms of writes. A sign-up needs several ticks of the event loop, and waits for a slice in each. */
const SLICE = 100;
/** A tag's text, and its entries in the subscription's set and among the watchers. */
const TAG_BYTES = 400;

interface State {
  serial: number;
  event: Buffer;
}

/** Subscribers who ask the same and whose answer is public. Only the leader executes; the others' executions rest. */
interface Feed {
  leader: Subscriber;
  members: Set<Subscriber>;
  latest: State;
  /** Every member has `latest`, or will get it. */
  agreed: boolean;
}

/**
 * Sends subscribers their events. Each begins with an execution of its own, and joins a feed when an event proves
 * public. One that does not is for its subscriber alone, and sends the rest of the feed back to their own.
 */
export class Feeds {
  readonly #byKey = new Map<string, Feed>();

  constructor(
    private readonly holdings: Holdings,
    private readonly unread: Unread,
  ) {}

  /** Runs the subscriber's own execution, until it ends or follows another's. */
  async run(subscriber: Subscriber, tookOver = false): Promise<void> {
    while (await this.#sendNext(subscriber, tookOver)) tookOver = false;
  }

  /** Gives whether the subscriber's own execution goes on. */
  async #sendNext(subscriber: Subscriber, tookOver: boolean): Promise<boolean> {
    const next = await subscriber.next();
    if (!next || subscriber.ended) return false;
    const { event, isShared, serial } = next;
    const feed = this.#byKey.get(subscriber.key);
    if (isShared && feed && feed.leader !== subscriber) {
      this.#join(feed, subscriber, { serial, event });
      return false;
    }
    const tags = findOperation(subscriber.context)?.dependencies.tags.size ?? 0;
    if (!this.holdings.set(subscriber, tags * TAG_BYTES + (isShared ? event.byteLength : 0))) {
      subscriber.end(outOfMemory('subscriptions'));
      return false;
    }
    if (isShared) {
      // A new leader's execution has to catch up with what the feed has already said.
      const repeats = tookOver && feed?.agreed && feed.latest.event.equals(event);
      const state = { serial, event };
      if (!repeats) await this.#round(feed ?? this.#open(subscriber, state), state);
    } else {
      const { outgoing } = subscriber;
      if (feed?.leader === subscriber) this.#disband(feed);
      // Not every source's events may be skipped, so the next is asked for only once the socket has room.
      if (!this.unread.writeEvent(outgoing, event))
        await once(outgoing, 'drain').catch(() => subscriber.end());
    }
    return true;
  }

  leave(subscriber: Subscriber): void {
    this.holdings.set(subscriber, 0);
    const feed = this.#byKey.get(subscriber.key);
    if (!feed?.members.delete(subscriber) || feed.leader !== subscriber) return;
    const [heir] = feed.members;
    if (heir) void this.run((feed.leader = heir), true);
    else this.#byKey.delete(subscriber.key);
  }

  #open(leader: Subscriber, latest: State): Feed {
    const feed = { leader, members: new Set([leader]), latest, agreed: true };
    this.#byKey.set(leader.key, feed);
    return feed;
  }

  #join(feed: Feed, subscriber: Subscriber, own: State): void {
    feed.members.add(subscriber);
    // A follower watches nothing. If its own execution goes on, it runs at once: the leader may have left a change untold.
    const { dependencies } = findOperation(subscriber.context)!;
    dependencies.tags.clear();
    dependencies.changesAt = 0;
    this.holdings.set(subscriber, 0);
    const { latest } = feed;
    if (own.serial < latest.serial) return this.#offer(feed, subscriber);
    // The feed may be between two rounds, and a subscription starts from the current state.
    const same = own.event.equals(latest.event);
    feed.agreed &&= same;
    subscriber.serial = own.serial;
    this.unread.writeEvent(subscriber.outgoing, same ? latest.event : own.event);
  }

  #disband({ leader, members }: Feed): void {
    this.#byKey.delete(leader.key);
    const others = [...members].filter((member) => member !== leader);
    members.clear();
    for (const member of others) void this.run(member);
  }

  /** Then rests for as long as it wrote, so that rounds take half of the event loop at most. */
  async #round(feed: Feed, state: State): Promise<void> {
    feed.latest = state;
    feed.agreed = true;
    let [count, spentMs, beganMs] = [0, 0, performance.now()];
    for (const member of feed.members) {
      this.#offer(feed, member);
      if (++count % SLICE !== 0) continue;
      // Node sends what was written to a response in the next tick.
      await new Promise((resolve) => process.nextTick(resolve));
      spentMs += performance.now() - beganMs;
      await endOfTick();
      beganMs = performance.now();
    }
    if (spentMs > 0) await sleep(spentMs);
  }

  /** A full socket is skipped, and gets whatever is newest once it has room. */
  #offer(feed: Feed, member: Subscriber): void {
    const { outgoing } = member;
    if (member.awaitsDrain || member.serial >= feed.latest.serial) return;
    if (outgoing.writableNeedDrain) {
      member.awaitsDrain = true;
      outgoing.once('drain', () => {
        member.awaitsDrain = false;
        const current = this.#byKey.get(member.key);
        if (current?.members.has(member)) this.#offer(current, member);
      });
    } else {
      member.serial = feed.latest.serial;
      this.unread.writeEvent(outgoing, feed.latest.event);
    }
  }
}

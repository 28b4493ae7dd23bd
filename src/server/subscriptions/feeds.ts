import { once } from 'node:events';
import { setImmediate as endOfTick, setTimeout as sleep } from 'node:timers/promises';
import { findOperation } from '../../core/index.js';
import { outOfMemory } from '../limits/memory.js';
import type { Unread } from '../limits/unread.js';
import { type Holdings, TAG_BYTES } from './holdings.js';
import { Member } from './member.js';
import { sharingWith, type State } from './state.js';
import type { Subscriber } from './subscriber.js';

/** About 2 ms of writes. A sign-up needs several ticks of the event loop, and waits for a slice in each. */
const SLICE = 100;
/** To pass over a member, or to queue its holes, takes a fraction of the time of a write. */
const OFFER_WITHOUT_WRITE = 0.125;

/** Subscribers who ask the same. Only the leader executes the public fields; the others' executions rest. */
interface Feed {
  leader: Subscriber;
  members: Map<Subscriber, Member>;
  latest: State;
}

/**
 * Sends subscribers their events. Each begins with an execution of its own, and joins a feed when an event proves to be
 * public, or a template. Any other event is for its subscriber alone, and sends the rest of the feed back to their own
 * executions.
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

  leave(subscriber: Subscriber): void {
    this.holdings.set(subscriber, 0);
    const feed = this.#byKey.get(subscriber.key);
    feed?.members.get(subscriber)?.leave();
    if (!feed?.members.delete(subscriber) || feed.leader !== subscriber) return;
    const [heir] = feed.members.keys();
    if (heir) void this.run((feed.leader = heir), true);
    else this.#byKey.delete(subscriber.key);
  }

  /** Gives whether the subscriber's own execution goes on. */
  async #sendNext(subscriber: Subscriber, tookOver: boolean): Promise<boolean> {
    const next = await subscriber.next();
    if (!next || subscriber.ended) return false;
    const { state, isShared } = next;
    const feed = this.#byKey.get(subscriber.key);
    if (isShared && feed && feed.leader !== subscriber) {
      this.#follow(feed, subscriber, state);
      return false;
    }
    const bytes = state.tags.length * TAG_BYTES + (isShared ? state.content.byteLength : 0);
    if (!this.holdings.set(subscriber, bytes)) {
      subscriber.end(outOfMemory('subscriptions'));
      return false;
    }
    if (!isShared) {
      const { outgoing } = subscriber;
      if (feed?.leader === subscriber) this.#disband(feed);
      // Not every source's events may be skipped, so the next is asked for only once the socket has room.
      if (!this.unread.writeEvent(outgoing, state.content as Buffer))
        await once(outgoing, 'drain').catch(() => subscriber.end());
    } else if (feed) {
      feed.latest = sharingWith(state, feed.latest);
      // A new leader's first execution only catches up with the feed, and mostly repeats what that has said.
      await this.#round(feed, tookOver);
    } else {
      const opened = { leader: subscriber, members: new Map<Subscriber, Member>(), latest: state };
      this.#byKey.set(subscriber.key, opened);
      this.#join(opened, subscriber, state);
    }
    return true;
  }

  #follow(feed: Feed, subscriber: Subscriber, own: State): void {
    // A follower's execution watches nothing. If it ever goes on, it runs at once: the leader may have left a change untold.
    const { dependencies } = findOperation(subscriber.context)!;
    dependencies.tags.clear();
    dependencies.changesAt = 0;
    this.holdings.set(subscriber, 0);
    // The feed may be between two rounds, and a subscription starts from the current state.
    const { latest } = feed;
    this.#join(feed, subscriber, own.serial < latest.serial ? latest : sharingWith(own, latest));
  }

  #join({ members }: Feed, subscriber: Subscriber, first: State): void {
    const member = new Member(subscriber, first, this.holdings, this.unread);
    members.set(subscriber, member);
    member.offer(first);
  }

  #disband({ leader, members }: Feed): void {
    this.#byKey.delete(leader.key);
    const all = [...members];
    members.clear();
    for (const [subscriber, member] of all) {
      member.leave();
      if (subscriber !== leader) void this.run(subscriber);
    }
  }

  /** Offers each member the latest state. Then it rests for as long as that took, so rounds take half of the event loop at most. */
  async #round(feed: Feed, unlessSame: boolean): Promise<void> {
    let [work, spentMs, beganMs] = [0, 0, performance.now()];
    for (const member of feed.members.values()) {
      work += member.offer(feed.latest, unlessSame) ? 1 : OFFER_WITHOUT_WRITE;
      if (work < SLICE) continue;
      work = 0;
      // Node sends what was written to a response in the next tick.
      await new Promise((resolve) => process.nextTick(resolve));
      spentMs += performance.now() - beganMs;
      await endOfTick();
      beganMs = performance.now();
    }
    if (spentMs > 0) await sleep(spentMs);
  }
}

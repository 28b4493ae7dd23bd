import type { GraphQLError } from 'graphql';
import { findOperation } from '../../core/index.js';
import { outOfMemory } from '../limits/memory.js';
import type { Unread } from '../limits/unread.js';
import { type Holdings, TAG_BYTES } from './holdings.js';
import { encode, type State } from './state.js';
import type { Subscriber } from './subscriber.js';
import { ViewerHoles } from './viewer-holes.js';

/** How long a change to a viewer's holes waits for the feed's next state, to be sent together with it. */
const NEXT_STATE_WAIT_MS = 500;

/** A subscriber in a feed. It is sent the newest state whenever its socket has room, and skips those between. */
export class Member {
  /** The newest that it has been offered. */
  #state: State;
  /** It has not been sent that state, or its holes have changed since. */
  #isDue = true;
  #awaitsDrain = false;
  #hasLeft = false;
  #holes: ViewerHoles | undefined;

  constructor(
    private readonly subscriber: Subscriber,
    first: State,
    private readonly holdings: Holdings,
    private readonly unread: Unread,
  ) {
    this.#state = first;
  }

  /** Returns whether it wrote. `unlessSame` is for a state that no change has caused. */
  offer(state: State, unlessSame = false): boolean {
    if (state.serial > this.#state.serial) {
      this.#isDue ||= !unlessSame || state.content !== this.#state.content;
      this.#state = state;
    }
    return this.#send();
  }

  leave(): void {
    this.#hasLeft = true;
    this.#closeHoles();
  }

  #send(): boolean {
    if (!this.#isDue || this.#hasLeft || this.#awaitsDrain) return false;
    const { outgoing, context, conclude } = this.subscriber;
    const { content } = this.#state;
    if (outgoing.writableNeedDrain) {
      this.#awaitsDrain = true;
      outgoing.once('drain', () => {
        this.#awaitsDrain = false;
        this.#send();
      });
      return false;
    }
    if (Buffer.isBuffer(content)) {
      this.#closeHoles();
      return this.#write(content);
    }
    const holes = (this.#holes ??= new ViewerHoles(context, conclude, () => this.#holesChanged()));
    if (holes.isFilling) return false;
    const json = holes.reuse(content);
    if (json !== undefined) return this.#write(encode(json));
    this.#fill(holes).catch((error: unknown) => this.subscriber.end(error as GraphQLError));
    return false;
  }

  #write(event: Buffer): true {
    this.#isDue = false;
    this.unread.writeEvent(this.subscriber.outgoing, event);
    return true;
  }

  async #fill(holes: ViewerHoles): Promise<void> {
    holes.isFilling = true;
    await holes.waitToRun();
    const { content } = this.#state;
    // A state without holes waits for a full socket, and is sent when that drains.
    if (holes.isClosed || Buffer.isBuffer(content))
      return this.#holes === holes ? this.#closeHoles() : undefined;
    this.#isDue = false;
    const json = await holes.run(content);
    if (json === undefined || holes.isClosed) return;
    if (!this.holdings.set(holes, holes.held.tags * TAG_BYTES + holes.held.length))
      return this.subscriber.end(outOfMemory('subscriptions'));
    // It is written even if a newer state has come meanwhile, or a busy feed's viewer might never get one.
    this.unread.writeEvent(this.subscriber.outgoing, encode(json));
    holes.isFilling = false;
    this.#send();
  }

  /** A viewer who signs up changes both parts, and should see the place taken in the same event as the registration. */
  #holesChanged(): void {
    this.#isDue = true;
    const { stamp, tags } = this.#state;
    const { changes } = findOperation(this.subscriber.context)!.engine.services.follower;
    if (changes.isCurrent(stamp, tags)) this.#send();
    else setTimeout(() => this.#send(), NEXT_STATE_WAIT_MS).unref();
  }

  #closeHoles(): void {
    if (!this.#holes) return;
    this.#holes.close();
    this.holdings.set(this.#holes, 0);
    this.#holes = undefined;
  }
}

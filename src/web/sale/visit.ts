// One visitor on one sale's page: what they have, what they have typed, and what became of their last click.
import type { Credentials } from '../shared/api.js';
import { type Click, Clicks, type Mutation } from '../shared/clicks.js';
import { serverNow } from '../shared/clock.js';
import { Follower, type Source } from '../shared/live.js';
import { Store } from '../shared/store.js';
import type { Cart } from './cart.js';
import type { Target, Typed } from './fields.js';
import type { SaleStatus } from './generated.js';
import { type Goal, isReached, type Since } from './goals.js';
import { positionPollMs } from './offer.js';
import { NOTHING, type Own, type ReadOwn, summaryOf } from './own.js';
import { type Payload, refusalOf } from './refusals.js';

/** A refusal stays long enough to be read, even if what caused it is over at once. */
export const READING_MS = 3000;

export interface Draft {
  cart: Cart;
  typed: Typed;
}

interface Note {
  goal: Goal;
  targets: Target[];
  /** A reload brings it back, so that the same can be sent again under the same key. */
  draft: Draft;
}

export interface Plan<Result> {
  goal: Goal;
  targets?: Target[];
  /** The visitor's own state, if the answer shows it. Otherwise that is unknown until it has been read again. */
  shows?(payload: Result, before: Own): Own | undefined;
}

export interface Setup extends Pick<Source<Own>, 'changes' | 'mayStream'> {
  userId: string;
  /** Of the activity or the product. */
  id: string;
  read: ReadOwn;
  as: Credentials;
  /** Called when a click, or what follows from it, moves the page's controls. */
  onMove?(): void;
  /** A refusal that the page did not foresee means that its view of the sale is behind. */
  onRefused?(): void;
  retries?: { attempts: number };
}

export class Visit {
  readonly own: Follower<Own>;
  readonly clicks: Clicks<Note>;
  readonly draft: Store<Draft>;
  /** The orders and entries that this page has seen. None of them can be the result of a later click. */
  readonly #seenIds = new Set<string>();
  #lastConfirmed: Own | undefined;
  #shows: Plan<never>['shows'];
  #statusOf: (saleId: string) => SaleStatus | undefined = () => undefined;
  /** Undefined until the first click. */
  #sinceClick: { ownChanged: boolean; read: boolean } | undefined;

  constructor(private readonly setup: Setup) {
    const { userId, id, read, as, changes, mayStream, retries } = setup;
    this.clicks = new Clicks(`${userId} ${id}`, as, retries);
    this.draft = new Store(
      this.click.kind === 'lost' ? this.click.request.note.draft : { cart: {}, typed: {} },
    );
    this.own = new Follower({
      read: (signal) => read(id, { as, signal, afterLoss: this.click.kind === 'lost' }),
      changes,
      mayStream,
      pollMs: ({ entries }) => positionPollMs(Object.values(entries)),
    });
    this.clicks.listen(() => this.#onClick());
    this.own.listen(() => this.#onOwn());
  }

  get click(): Click<Note, Payload> {
    return this.clicks.value as Click<Note, Payload>;
  }

  /** The visitor's own state, unless it may be out of date. */
  get #confirmed(): Own | undefined {
    const own = this.own.value;
    return own.kind === 'known' && own.current ? own.data : undefined;
  }

  /** What to say about the last click. One that went through needs no words: the visitor's own state shows it. */
  get notice(): string | undefined {
    const refusal = refusalOf(this.click);
    if (refusal) return refusal.text;
    // A request that is stuck on its way could still arrive, and the stream would then tell.
    return this.#confirmed && ['lost', 'refused'].includes(this.click.kind)
      ? 'That did not go through, as far as we can tell. Please try again.'
      : undefined;
  }

  get now(): Since {
    return { sinceMs: serverNow(), formerIds: [...this.#seenIds] };
  }

  /** One at a time, so a double click is one click. */
  async press<Result extends Payload, Variables extends { key: string }>(
    mutation: Mutation<Result, Variables>,
    variables: NoInfer<Omit<Variables, 'key'>>,
    { goal, targets = [], shows }: NoInfer<Plan<Result>>,
  ): Promise<void> {
    if (this.click.kind === 'underWay') return;
    this.#shows = shows;
    await this.clicks.press(mutation, variables, {
      effect: goal.kind === 'orders' ? 'adds' : 'sets',
      note: { goal, targets, draft: this.draft.value },
    });
  }

  /** Drops a refusal for good once it has been read, and the sale or the visitor's own state has moved on. */
  review(statusOf = this.#statusOf): void {
    this.#statusOf = statusOf;
    if (this.click.kind !== 'refused' || !this.#sinceClick?.read) return;
    const cause = refusalOf(this.click)?.cause;
    if (this.#sinceClick.ownChanged || (cause && cause.status !== statusOf(cause.saleId)))
      this.clicks.dismiss();
  }

  #onClick(): void {
    const { click } = this;
    if (click.kind === 'none') return;
    const since = { ownChanged: false, read: false };
    this.#sinceClick = since;
    this.setup.onMove?.();
    if (click.kind === 'underWay') return;
    if (click.kind === 'done') this.#succeed(click.request.note.goal);
    if (click.kind === 'refused') {
      setTimeout(() => ((since.read = true), this.review()), READING_MS);
      this.setup.onRefused?.();
    }
    const shown = click.kind === 'done' && this.#shows?.(click.payload as never, this.#confirmed ?? NOTHING);
    if (shown) this.own.learn(shown);
    else if (refusalOf(click)) this.own.refresh();
    // The click took effect, or may have, or what the page knew was already wrong.
    else this.own.forget();
  }

  #onOwn(): void {
    const [own, { click }] = [this.#confirmed, this];
    if (!own) return;
    if (this.#sinceClick && summaryOf(own) !== summaryOf(this.#lastConfirmed ?? own)) {
      this.#sinceClick.ownChanged = true;
      this.setup.onMove?.();
    }
    this.#lastConfirmed = own;
    for (const row of [...own.orders, ...Object.values(own.entries)]) if (row) this.#seenIds.add(row.id);
    if (click.kind === 'none' || click.kind === 'done' || !isReached(click.request.note.goal, own)) return;
    this.#succeed(click.request.note.goal);
    this.clicks.settle();
    this.setup.onMove?.();
  }

  #succeed(goal: Goal): void {
    if (goal.kind === 'orders') this.draft.set({ ...this.draft.value, cart: {} });
  }
}

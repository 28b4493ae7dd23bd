import { randomUUID } from 'node:crypto';
import { type Caller, groupBy } from '../../core/index.js';
import { ifVisible } from '../../server/index.js';
import { matchAnswers } from '../questions/answers.js';
import type { Answer, Question } from '../questions/entities.js';
import type { LineCounts } from '../shared/columns.js';
import type { Person } from '../shared/person.js';
import { NOT_FOUND } from '../shared/results.js';
import { type SaleState, type Scoped, windowRefusal } from '../shared/rules.js';
import type { Waitlist, WaitlistEntry } from './entities.js';
import type { WaitlistPayloadValue } from './values.js';

// An id is null when it was malformed.
export interface Join extends Person, Scoped {
  kind: 'join';
  saleId: string | null;
  answers?: Answer[];
}

export interface Leave extends Scoped {
  kind: 'leave';
  id: string | null;
  caller: Caller;
  /** Unknown until the entry has been read once. */
  saleId?: string;
}

/** Asks for what is free to go to the first in line. */
export interface Serve extends Scoped {
  kind: 'serve';
  saleId: string;
}

export type LineClaim = Join | Leave | Serve;

export const isLineClaim = (claim: { kind: string }): claim is LineClaim =>
  claim.kind === 'join' || claim.kind === 'leave' || claim.kind === 'serve';

export interface Line extends Pick<Waitlist, 'saleId' | 'mode'> {
  awaitsDraw: boolean;
  lastTicket: number;
  /** How many left before the draw. A later ticket less this is its place. */
  undrawn: number;
}

export interface Next extends Person, Pick<WaitlistEntry, 'id' | 'saleId' | 'status' | 'answers'> {
  place: number;
}

/** Each part is read only for a group with a claim that needs it. */
export interface LineState {
  lines?: Line[] | null;
  /** The waiting entries of those who join. */
  joined?: [saleId: string, userId: string, entryId: string][] | null;
  /** The entries that are to leave. */
  leaving?: Pick<WaitlistEntry, 'id' | 'saleId' | 'userId' | 'status'>[] | null;
  /** The first who wait in each line that is to be served, in order. One who has ended marks where the read gave up. */
  next?: Next[] | null;
}

/** What a line needs of the counter that it waits for. */
export interface Counter<Sale> {
  free(sale: Sale): number;
  /** Why this user may not have one more. */
  limit(sale: Sale, userId: string): 'ALREADY_REGISTERED' | 'LIMIT_REACHED' | null;
  give(sale: Sale, entry: Next): { registrationId: string } | { orderId: string };
}

type Ending = Pick<WaitlistEntry, 'status'> &
  Partial<Pick<WaitlistEntry, 'registrationId' | 'orderId' | 'leftAfterOpening'>>;

/** Judges claims on lines for a counter's tally, and keeps what the accepted ones have changed. */
export class LineTally<Sale extends SaleState & { questions?: Question[] }> {
  readonly made: (Person & Pick<WaitlistEntry, 'id' | 'saleId' | 'ticket' | 'early' | 'answers'>)[] = [];
  readonly ended = new Map<string, Ending>();
  /** What each counter's `waiting` gains or loses, and what its `passed` reaches. */
  readonly changes = new Map<string, LineCounts>();
  readonly #lines;
  readonly #joined;
  readonly #leaving;
  readonly #next;

  constructor(
    { lines, joined, leaving, next }: LineState,
    private readonly counter: Counter<Sale>,
  ) {
    this.#lines = new Map(lines?.map((line) => [line.saleId, { ...line }]));
    this.#joined = new Map(joined?.map(([saleId, userId, id]) => [saleId + userId, id]));
    this.#leaving = new Map(leaving?.map((entry) => [entry.id, entry]));
    this.#next = groupBy(next ?? [], ({ saleId }) => saleId);
  }

  /** It keeps `sale.waiting` up to date, for the claims that follow. */
  judge(claim: LineClaim, sale: Sale): WaitlistPayloadValue | Error {
    if (claim.kind === 'join') return this.#join(claim, sale);
    return claim.kind === 'leave' ? this.#leave(claim, sale) : this.#serve(sale);
  }

  /** One whose entry has ended in this group still counts as waiting, or the two rows could meet in the index. */
  #join({ userId, name, email, answers: given }: Join, sale: Sale): WaitlistPayloadValue | Error {
    const answers = matchAnswers(sale.questions, given);
    if (answers instanceof Error) return answers;
    const existing = this.#joined.get(sale.id + userId);
    if (existing) return { outcome: 'ALREADY_WAITING', entryId: existing };
    const limit = this.counter.limit(sale, userId);
    if (limit === 'ALREADY_REGISTERED') return { outcome: limit };
    const line = this.#lines.get(sale.id);
    if (!line || line.mode === 'OFF') return { outcome: 'NO_WAITLIST' };
    const window = windowRefusal(sale);
    const refusal = (window === 'NOT_OPEN' && line.mode === 'DRAW' ? null : window) ?? limit;
    if (refusal) return { outcome: refusal };

    const [id, ticket] = [randomUUID(), ++line.lastTicket];
    const early = line.awaitsDraw && sale.phase === 'UPCOMING';
    const isFirst = sale.waiting === 0 && !line.awaitsDraw;
    this.#change(sale, 1, isFirst ? ticket - line.undrawn - 1 : 0);
    this.#joined.set(sale.id + userId, id);
    this.made.push({ id, saleId: sale.id, userId, name, email, answers, ticket, early });
    return { outcome: 'OK', entryId: id };
  }

  #leave({ id, caller }: Leave, sale: Sale): WaitlistPayloadValue {
    const entry = ifVisible(this.#leaving.get(id!) ?? null, caller);
    if (entry?.saleId !== sale.id) return NOT_FOUND;
    const { status } = this.ended.get(entry.id) ?? entry;
    if (status !== 'WAITING')
      return { outcome: status === 'SERVED' ? 'ALREADY_CONFIRMED' : 'ALREADY_CANCELLED', entryId: entry.id };
    const leftAfterOpening = this.#lines.get(sale.id)?.awaitsDraw && sale.phase !== 'UPCOMING';
    this.ended.set(entry.id, { status: 'LEFT', leftAfterOpening });
    this.#change(sale, -1);
    return { outcome: 'OK', entryId: entry.id };
  }

  /** OK if it made progress. */
  #serve(sale: Sale): WaitlistPayloadValue {
    if (this.#lines.get(sale.id)?.awaitsDraw || windowRefusal(sale)) return NOT_FOUND;
    const next = this.#next.get(sale.id);
    if (!next) return this.#recount(sale);
    const endedBefore = this.ended.size;
    for (const entry of next) {
      if (this.ended.has(entry.id)) continue;
      if (entry.status !== 'WAITING') {
        this.#change(sale, 0, entry.place);
        return { outcome: 'OK' };
      }
      this.#change(sale, 0, entry.place - 1);
      if (this.counter.free(sale) === 0) break;
      this.ended.set(
        entry.id,
        this.counter.limit(sale, entry.userId)
          ? { status: 'SKIPPED' }
          : { status: 'SERVED', ...this.counter.give(sale, entry) },
      );
      this.#change(sale, -1, entry.place);
    }
    return { outcome: this.ended.size > endedBefore ? 'OK' : 'SOLD_OUT' };
  }

  /** Entries that were ended by hand would otherwise keep units off offer for good. */
  #recount(sale: Sale): WaitlistPayloadValue {
    const gone = sale.waiting - this.made.filter(({ saleId }) => saleId === sale.id).length;
    if (gone <= 0) return NOT_FOUND;
    this.#change(sale, -gone);
    return { outcome: 'OK' };
  }

  #change(sale: Sale, by: number, passed = 0): void {
    // An entry that was inserted by hand may never have been counted.
    const gain = Math.max(by, -sale.waiting);
    const change = this.changes.get(sale.id) ?? { waiting: 0, passed: 0 };
    this.changes.set(sale.id, { waiting: change.waiting + gain, passed: Math.max(change.passed, passed) });
    sale.waiting += gain;
  }
}

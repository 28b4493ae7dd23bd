import { randomUUID } from 'node:crypto';
import { groupBy } from '../../adapters/public.js';
import type { WaitlistEntry } from '../model/waitlists.js';
import type { Person } from '../shared/person.js';
import { NOT_FOUND, type Result } from '../shared/results.js';
import { matchAnswers } from './answers.js';
import type { Join, Leave } from './claims.js';
import type { Ledger, Want } from './ledger.js';
import {
  byLongestWait,
  type Contender,
  dueToLine,
  entriesAhead,
  joinRefusal,
  passesEntryLimit,
  roomLeft,
  windowRefusal,
} from './rules.js';
import type { Entry, Line, NextEntry, Sale, State } from './state.js';

type Ending = Pick<WaitlistEntry, 'status'> & {
  holdingId?: string;
  leftAfterOpening?: boolean;
  removed?: boolean;
};

type MadeEntry = Person &
  Pick<WaitlistEntry, 'id' | 'saleId' | 'ticket' | 'early' | 'answers'> &
  Pick<Want, 'codeId'>;

/** Judges the claims on a group's waitlists, and records the entries to write. Their counts are in the ledger. */
export class Lines {
  readonly made: MadeEntry[] = [];
  readonly ended = new Map<string, Ending>();
  readonly #lines;
  readonly #joined;
  readonly #leaving;
  readonly #next;
  readonly #waits;
  readonly #waitingInParent;

  constructor(
    private readonly ledger: Ledger,
    { lines, joined, leaving, next, waits, waitingInParent }: State,
  ) {
    this.#lines = new Map(lines?.map((line) => [line.saleId, { ...line }]));
    this.#joined = new Map(joined?.map(([saleId, userId, id]) => [saleId + userId, id]));
    this.#leaving = new Map(leaving?.map((entry) => [entry.id, entry]));
    this.#next = groupBy(next ?? [], ({ saleId }) => saleId);
    this.#waits = groupBy(waits ?? [], ([saleId]) => saleId);
    this.#waitingInParent = new Map(
      waitingInParent?.map(([parentId, userId, count]) => [parentId + userId, count]),
    );
  }

  of(sale: Sale): Line | undefined {
    return this.#lines.get(sale.id);
  }

  join(claim: Join, sale: Sale): Result<'entryId'> | Error {
    const { ledger } = this;
    const { userId, name, email } = claim;
    const answers = matchAnswers(sale.questions, claim.answers);
    if (answers instanceof Error) return answers;
    // An entry that this group has ended still counts, or the two rows could meet in the unique index.
    const existing = this.#joined.get(sale.id + userId);
    if (existing) return { outcome: 'ALREADY_WAITING', entryId: existing };
    if (ledger.registrationOf(sale, userId)) return { outcome: 'ALREADY_REGISTERED' };
    const line = this.of(sale)!;
    const refusal = joinRefusal(sale, line);
    if (refusal) return { outcome: refusal };
    const want = ledger.ifEligible(sale, claim, claim, answers);
    if (!want) return { outcome: 'NOT_ELIGIBLE' };
    if (ledger.passesLimit(want) || passesEntryLimit(sale, this.#entriesOf(sale, userId) + 1))
      return { outcome: 'LIMIT_REACHED' };

    const [id, ticket] = [randomUUID(), ++line.lastTicket];
    const early = line.awaitsDraw && !sale.hasOpened;
    if (sale.waiting === 0 && !line.awaitsDraw) this.#pass(sale, ticket - line.undrawn - 1);
    this.#count(sale, want, 1);
    this.#joined.set(sale.id + userId, id);
    this.made.push({ id, saleId: sale.id, userId, name, email, answers, codeId: want.codeId, ticket, early });
    return { outcome: 'OK', entryId: id };
  }

  leave({ entryId, callerId }: Leave, sale: Sale): Result<'entryId'> {
    const entry = this.#leaving.get(entryId!);
    if (entry?.saleId !== sale.id) return NOT_FOUND;
    const { status } = this.ended.get(entry.id) ?? entry;
    if (status !== 'WAITING')
      return { outcome: status === 'SERVED' ? 'ALREADY_CONFIRMED' : 'ALREADY_CANCELLED', entryId: entry.id };
    const leftAfterOpening = this.of(sale)?.awaitsDraw && sale.hasOpened;
    this.#end(sale, entry, { status: 'LEFT', leftAfterOpening, removed: callerId !== entry.userId });
    return { outcome: 'OK', entryId: entry.id };
  }

  /** Gives what is free to the first in these lines, the longest wait first. Tells whether that made progress. */
  serve(sales: Sale[]): boolean {
    let hasProgressed = false;
    const serving = new Map<Sale, NextEntry[]>();
    for (const sale of sales) {
      if (this.of(sale)?.awaitsDraw || windowRefusal(sale)) continue;
      const next = this.#next.get(sale.id)?.filter(({ id }) => !this.ended.has(id));
      if (!next) hasProgressed = this.#recount(sale) || hasProgressed;
      else if (next.length > 0) serving.set(sale, next);
    }
    while (serving.size > 0) {
      const first = Array.from(serving, ([sale, [entry]]) => ({
        sale,
        entry: entry!,
        sinceMs: entry!.sinceMs,
        servedBefore: sale.served,
        position: sale.position ?? 0,
      })).reduce((a, b) => (byLongestWait(a, b) < 0 ? a : b));
      const { sale, entry } = first;
      const isWaiting = entry.status === 'WAITING';
      const hasUnit = isWaiting && sale.free > 0 && this.#hasRoom(sale, first, serving);
      if (hasUnit) this.#serveOne(sale, entry);
      this.#pass(sale, isWaiting && !hasUnit ? entry.rank - 1 : entry.rank);
      hasProgressed ||= hasUnit || !isWaiting;
      const rest = serving.get(sale)!;
      rest.shift();
      if (!hasUnit || rest.length === 0) serving.delete(sale);
    }
    return hasProgressed;
  }

  /**
   * Whether a shared capacity has a unit for this entry. The entry comes first among the lines that are being served.
   * Any other line, such as a paused one, keeps a unit for each of its entries that comes earlier.
   */
  #hasRoom(sale: Sale, entry: Contender, serving: Map<Sale, unknown>): boolean {
    const capacity = sale.parent?.capacity ?? null;
    if (capacity === null) return true;
    const sharing = this.ledger.sharing(sale);
    let kept = 0;
    for (const other of sharing) {
      if (serving.has(other)) continue;
      const waits = this.#waits.get(other.id)?.map(([, ...wait]) => wait);
      // A line whose entries that were read have run out may have more with a longer wait. The next step tells.
      const ahead = waits ? entriesAhead(entry, other, waits) : this.#next.has(other.id) ? Infinity : 0;
      kept += Math.min(ahead, dueToLine(other));
    }
    return roomLeft(capacity, sharing) > kept;
  }

  /** The entry's use of a code comes back as it ends, and its holding takes that use again. */
  #serveOne(sale: Sale, entry: NextEntry): void {
    const { ledger } = this;
    const want = { ...entry, sale, quantity: 1 };
    if (ledger.registrationOf(sale, entry.userId) || ledger.passesLimit(want))
      return this.#end(sale, entry, { status: 'SKIPPED' });
    this.#end(sale, entry, { status: 'SERVED', holdingId: ledger.take(want, entry) });
    ledger.count(sale, 'served', 1);
  }

  #end(sale: Sale, entry: Entry, ending: Ending): void {
    this.ended.set(entry.id, ending);
    this.#count(sale, entry, -1);
  }

  /** Counts an entry that begins or stops waiting. */
  #count(sale: Sale, { userId, codeId }: Pick<Want, 'userId' | 'codeId'>, by: 1 | -1): void {
    this.ledger.count(sale, 'waiting', by);
    this.ledger.codes.use(codeId, by);
    if (sale.parent) this.#waitingInParent.set(sale.parent.id + userId, this.#entriesOf(sale, userId) + by);
  }

  #entriesOf({ parent }: Sale, userId: string): number {
    return (parent && this.#waitingInParent.get(parent.id + userId)) ?? 0;
  }

  /** The line is empty, so its count is wrong: entries that were ended by hand would keep units off offer for good. */
  #recount(sale: Sale): boolean {
    const gone = sale.waiting - this.made.filter(({ saleId }) => saleId === sale.id).length;
    if (gone > 0) this.ledger.count(sale, 'waiting', -gone);
    return gone > 0;
  }

  /** Records that nobody waits at this rank or before it. */
  #pass(sale: Sale, rank: number): void {
    this.ledger.count(sale, 'passed', Math.max(rank - sale.passed, 0));
  }
}

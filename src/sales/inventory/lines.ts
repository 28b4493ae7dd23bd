import { randomUUID } from 'node:crypto';
import { groupBy } from '../../adapters/public.js';
import type { WaitlistEntry } from '../model/waitlists.js';
import type { Person } from '../shared/person.js';
import { NOT_FOUND, type Result } from '../shared/results.js';
import { matchAnswers } from './answers.js';
import type { Join, Leave } from './claims.js';
import type { Ledger } from './ledger.js';
import { joinRefusal, windowRefusal } from './rules.js';
import type { Sale, State } from './state.js';

type Ending = Pick<WaitlistEntry, 'status'> & { holdingId?: string; leftAfterOpening?: boolean };

/** Judges the claims on a group's waitlists, and records the entries to write. Their counts are in the ledger. */
export class Lines {
  readonly made: (Person & Pick<WaitlistEntry, 'id' | 'saleId' | 'ticket' | 'early' | 'answers'>)[] = [];
  readonly ended = new Map<string, Ending>();
  readonly #lines;
  readonly #joined;
  readonly #leaving;
  readonly #next;

  constructor(
    private readonly ledger: Ledger,
    { lines, joined, leaving, next }: State,
  ) {
    this.#lines = new Map(lines?.map((line) => [line.saleId, { ...line }]));
    this.#joined = new Map(joined?.map(([saleId, userId, id]) => [saleId + userId, id]));
    this.#leaving = new Map(leaving?.map((entry) => [entry.id, entry]));
    this.#next = groupBy(next ?? [], ({ saleId }) => saleId);
  }

  join({ userId, name, email, answers: given }: Join, sale: Sale): Result<'entryId'> | Error {
    const answers = matchAnswers(sale.questions, given);
    if (answers instanceof Error) return answers;
    // An entry that this group has ended still counts, or the two rows could meet in the unique index.
    const existing = this.#joined.get(sale.id + userId);
    if (existing) return { outcome: 'ALREADY_WAITING', entryId: existing };
    if (this.ledger.registrationOf(sale, userId)) return { outcome: 'ALREADY_REGISTERED' };
    const line = this.#lines.get(sale.id)!;
    const refusal = joinRefusal(sale, line);
    if (refusal) return { outcome: refusal };
    if (this.ledger.passesLimit({ sale, userId, quantity: 1 })) return { outcome: 'LIMIT_REACHED' };

    const [id, ticket] = [randomUUID(), ++line.lastTicket];
    const early = line.awaitsDraw && sale.phase === 'UPCOMING';
    if (sale.waiting === 0 && !line.awaitsDraw) this.#pass(sale, ticket - line.undrawn - 1);
    this.ledger.count(sale, 'waiting', 1);
    this.#joined.set(sale.id + userId, id);
    this.made.push({ id, saleId: sale.id, userId, name, email, answers, ticket, early });
    return { outcome: 'OK', entryId: id };
  }

  leave({ entryId }: Leave, sale: Sale): Result<'entryId'> {
    const entry = this.#leaving.get(entryId!);
    if (entry?.saleId !== sale.id) return NOT_FOUND;
    const { status } = this.ended.get(entry.id) ?? entry;
    if (status !== 'WAITING')
      return { outcome: status === 'SERVED' ? 'ALREADY_CONFIRMED' : 'ALREADY_CANCELLED', entryId: entry.id };
    const leftAfterOpening = this.#lines.get(sale.id)?.awaitsDraw && sale.phase !== 'UPCOMING';
    this.ended.set(entry.id, { status: 'LEFT', leftAfterOpening });
    this.ledger.count(sale, 'waiting', -1);
    return { outcome: 'OK', entryId: entry.id };
  }

  /** Gives what is free to the first in line, and tells whether that made progress. */
  serve(sale: Sale): boolean {
    const { ledger } = this;
    if (this.#lines.get(sale.id)?.awaitsDraw || windowRefusal(sale)) return false;
    const next = this.#next.get(sale.id);
    if (!next) return this.#recount(sale);
    const endedBefore = this.ended.size;
    for (const entry of next) {
      if (this.ended.has(entry.id)) continue;
      const isWaiting = entry.status === 'WAITING';
      this.#pass(sale, isWaiting ? entry.rank - 1 : entry.rank);
      if (!isWaiting) return true;
      if (sale.free === 0) break;
      const want = { sale, userId: entry.userId, quantity: 1, answers: entry.answers };
      const isSkipped = ledger.registrationOf(sale, entry.userId) || ledger.passesLimit(want);
      this.ended.set(
        entry.id,
        isSkipped ? { status: 'SKIPPED' } : { status: 'SERVED', holdingId: ledger.take(want, entry) },
      );
      ledger.count(sale, 'waiting', -1);
      this.#pass(sale, entry.rank);
    }
    return this.ended.size > endedBefore;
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

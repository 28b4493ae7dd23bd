/** The checker's rules for the fair's mutations, and for those who follow the events. */
import type { Act, Heard, History, Remains, Violation } from './history.js';

/** Statuses that only a mutation gives. Holds also end by the clock, and lines move by themselves. */
const ASKED_FOR = ['CANCELLED', 'CONFIRMED', 'LEFT'];
const FINAL = ['CANCELLED', 'LEFT'];
const LIVE = ['HELD', 'CONFIRMED', 'WAITING'];

function ranAgain({ tries }: Act): boolean {
  const won = tries.filter(({ outcome }) => outcome === 'OK');
  return (
    won.filter(({ replayed }) => !replayed).length > 1 ||
    new Set(won.map(({ ids }) => ids.join())).size > 1 ||
    tries.some(({ isLate, replayed }) => isLate && !replayed)
  );
}

export function* checkActs(
  { acts, claims, erased, calledOff }: History,
  remains: Remains,
): Iterable<Violation> {
  const rows = new Map([...remains.rows, ...remains.entries].map((row) => [row.id, row]));
  const acknowledged = new Map<string, string[]>();
  for (const act of acts) {
    if (ranAgain(act)) yield { kind: 'double effect', evidence: act };
    for (const [id, status] of act.facts ?? []) {
      const [row, earlier = []] = [rows.get(id), acknowledged.get(id)];
      const isKept = FINAL.includes(status)
        ? row?.status === status
        : row && (status !== 'CONFIRMED' || ['CONFIRMED', 'CANCELLED'].includes(row.status));
      if (!isKept) yield { kind: 'lost write', evidence: { act, row } };
      if (earlier.includes(status)) yield { kind: 'double effect', evidence: { act, row } };
      acknowledged.set(id, [...earlier, status]);
    }
  }

  const prizes = new Set(remains.entries.map(({ prize }) => prize));
  const [claimants, gone] = [new Set(claims.map(({ user }) => user)), new Set(erased)];
  const ended = new Set(calledOff);
  for (const row of rows.values()) {
    if (claimants.has(row.user)) continue;
    const statuses = acknowledged.get(row.id) ?? [];
    const first = { registration: 'CONFIRMED', order: 'HELD', waitlist: 'WAITING' }[row.kind];
    if (prizes.has(row.id)) statuses.push(first);
    if (row.isErased) statuses.push('LEFT');
    if (ended.has(row.counter)) {
      statuses.push(...FINAL);
      if (LIVE.includes(row.status)) yield { kind: 'lost write', evidence: { notCalledOff: row } };
    }
    const isExplained =
      statuses.includes(first) && (!ASKED_FOR.includes(row.status) || statuses.includes(row.status));
    if (!isExplained) yield { kind: 'double effect', evidence: { row, statuses } };
    if (gone.has(row.user)) yield { kind: 'lost write', evidence: { notErased: row } };
  }
  for (const entry of remains.entries) {
    if ((entry.status === 'SERVED') !== rows.has(entry.prize!)) yield { kind: 'lost write', evidence: entry };
  }
}

/** What may follow each event of a subject. */
const NEXT: Record<string, string[]> = {
  nothing: ['registration.confirmed', 'order.held', 'waitlist.joined'],
  'registration.confirmed': ['registration.cancelled'],
  'order.held': ['order.confirmed', 'order.cancelled', 'order.expired'],
  'order.expired': ['order.confirmed', 'order.cancelled'],
  'order.confirmed': ['order.cancelled'],
  'waitlist.joined': ['waitlist.served', 'waitlist.left', 'waitlist.skipped'],
};

/** Rebuilds every status from the events alone. One that is missing, repeated or out of order breaks its chain. */
export function* checkHeard(by: string, heard: Heard[], { rows, entries }: Remains): Iterable<Violation> {
  const last = new Map<string, string>();
  for (const event of heard) {
    const before = last.get(event.subjectId) ?? 'nothing';
    if (!NEXT[before]?.includes(event.type)) yield { kind: 'wrong events', evidence: { by, before, event } };
    last.set(event.subjectId, event.type);
  }
  for (const row of [...rows, ...entries]) {
    const type = `${row.kind}.${row.status === 'WAITING' ? 'joined' : row.status.toLowerCase()}`;
    if (last.get(row.id) !== type)
      yield { kind: 'wrong events', evidence: { by, row, last: last.get(row.id) } };
    last.delete(row.id);
  }
  for (const [subjectId, type] of last) yield { kind: 'wrong events', evidence: { by, subjectId, type } };
}

/** Judges a chaos run by the promises. Pure: it sees only the history and what was left in Postgres. */
import type { History, Read, Remains, Write } from './history.js';

export const FRESH_WITHIN_MS = 250;

export interface Violation {
  kind: 'stale read' | 'impossible read' | 'double effect' | 'lost write' | 'oversold';
  evidence: unknown;
}

export function check(history: History, remains: Remains): Violation[] {
  return [
    ...checkReads(history),
    ...checkSubjects(history, remains),
    ...checkClaims(history, remains),
    ...checkCounters(remains),
  ];
}

function groupBy<T>(items: T[], keyOf: (item: T) => string): (key: string) => T[] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return (key) => groups.get(key) ?? [];
}

/** Each subject's writes, at the index of their version. */
const writesBySubject = (writes: Write[]) =>
  groupBy(
    writes.toSorted((a, b) => a.version - b.version),
    ({ subject }) => subject,
  );

// A commit comes before its acknowledgement and a read begins after it is sent, so a slow client can only
// make this rule more lenient. It never accuses an instance falsely.
const mustSee = (read: Read, write: Write): boolean =>
  read.noCache || read.instance === write.instance || read.sentAt - write.ackedAt >= FRESH_WITHIN_MS;

export function* checkReads({ reads, writes }: Pick<History, 'reads' | 'writes'>): Iterable<Violation> {
  const writesOf = writesBySubject(writes);
  for (const read of reads) {
    const versions = writesOf(read.subject);
    if (read.version !== -1 && !((versions[read.version]?.sentAt ?? Infinity) <= read.answeredAt)) {
      yield { kind: 'impossible read', evidence: read };
    }
    // A mark excuses an old value, but not to a caller who asked for no-cache.
    if (read.markedStale && !read.noCache) continue;
    for (let next = read.version + 1; (versions[next]?.ackedAt ?? Infinity) <= read.sentAt; next++) {
      if (!mustSee(read, versions[next]!)) continue;
      yield { kind: 'stale read', evidence: { read, missed: versions[next] } };
      break;
    }
  }
}

function* checkSubjects({ writes }: History, { subjects }: Remains): Iterable<Violation> {
  const found = new Map(subjects.map((row) => [row.subject, row]));
  const writesOf = writesBySubject(writes);
  for (const subject of new Set(writes.map((write) => write.subject))) {
    const { version: acknowledged } = writesOf(subject).at(-1)!;
    const { version = -1, updates = 0 } = found.get(subject) ?? {};
    const evidence = { subject, acknowledged, version, updates };
    if (Math.max(version, updates) > acknowledged) yield { kind: 'double effect', evidence };
    else if (Math.min(version, updates) < acknowledged) yield { kind: 'lost write', evidence };
  }
}

function* checkClaims({ claims, cancelled }: History, remains: Remains): Iterable<Violation> {
  const rowsOf = groupBy(remains.rows, ({ user }) => user);
  const ended = new Set(cancelled);
  for (const claim of claims) {
    const rows = rowsOf(claim.user);
    const won = claim.answers.filter(({ outcome }) => outcome === 'OK');
    const evidence = { claim, rows };
    const kept = ({ id }: { id?: string }) =>
      rows.some((row) => row.id === id && row.standing !== ended.has(row.id));
    // A user sends one key, so ALREADY_REGISTERED means that the key ran again instead of being replayed.
    const ranAgain = claim.answers.some(({ outcome }) => outcome !== 'OK' && outcome !== 'SOLD_OUT');
    if (rows.length > Math.min(won.length, 1) || ranAgain) yield { kind: 'double effect', evidence };
    else if (!won.every(kept)) yield { kind: 'lost write', evidence };
  }
}

function* checkCounters({ rows, counters }: Remains): Iterable<Violation> {
  const rowsOf = groupBy(rows, ({ counter }) => counter);
  for (const { counter, total, left } of counters) {
    const taken = rowsOf(counter).filter(({ standing }) => standing).length;
    if (left < 0 || taken + left !== total)
      yield { kind: 'oversold', evidence: { counter, total, left, taken } };
  }
}

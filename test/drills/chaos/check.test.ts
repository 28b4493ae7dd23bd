import * as assert from 'uvu/assert';
import { suite } from '../../support/suite.js';
import { check } from './check.js';
import type { History, Read, Remains } from './history.js';

const test = suite('The chaos checker');

const ROW = { kind: 'order', id: 'r1', counter: 'c', user: 'bea', status: 'HELD', units: 1 } as const;
const OK = { outcome: 'OK', id: 'r1' };

const heard = (subjectId: string, ...types: string[]) => types.map((type) => ({ id: type, type, subjectId }));

/** The events that lead straight to each row's status. */
const eventsOf = (rows: { kind: string; id: string; status: string }[]) =>
  rows.flatMap(({ kind, id, status }) => {
    const first = kind === 'order' ? 'held' : 'joined';
    const names = ['HELD', 'WAITING'].includes(status) ? [first] : [first, status.toLowerCase()];
    return heard(id, ...names.map((name) => `${kind}.${name}`));
  });

/** Version 1 is sent at 900, and instance 0 acknowledges it at 1000. Bea has one of two places. */
function verdict(history: Partial<History>, remains: Partial<Remains> = {}) {
  const writes = [
    { subject: 's', version: 0, sentAt: 0, ackedAt: 0 },
    { subject: 's', version: 1, instance: 0, sentAt: 900, ackedAt: 1000 },
  ];
  const events = eventsOf([...(remains.rows ?? [ROW]), ...(remains.entries ?? [])]);
  return check(
    {
      writes,
      reads: [],
      claims: [{ counter: 'c', user: 'bea', answers: [OK, OK] }],
      cancelled: [],
      acts: [],
      erased: [],
      calledOff: [],
      feed: events,
      webhooks: events,
      ...history,
    },
    {
      subjects: [{ subject: 's', version: 1, updates: 1 }],
      rows: [ROW],
      entries: [],
      counters: [{ counter: 'c', total: 2, left: 1, sold: 0, waiting: 0 }],
      breaches: [],
      ...remains,
    },
  ).map(({ kind }) => kind);
}

const reads: [string, Partial<Read> & { sentAt: number }, string?][] = [
  ['an old value within the bound', { sentAt: 1249 }],
  ['an old value at the bound', { sentAt: 1250 }, 'stale read'],
  ['an old value that is marked', { sentAt: 5000, markedStale: true }],
  ['an old value on the writing instance', { sentAt: 1000, instance: 0 }, 'stale read'],
  ['an old value there before the acknowledgement', { sentAt: 999, instance: 0 }],
  ['an old value with no-cache', { sentAt: 1000, noCache: true }, 'stale read'],
  ['a marked old value with no-cache', { sentAt: 1000, noCache: true, markedStale: true }, 'stale read'],
  ['a false "not found"', { sentAt: 500, version: -1 }, 'stale read'],
  ['a value whose write is under way', { sentAt: 950, version: 1 }],
  ['a value before it was sent', { sentAt: 500, version: 1 }, 'impossible read'],
  ['a value that nobody wrote', { sentAt: 5000, version: 2 }, 'impossible read'],
  ['a value that is no version', { sentAt: 5000, version: NaN }, 'impossible read'],
];
for (const [name, given, kind] of reads) {
  test(`${name}: ${kind ?? 'allowed'}`, () => {
    const usual = { subject: 's', version: 0, instance: 1, noCache: false, markedStale: false };
    assert.equal(
      verdict({ reads: [{ ...usual, answeredAt: given.sentAt + 5, ...given }] }),
      kind ? [kind] : [],
    );
  });
}

const answered = (...answers: { outcome: string; id?: string }[]) => ({
  claims: [{ counter: 'c', user: 'bea', answers }],
});
const leaving = (left: number, total = 2, sold = 0, waiting = 0) => ({
  counters: [{ counter: 'c', total, left, sold, waiting }],
});
const paid = (confirm: string[], cancel: string[] = []) => ({
  claims: [{ counter: 'c', user: 'bea', answers: [OK], moves: { confirm, cancel } }],
});
const CONFIRMED = { rows: [{ ...ROW, status: 'CONFIRMED' }], ...leaving(1, 2, 1) };
const CANCELLED = { rows: [{ ...ROW, status: 'CANCELLED' }], ...leaving(2) };
const EXPIRED = { rows: [{ ...ROW, status: 'EXPIRED' }], ...leaving(2) };
const subjectAt = (version: number, updates: number) => ({ subjects: [{ subject: 's', version, updates }] });

const TRY = { outcome: 'OK', replayed: false, isLate: false, ids: ['r1'] };
const gave = (id: string, status: string, ...tries: (typeof TRY)[]) => ({
  name: status,
  tries,
  facts: [[id, status]] as [string, string][],
});
const atFair = (...acts: History['acts']) => ({ claims: [], acts });
const [HELD, JOINED] = [gave('r1', 'HELD'), gave('e1', 'WAITING')];
const entry = (status: string, more = {}) => ({
  entries: [{ ...ROW, kind: 'waitlist' as const, id: 'e1', status, prize: null, ...more }],
});

const endings: [string, Partial<History>, Partial<Remains>, string?][] = [
  ['a clean run', {}, {}],
  ['a refusal, then success under the same key', answered({ outcome: 'SOLD_OUT' }, OK), {}],
  ['a cancellation', { cancelled: ['r1'] }, { rows: [{ ...ROW, status: 'CANCELLED' }], ...leaving(2) }],
  ['an increment made twice', {}, subjectAt(2, 2), 'double effect'],
  ['the same value written twice', {}, subjectAt(1, 2), 'double effect'],
  ['two rows for one key', {}, { rows: [ROW, { ...ROW, id: 'r2' }], ...leaving(0) }, 'double effect'],
  ['a row behind a refusal', answered({ outcome: 'SOLD_OUT' }), {}, 'double effect'],
  ['a retry that is not replayed', answered(OK, { outcome: 'ALREADY_REGISTERED' }), {}, 'double effect'],
  ['an update that is gone', {}, subjectAt(0, 0), 'lost write'],
  ['a subject that is gone', {}, { subjects: [] }, 'lost write'],
  ['an OK without its row', {}, { rows: [], ...leaving(2) }, 'lost write'],
  ['a replay that names another row', answered(OK, { outcome: 'OK', id: 'r2' }), {}, 'lost write'],
  ['a cancellation that is gone', { cancelled: ['r1'] }, {}, 'lost write'],
  ['a counter that missed a row', {}, leaving(2), 'oversold'],
  ['a confirmation', paid(['OK', 'OK']), CONFIRMED],
  ['a confirmation that came too late', paid(['EXPIRED']), EXPIRED],
  ['a confirmed order that expired', paid(['OK']), EXPIRED, 'lost write'],
  ['a refund that is gone', paid(['OK'], ['OK']), CONFIRMED, 'lost write'],
  ['a confirmation behind a refusal', paid(['EXPIRED']), CONFIRMED, 'double effect'],
  ['a confirmation that is not replayed', paid(['OK', 'ALREADY_CONFIRMED']), CONFIRMED, 'double effect'],
  ['a sale that is counted as held', paid(['OK']), { ...CONFIRMED, ...leaving(1) }, 'oversold'],
  ['more rows than places', {}, leaving(-1, 0), 'oversold'],
  ['an order at the fair', atFair(gave('r1', 'HELD', TRY, { ...TRY, isLate: true, replayed: true })), {}],
  ['a key that succeeds twice', atFair(gave('r1', 'HELD', TRY, TRY)), {}, 'double effect'],
  [
    'a late retry that is refused',
    atFair(gave('r1', 'HELD', TRY, { ...TRY, outcome: 'SOLD_OUT', isLate: true })),
    {},
    'double effect',
  ],
  ['an order that nobody was told of', atFair(), {}, 'double effect'],
  ['a cart that is half confirmed', atFair(HELD, gave('r1', 'CONFIRMED')), {}, 'lost write'],
  ['a refused cart that was confirmed', atFair(HELD), CONFIRMED, 'double effect'],
  ['an order from a line', atFair(JOINED), entry('SERVED', { prize: 'r1' })],
  ['an entry served with nothing', atFair(HELD, JOINED), entry('SERVED'), 'lost write'],
  ['an entry that left unasked', atFair(HELD, JOINED), entry('LEFT'), 'double effect'],
  ["an erased user's entry that left", atFair(HELD, JOINED), entry('LEFT', { isErased: true })],
  ['a row that kept an erased id', { ...atFair(HELD), erased: ['bea'] }, {}, 'lost write'],
  ['a cancellation that nobody asked for', atFair(HELD), CANCELLED, 'double effect'],
  ['a cancellation by a call-off', { ...atFair(HELD), calledOff: ['c'] }, CANCELLED],
  ['an order that outlives a call-off', { ...atFair(HELD), calledOff: ['c'] }, {}, 'lost write'],
  ['a line that is counted', atFair(HELD, JOINED), { ...entry('WAITING'), ...leaving(1, 2, 0, 1) }],
  ['a line that is not', atFair(HELD, JOINED), entry('WAITING'), 'oversold'],
  ['a breach at a commit', {}, { breaches: [{ rule: 'past_series_limit', evidence: ROW }] }, 'broken rule'],
  ['an event that never came', { webhooks: [] }, {}, 'wrong events'],
  ['an event that came twice', { feed: heard('r1', 'order.held', 'order.held') }, {}, 'wrong events'],
  [
    'a first event that is missing',
    { ...paid(['OK']), feed: heard('r1', 'order.confirmed') },
    CONFIRMED,
    'wrong events',
  ],
  ['an event of no row', { feed: [...eventsOf([ROW]), ...heard('r2', 'order.held')] }, {}, 'wrong events'],
];
for (const [name, history, remains, kind] of endings) {
  test(`${name}: ${kind ?? 'allowed'}`, () => assert.equal(verdict(history, remains), kind ? [kind] : []));
}

test.run();

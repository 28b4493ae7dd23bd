/** What a chaos run records. Times are milliseconds on the clients' one clock. */

/** A subject is one value whose versions count up from 0, written by one client at a time. */
export interface Write {
  subject: string;
  version: number;
  /** The instance that acknowledged it. Absent for plain SQL. */
  instance?: number;
  sentAt: number;
  ackedAt: number;
}

export interface Read {
  subject: string;
  /** -1 for "not found". */
  version: number;
  instance: number;
  sentAt: number;
  answeredAt: number;
  noCache: boolean;
  markedStale: boolean;
}

/** One user's sign-up or order, under one key, with every answer that its tries got. */
export interface Claim {
  counter: string;
  user: string;
  answers: { outcome: string; id?: string }[];
  /** Set for an order whose hold is short: the outcomes of its one confirmation and its one cancellation. */
  moves?: { confirm: string[]; cancel: string[] };
}

/** One key of the fair's, whose users send many. */
export interface Act {
  name: string;
  /** `isLate` means that it was sent after another try had got its OK. */
  tries: { outcome: string; replayed: boolean; isLate: boolean; ids: string[] }[];
  /** Set by an OK: the statuses that it gave. */
  facts?: [id: string, status: string][];
}

/** An event, from the feed or a webhook. */
export interface Heard {
  id: string;
  type: string;
  subjectId: string;
}

interface Row {
  kind: 'registration' | 'order' | 'waitlist';
  id: string;
  counter: string;
  user: string;
  status: string;
  /** Of an entry: its user's name is gone. */
  isErased?: boolean;
}

/** What Postgres holds once every call has had its answer. */
export interface Remains {
  /** `updates` is how often the row was written, counted by a trigger. */
  subjects: { subject: string; version: number; updates: number }[];
  rows: (Row & { units: number })[];
  /** `prize` is the registration or order that it was served with. */
  entries: (Row & { prize: string | null })[];
  counters: { counter: string; total: number; left: number; sold: number; waiting: number }[];
  /** What the referee noted. */
  breaches: { rule: string; evidence: unknown }[];
}

export interface History {
  writes: Write[];
  reads: Read[];
  claims: Claim[];
  /** Rows whose cancellation was acknowledged. */
  cancelled: string[];
  acts: Act[];
  /** Users whose erasure was acknowledged. */
  erased: string[];
  /** Activities and SKUs whose calling off was acknowledged. */
  calledOff: string[];
  feed: Heard[];
  /** Without repeats, which a receiver drops by their id. */
  webhooks: Heard[];
}

export interface Violation {
  kind:
    | 'stale read'
    | 'impossible read'
    | 'double effect'
    | 'lost write'
    | 'oversold'
    | 'broken rule'
    | 'wrong events';
  evidence: unknown;
}

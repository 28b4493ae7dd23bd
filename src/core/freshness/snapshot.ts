/** Which transactions had ended at one moment in one life of a database. */
export interface Snapshot {
  /** Xids mean nothing across a restore, a crash or a promotion, and each of those starts a new epoch. */
  readonly epoch: string;
  /** As `pg_current_snapshot()` prints it: `xmin:xmax:xip`. */
  readonly text: string;
  readonly xmax: number;
  readonly running: readonly number[];
  /** How many transactions had ended. Within an epoch, a snapshot sees all that one with a lower clock sees. */
  readonly clock: number;
}

export function parseSnapshot(epoch: string, text: string): Snapshot {
  const match = /^\d+:(\d+):([\d,]*)$/.exec(text);
  if (!match) throw new Error(`Not a snapshot: ${text}`);
  const xmax = Number(match[1]);
  const running = match[2] ? match[2].split(',').map(Number) : [];
  return { epoch, text, xmax, running, clock: xmax - running.length };
}

export const sees = (snapshot: Snapshot, xid: number): boolean =>
  xid < snapshot.xmax && !snapshot.running.includes(xid);

/** Stands in before the first poll. */
export const NO_SNAPSHOT = parseSnapshot('', '0:0:');

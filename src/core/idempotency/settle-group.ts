import sql, { join, raw } from 'sql-template-tag';
import type { Cost, Database, Session } from '../postgres/database.js';
import { type AnyGroupCommand, isRefusal } from './command.js';
import type { Attempt, Receipt, Settlement } from './ledger.js';
import { insertRecords, receiptsOf } from './records.js';

/** Claims on one counter, in arrival order, no two with the same key. */
export interface Group {
  command: AnyGroupCommand;
  target: string | null;
  members: readonly { attempt: Attempt; claim: unknown }[];
}

const hasWinner = (settlements: readonly Settlement[]): boolean =>
  settlements.some(({ kind }) => kind === 'made');

export const neededLock = ({ command }: Group, settlements: readonly Settlement[]): boolean =>
  settlements.some(
    (settlement) =>
      settlement.kind === 'made' || (settlement.kind === 'refused' && command.needsLock?.(settlement.result)),
  );

/**
 * The counter and the records come from one statement, and so from one snapshot. Read apart, a retry could
 * see no record and then no place left, and be refused the very place that its original took.
 */
async function decide(
  session: Session,
  { command, target, members }: Group,
): Promise<{ state: unknown; settlements: Settlement[] }> {
  const read = command.read(
    target,
    members.map(({ claim }) => claim),
  );
  const [row] = await session.query<{ state: unknown; receipts: (Receipt | null)[] }>(
    sql`select (select to_json(state.*) from (${read}) state) as state,
      ${receiptsOf(members.map(({ attempt }) => attempt))} as receipts`,
  );
  const { state, receipts } = row!;
  const claims = members.filter((_member, index) => !receipts[index]).map(({ claim }) => claim);
  const results = command.decide(state, claims);
  if (results.length !== claims.length) {
    throw new TypeError(`${command.name}.decide must give ${claims.length} results, got ${results.length}.`);
  }
  let next = 0;
  const settlements = receipts.map((receipt): Settlement => {
    if (receipt) return { kind: 'found', receipt };
    const result = results[next++];
    return { kind: isRefusal(result) ? 'refused' : 'made', result };
  });
  return { state, settlements };
}

/** One statement and no lock. It settles the group only if nobody in it needs the lock. */
export async function refuseGroup(
  database: Database,
  group: Group,
  cost: Cost,
): Promise<Settlement[] | undefined> {
  const { settlements } = await database.read((session) => decide(session, group), cost, 'write');
  return neededLock(group, settlements) ? undefined : settlements;
}

/** Five statements, whatever the size of the group: begin, lock, read, write, commit. */
export function settleGroup(database: Database, group: Group, cost: Cost): Promise<Settlement[]> {
  const { command, target, members } = group;
  return database.write(async (session) => {
    // A statement of its own: one that waits for a lock still reads other rows as they were when it began.
    const locked = await session.query(command.lock(target));
    let { state, settlements } = await decide(session, group);
    if (locked.length === 0 && hasWinner(settlements)) {
      // The counter was inserted between the two statements, so nothing has been locked yet.
      await session.query(command.lock(target));
      ({ state, settlements } = await decide(session, group));
    }
    const made = settlements.flatMap((settlement, index) =>
      settlement.kind === 'made' ? [{ ...members[index]!, result: settlement.result }] : [],
    );
    if (made.length === 0) {
      session.discard();
      return settlements;
    }
    const writes = command
      .write(target, made, state)
      .map((write, index) => sql`${raw(`write_${index}`)} as (${write})`);
    await session.query(sql`with ${join(writes)} ${insertRecords(made)}`);
    return settlements;
  }, cost);
}

import { randomBytes } from 'node:crypto';
import { badInput, type Query, raw, sql } from '../../core/index.js';
import { hasOpenedSql } from './draw.js';
import type { Waitlist } from './entities.js';

type Mode = Waitlist['mode'];

export const newSeed = (): string => randomBytes(32).toString('hex');

interface Line {
  mode: Mode;
  /** From the opening of a draw on, though its steps may not be done. */
  isDrawn: boolean;
  hasEntries: boolean;
  /** Whether the `opensAt` that the sale is to have is in the future. */
  opensLater: boolean;
}

export interface LineChange {
  kind: 'activity' | 'sku';
  /** As it is stored. */
  sale: { id: string; opensAt: Date };
  mode?: Mode;
  opensAt?: Date;
  /** Names the input object in a message. */
  path: string;
}

/**
 * Brings a line into step with a change of its mode or its sale's opening. Call it for a new sale, or under the
 * counter's lock and before the sale's row is changed. False if the change is refused.
 */
export async function changeLine(query: Query, change: LineChange): Promise<boolean> {
  const { kind, sale, opensAt = sale.opensAt, path } = change;
  const isMoved = opensAt.getTime() !== sale.opensAt.getTime();
  if (!change.mode && !isMoved) return true;
  const line = await readLine(query, sale.id, opensAt);
  const mode = change.mode ?? line.mode;
  const reopens = line.isDrawn && isMoved && line.opensLater;
  if (mode === line.mode && !reopens) return true;

  if (line.hasEntries) {
    // They entered on its terms: a commitment comes before the first entry, and a promised draw is held, once.
    if (reopens || mode === 'DRAW' || (line.mode === 'DRAW' && !line.isDrawn)) return false;
    await query(sql`update waitlist set mode = ${mode} where sale_id = ${sale.id}`);
    return true;
  }
  if (mode === 'DRAW' && !line.opensLater) {
    throw badInput(
      `${path}.waitlist can be DRAW only with an opensAt in the future: a draw is among those who enter before it.`,
    );
  }
  // It begins anew, as an earlier seed may have been published.
  await query(sql`delete from waitlist where sale_id = ${sale.id}`);
  await query(sql`insert into waitlist (sale_id, ${raw(`${kind}_id`)}, mode, seed)
    values (${sale.id}, ${sale.id}, ${mode}, ${mode === 'DRAW' ? newSeed() : null})`);
  return true;
}

async function readLine(query: Query, saleId: string, opensAt: Date): Promise<Line> {
  const [line] = await query<Line>(sql`select coalesce(mode, 'OFF') as mode,
      seed is not null and (drawn or ${hasOpenedSql}) as "isDrawn",
      exists(select from waitlist_entry where sale_id = ${saleId}) as "hasEntries",
      ${opensAt}::timestamptz > statement_timestamp() as "opensLater"
    from (select) as one left join waitlist on sale_id = ${saleId}`);
  return line!;
}

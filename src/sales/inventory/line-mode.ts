import { randomBytes } from 'node:crypto';
import { badInput, type Query, sql } from '../../adapters/public.js';
import type { Waitlist } from '../model/waitlists.js';
import { HAS_OPENED } from './draw.js';
import type { SaleKind } from './kinds.js';

type Mode = Waitlist['mode'];

export const newSeed = (): string => randomBytes(32).toString('hex');

interface Line {
  mode: Mode;
  /** True from the opening of a draw on, even while its steps are still running. */
  isDrawn: boolean;
  hasEntries: boolean;
  /** Whether the `opensAt` that the sale is to have is in the future. */
  opensLater: boolean;
}

/**
 * Brings a line into step with a change of its mode or its sale's opening. Call it for a new sale, or under the
 * counter's lock and before the sale's row is changed. It gives false if the change is refused.
 * `path` names the input object in a message.
 */
export async function changeLine(
  query: Query,
  kind: SaleKind,
  sale: { id: string; opensAt: Date },
  { waitlist, opensAt = sale.opensAt }: { waitlist?: Mode; opensAt?: Date },
  path = 'input',
): Promise<boolean> {
  const isMoved = opensAt.getTime() !== sale.opensAt.getTime();
  if (!waitlist && !isMoved) return true;
  const line = await readLine(query, sale.id, opensAt);
  const mode = waitlist ?? line.mode;
  const reopens = line.isDrawn && isMoved && line.opensLater;
  if (mode === line.mode && !reopens) return true;

  if (line.hasEntries) {
    // People entered on the line's terms. A commitment must come before the first entry, and a promised draw is held once.
    if (reopens || mode === 'DRAW' || (line.mode === 'DRAW' && !line.isDrawn)) return false;
    await query(sql`update waitlist set mode = ${mode} where sale_id = ${sale.id}`);
    return true;
  }
  if (mode === 'DRAW' && !line.opensLater) {
    throw badInput(
      `${path}.waitlist can be DRAW only with an opensAt in the future: a draw is among those who enter before it.`,
    );
  }
  // The line gets a new row and a new seed, as its earlier seed may have been published.
  await query(sql`delete from waitlist where sale_id = ${sale.id}`);
  await query(sql`insert into waitlist (sale_id, ${kind.saleId}, mode, seed)
    values (${sale.id}, ${sale.id}, ${mode}, ${mode === 'DRAW' ? newSeed() : null})`);
  return true;
}

async function readLine(query: Query, saleId: string, opensAt: Date): Promise<Line> {
  const [line] = await query<Line>(sql`select coalesce(mode, 'OFF') as mode,
      seed is not null and (drawn or ${HAS_OPENED}) as "isDrawn",
      exists(select from waitlist_entry where sale_id = ${saleId}) as "hasEntries",
      ${opensAt}::timestamptz > statement_timestamp() as "opensLater"
    from (select) as one left join waitlist on sale_id = ${saleId}`);
  return line!;
}

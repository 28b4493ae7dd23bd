import { sql } from '../../core/index.js';
import { readSettings, type Settings } from '../settings.js';
import { queryDatabase } from './database.js';
import type { Feature } from '../features/feature.js';

/** A counter that disagrees with the rows that it counts. */
export interface Difference {
  table: string;
  id: string;
  counter: string;
  /** What the counter says, or null when its row is missing. */
  counted: number | null;
  /** What the rows add up to. */
  actual: number;
}

/** Compares every counter with its rows. One statement is one snapshot, and locks nothing, so a sale may be on. */
export async function audit(
  features: readonly Feature[],
  settings: Settings = readSettings(process.env, ['DATABASE_URL']),
): Promise<Difference[]> {
  let differences: Difference[] = [];
  for (const counters of features.flatMap((feature) => feature.audit ?? [])) {
    const statement = sql`select /* background */ * from (${counters}) as counters
      where counted is distinct from actual order by "table", id, counter`;
    differences = differences.concat(await queryDatabase<Difference>(settings, statement));
  }
  return differences;
}

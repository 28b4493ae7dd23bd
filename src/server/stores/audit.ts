import { sql } from '../../core/index.js';
import { readSettings, type Settings } from '../settings.js';
import { connectDatabase } from './database.js';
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
  const differences: Difference[] = [];
  const orm = await connectDatabase(settings, features, (opened) =>
    opened.em.fork().transactional(async (em) => {
      // It reads every row, which may take far longer than a request is allowed.
      await em.execute(`set local statement_timeout = '30min'`);
      for (const counters of features.flatMap((feature) => feature.audit ?? [])) {
        const query = sql`select /* background */ * from (${counters}) as counters
          where counted is distinct from actual order by "table", id, counter`;
        for (const row of await em.execute<Difference[]>(query.sql, query.values)) differences.push(row);
      }
    }),
  );
  await orm.close();
  return differences;
}

import { raw, sql } from '../../adapters/public.js';
import type { Job } from '../../server/public.js';

const LEAD_SECONDS = 5;
const MAX_OPENINGS = 100;

/**
 * Runs `warmQuery` with the `$id` of each row that is about to open, so that what it loads is cached under the
 * schema's policies. It is repeated up to the opening, so that a last-second edit is loaded too.
 */
export const warmOpenings = (table: string, warmQuery: string): Job => ({
  everyMs: 1000,
  async run({ breakwater, warm }) {
    const openings = await breakwater.read((_em, query) =>
      query<{ id: string }>(sql`select /* background */ id from ${raw(table)}
        where opens_at > now() and opens_at <= now() + ${LEAD_SECONDS}::int * interval '1 second'
        order by opens_at limit ${MAX_OPENINGS}`),
    );
    await Promise.all(openings.map(({ id }) => warm(warmQuery, { id })));
  },
});

import { type Query, raw, type Sql, sql } from '../../adapters/public.js';

/** Input is in Unicode's composed form, but a row that was written by hand may be decomposed. */
export const hasExternalId = (externalId: string): Sql =>
  sql`external_id in (${externalId}, ${externalId.normalize('NFD')})`;

/** The row that has this `externalId`, if any. If none has, nobody else can take it before the transaction ends. */
export async function holderOf(
  query: Query,
  table: 'activity' | 'product',
  externalId: string | null | undefined,
): Promise<string | undefined> {
  if (!externalId) return undefined;
  await query(
    sql`select pg_advisory_xact_lock(hashtext(${`${table} external id`}), hashtext(${externalId}))`,
  );
  const [row] = await query<{ id: string }>(
    sql`select id from ${raw(table)} where ${hasExternalId(externalId)} order by external_id <> ${externalId}`,
  );
  return row?.id;
}

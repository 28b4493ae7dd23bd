import { randomUUID } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import { type Query, sql } from '../../adapters/public.js';
import { NOT_FOUND, type Result } from '../shared/results.js';
import { changeRow, findRow } from '../shared/rows.js';
import { Series } from '../model/series.js';
import type { NewSeries, SeriesChanges } from './input.js';

export async function createSeries(input: NewSeries, em: EntityManager): Promise<Result<'seriesId'>> {
  const seriesId = randomUUID();
  await em.insert(Series, { ...input, id: seriesId });
  return { outcome: 'OK', seriesId };
}

export async function updateSeries(
  { id, ...changes }: SeriesChanges & { id: string },
  em: EntityManager,
  query: Query,
): Promise<Result<'seriesId'>> {
  const series = await findRow(em, Series, id);
  if (!series) return NOT_FOUND;
  await changeRow(em, Series, series.id, changes);
  if (changes.perUserLimit)
    await query(sql`update series set limited_at = clock_timestamp() where id = ${series.id}`);
  return { outcome: 'OK', seriesId: series.id };
}

export async function deleteSeries({ id }: { id: string }, em: EntityManager): Promise<Result<'seriesId'>> {
  const series = await findRow(em, Series, id);
  if (!series) return NOT_FOUND;
  await em.nativeDelete(Series, { id: series.id });
  return { outcome: 'OK', seriesId: series.id };
}

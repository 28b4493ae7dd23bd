import { randomUUID } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import { type Query, sql } from '../../adapters/public.js';
import { lockCounter, prepareDeletion } from '../inventory/counters.js';
import { PLACES } from '../inventory/kinds.js';
import { changeLine } from '../inventory/line-mode.js';
import { checkWindow, openingNow } from '../inventory/window.js';
import { Activity, ActivitySeats } from '../model/activities.js';
import { Series } from '../model/series.js';
import { withFormerQuestions } from '../questions/former.js';
import { holderOf } from '../shared/external-id.js';
import { requirementColumns } from '../shared/requirements.js';
import { NOT_FOUND, type Result } from '../shared/results.js';
import { changeRow, findRow } from '../shared/rows.js';
import type { ActivityChanges, NewActivity } from './input.js';

export async function createActivity(
  { capacity, waitlist, requires, ...input }: NewActivity,
  em: EntityManager,
  query: Query,
): Promise<Result<'activityId'>> {
  const holder = await holderOf(query, 'activity', input.externalId);
  if (holder) return { outcome: 'ALREADY_EXISTS', activityId: holder };
  const activity = { ...input, id: randomUUID(), opensAt: input.opensAt ?? (await openingNow(query)) };
  checkWindow(activity, 'input');
  const series = typeof input.seriesId === 'string' ? await findRow(em, Series, input.seriesId) : undefined;
  const required = await requirementColumns(query, requires);
  if (series === null || !required) return NOT_FOUND;
  await em.insert(Activity, { ...activity, ...required, seriesId: series?.id });
  await em.insert(ActivitySeats, { activityId: activity.id, capacity, remaining: capacity });
  if (waitlist !== 'OFF') await changeLine(query, PLACES, activity, { waitlist });
  return { outcome: 'OK', activityId: activity.id };
}

export async function updateActivity(
  { id, capacity, waitlist, requires, questions, ...changes }: ActivityChanges & { id: string },
  em: EntityManager,
  query: Query,
): Promise<Result<'activityId'>> {
  const seats = await lockCounter(query, PLACES, id);
  const activity = await findRow(em, Activity, id);
  if (!seats || !activity) return NOT_FOUND;
  const activityId = seats.saleId;
  checkWindow({ ...activity, ...changes }, 'input');
  const series =
    typeof changes.seriesId === 'string' ? await findRow(em, Series, changes.seriesId) : undefined;
  const required = await requirementColumns(query, requires);
  if (series === null || !required) return NOT_FOUND;
  const holder = (await holderOf(query, 'activity', changes.externalId)) ?? activityId;
  if (holder !== activityId) return { outcome: 'ALREADY_EXISTS', activityId: holder };
  if (capacity !== undefined && capacity < seats.sold) return { outcome: 'IN_USE', activityId };
  if (!(await changeLine(query, PLACES, activity, { ...changes, waitlist })))
    return { outcome: 'IN_USE', activityId };

  if (capacity !== undefined)
    await em.nativeUpdate(ActivitySeats, { activityId }, { capacity, remaining: capacity - seats.sold });
  if (series && series.id !== activity.seriesId)
    await query(sql`update series set limited_at = clock_timestamp() where id = ${series.id}`);
  const asking = await withFormerQuestions(query, 'activity', activityId, questions);
  await changeRow(em, Activity, activityId, {
    ...changes,
    ...required,
    ...asking,
    ...(series && { seriesId: series.id }),
  });
  return { outcome: 'OK', activityId };
}

export async function deleteActivity(
  { id }: { id: string },
  em: EntityManager,
  query: Query,
): Promise<Result<'activityId'>> {
  const seats = await lockCounter(query, PLACES, id);
  if (!seats) return NOT_FOUND;
  const activityId = seats.saleId;
  if (!(await prepareDeletion(query, PLACES, sql`${activityId}`))) return { outcome: 'IN_USE', activityId };
  await em.nativeDelete(Activity, { id: activityId });
  return { outcome: 'OK', activityId };
}

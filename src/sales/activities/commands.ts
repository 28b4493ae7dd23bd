import { randomUUID } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import { type Query, sql } from '../../core/index.js';
import { Series } from '../series/entities.js';
import { logOnceIfMany } from '../shared/bulk-delete.js';
import { holderOf } from '../shared/external-id.js';
import { NOT_FOUND } from '../shared/results.js';
import { changeRow, findRow } from '../shared/rows.js';
import { checkWindow, openingNow } from '../shared/sale.js';
import { changeLine } from '../waitlists/mode.js';
import { hasOpenLine } from '../waitlists/places.js';
import { Activity, ActivitySeats } from './entities.js';
import type { ActivityChanges, NewActivity } from './input.js';
import { lockSeats } from './seats.js';
import type { ActivityPayloadValue } from './values.js';

export async function createActivity(
  { capacity, waitlist, ...input }: NewActivity,
  em: EntityManager,
  query: Query,
): Promise<ActivityPayloadValue> {
  const holder = await holderOf(query, 'activity', input.externalId);
  if (holder) return { outcome: 'ALREADY_EXISTS', activityId: holder };
  const activity = { ...input, id: randomUUID(), opensAt: input.opensAt ?? (await openingNow(em)) };
  checkWindow(activity, 'input');
  const series = typeof input.seriesId === 'string' ? await findRow(em, Series, input.seriesId) : undefined;
  if (series === null) return NOT_FOUND;
  await em.insert(Activity, { ...activity, seriesId: series?.id });
  await em.insert(ActivitySeats, { activityId: activity.id, capacity, remaining: capacity });
  if (waitlist !== 'OFF')
    await changeLine(query, { kind: 'activity', sale: activity, mode: waitlist, path: 'input' });
  return { outcome: 'OK', activityId: activity.id };
}

export async function updateActivity(
  { id, capacity, waitlist, ...changes }: ActivityChanges & { id: string },
  em: EntityManager,
  query: Query,
): Promise<ActivityPayloadValue> {
  const seats = await lockSeats(query, id);
  const activity = await findRow(em, Activity, id);
  if (!seats || !activity) return NOT_FOUND;
  const { activityId } = seats;
  checkWindow({ ...activity, ...changes }, 'input');
  const series =
    typeof changes.seriesId === 'string' ? await findRow(em, Series, changes.seriesId) : undefined;
  if (series === null) return NOT_FOUND;
  const holder = (await holderOf(query, 'activity', changes.externalId)) ?? activityId;
  if (holder !== activityId) return { outcome: 'ALREADY_EXISTS', activityId: holder };
  const taken = seats.capacity - seats.remaining;
  if (capacity !== undefined && capacity < taken) return { outcome: 'IN_USE', activityId };
  const { opensAt } = changes;
  if (
    !(await changeLine(query, { kind: 'activity', sale: activity, mode: waitlist, opensAt, path: 'input' }))
  )
    return { outcome: 'IN_USE', activityId };

  if (capacity !== undefined)
    await em.nativeUpdate(ActivitySeats, { activityId }, { capacity, remaining: capacity - taken });
  if (series && series.id !== activity.seriesId)
    await query(sql`update series set limited_at = clock_timestamp() where id = ${series.id}`);
  await changeRow(em, Activity, activityId, series ? { ...changes, seriesId: series.id } : changes);
  return { outcome: 'OK', activityId };
}

export async function deleteActivity(
  { id }: { id: string },
  em: EntityManager,
  query: Query,
): Promise<ActivityPayloadValue> {
  const seats = await lockSeats(query, id);
  if (!seats) return NOT_FOUND;
  const { activityId } = seats;
  const inUse = await query(sql`select from activity where id = ${activityId} and (${hasOpenLine('activity')}
    or exists(select from registration where activity_id = ${activityId} and status = 'CONFIRMED'))`);
  if (inUse.length > 0) return { outcome: 'IN_USE', activityId };
  await logOnceIfMany(
    query,
    sql`select from registration where activity_id = ${activityId}
    union all select from waitlist_entry where sale_id = ${activityId}`,
  );
  await em.nativeDelete(Activity, { id: activityId });
  return { outcome: 'OK', activityId };
}

import { raw, type Sql, sql } from '../../core/index.js';
import { distinct } from '../shared/counters.js';
import { saleStateSql } from '../shared/sale.js';
import { ownedInScope, standingRows } from '../shared/standing.js';
import { isLineClaim } from '../waitlists/claims.js';
import { readLines } from '../waitlists/statements.js';
import { activityIdsOf, type SeatsClaim } from './claims.js';

const COUNTER = { table: 'activity_seats', by: 'activity_id', free: 'remaining' };
const CONFIRMED = { table: 'registration', sale: 'activity_id', condition: sql`status = 'CONFIRMED'` };
const IN_SERIES = { table: 'activity', scope: 'series_id', units: sql`1` };

/**
 * The statement that gives a `SeatsState`, with one probe for each claim. With `= any(...)` or a join, statistics
 * from before the rush say that there are no registrations, and the plan may then walk through all of them.
 */
export function readSeats(claims: SeatsClaim[]): Sql {
  const askers = claims
    .filter((claim) => claim.kind === 'sign up' || claim.kind === 'swap')
    .map(({ activityId, userId }) => ({ saleId: activityId, userId }));
  const named = claims
    .filter((claim) => claim.kind === 'cancel' || claim.kind === 'swap')
    .map(({ id }) => id);
  const lines = readLines(claims.filter(isLineClaim), askers, COUNTER);
  return sql`${lines.with} select
    (select json_agg(asked) from (
      select id, ${saleStateSql}, coalesce(capacity, 0) as capacity, coalesce(remaining, 0) as remaining, questions,
        case when series_id is not null then
          (select json_build_object('id', id, 'limit', per_user_limit) from series where id = series_id) end as scope
      from activity left join activity_seats on activity_id = id
      where id = any(${distinct(claims.flatMap(activityIdsOf))}::uuid[])
    ) asked) as activities,
    (select json_agg(json_build_array(sale_id, user_id, id)) from ${lines.askers},
      lateral (select id from ${standingRows(CONFIRMED, sql`claim.sale_id`, sql`claim.user_id`)} own limit 1) own
    ) as registered,
    (select json_agg(found) from unnest(${named}::uuid[]) as claim (id),
      lateral (select id, activity_id as "activityId", user_id as "userId", status from registration
        where id = claim.id limit 1) found
    ) as named
    ${claims.some(({ scopeIds }) => scopeIds) ? sql`, ${ownedInScope(lines.askers, CONFIRMED, IN_SERIES)} as "inScope"` : raw('')}
    ${lines.columns}`;
}

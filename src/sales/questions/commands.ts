import type { EntityManager } from '@mikro-orm/postgresql';
import { type Caller, canonicalUuid, type Query, raw, type Sql, sql } from '../../adapters/public.js';
import { ifVisible } from '../../server/public.js';
import { matchAnswers } from '../inventory/answers.js';
import { lockCounter } from '../inventory/counters.js';
import { PLACES, UNITS } from '../inventory/kinds.js';
import type { Answer, Question } from '../model/questions.js';
import { NOT_FOUND, type Result } from '../shared/results.js';

/** The tables with answers, each with the name that a result has for one of its ids. */
const ID_NAMES = { registration: 'registrationId', sku_order: 'orderId', waitlist_entry: 'entryId' } as const;

interface Answered {
  table: keyof typeof ID_NAMES;
  userId: string;
  saleId: string;
  isOfActivity: boolean;
  questions: Question[];
}

const findAnswered = (id: string | null): Sql => sql`
  select "table", user_id as "userId", sale_id as "saleId", activity.id is not null as "isOfActivity",
    coalesce(activity.questions, product.questions) as questions
  from (
    select 'registration' as "table", user_id, activity_id as sale_id from registration where id = ${id}
    union all select 'sku_order', user_id, sku_id from sku_order where id = ${id}
    union all select 'waitlist_entry', user_id, sale_id from waitlist_entry where id = ${id}
  ) as found
  left join activity on activity.id = sale_id
  left join product on product.id = (select product_id from sku where sku.id = sale_id)`;

export async function updateAnswers(
  given: { id: string; answers: Answer[] | undefined; caller: Caller },
  _em: EntityManager,
  query: Query,
): Promise<Result<(typeof ID_NAMES)[Answered['table']]>> {
  const id = canonicalUuid(given.id);
  const row = ifVisible((await query<Answered>(findAnswered(id)))[0] ?? null, given.caller);
  if (!row) return NOT_FOUND;
  const { table, userId, saleId, isOfActivity, questions } = row;
  const answers = matchAnswers(questions, given.answers);
  if (answers instanceof Error) throw answers;

  const isEntry = table === 'waitlist_entry';
  // Serving copies an entry's answers under this lock. Without it, the place or order could get the old ones.
  if (isEntry) await lockCounter(query, isOfActivity ? PLACES : UNITS, saleId);
  // The user is checked again, or this could put answers back after an erasure.
  const isRow = sql`id = ${id} and user_id = ${userId}`;
  const changed =
    await query(sql`update ${raw(table)} set answers = ${JSON.stringify(answers)}::jsonb || to_jsonb(array(
      select answer from jsonb_array_elements(answers) as answer
      where answer ->> 'key' <> all(${questions.map(({ key }) => key)}::text[])))
    where ${isRow} and ${isEntry ? sql`status = 'WAITING'` : sql`true`} returning 1`);
  const named = { [ID_NAMES[table]]: id };
  if (changed.length > 0) return { outcome: 'OK', ...named };
  const [ended] = await query<{ status: string }>(sql`select status from ${raw(table)} where ${isRow}`);
  if (!ended) return NOT_FOUND;
  return { outcome: ended.status === 'SERVED' ? 'ALREADY_CONFIRMED' : 'ALREADY_CANCELLED', ...named };
}

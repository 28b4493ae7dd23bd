import { GraphQLError } from 'graphql';
import { SetupError, type Sql, sql } from '../../adapters/public.js';
import { queryDatabase, type Settings } from '../../server/public.js';
import { DateTime } from '../shared/date-time.js';
import { STATUSES, type WebhookStatus } from './cursors.js';
import { addressOf } from './settings.js';

/** The number of the last event that is not to be sent. */
const POSITIONS = new Map([
  ['now', sql`numbered_through`],
  ['oldest', sql`pruned_through`],
  ['next', sql`least(numbered_through, greatest(delivered_through, pruned_through) + 1)`],
  ['same', sql`delivered_through`],
]);

function positionOf(to: string): Sql {
  const position = POSITIONS.get(to.trim().toLowerCase());
  if (position) return position;
  try {
    const instant = DateTime.parseValue(to).toISOString();
    return sql`coalesce((select min(number) - 1 from sale_event where created_at >= ${instant}), numbered_through)`;
  } catch (error) {
    if (!(error instanceof GraphQLError)) throw error;
    throw new SetupError(`Move it to ${[...POSITIONS.keys()].join(', ')} or a DateTime. ${error.message}`);
  }
}

/** Every receiver that an instance has named, and that has not been removed. */
export const webhookStatuses = (settings: Settings): Promise<WebhookStatus[]> =>
  queryDatabase(settings, STATUSES);

/** Runs an update or a delete on the cursor of a receiver given by its name or URL. */
async function changeCursor(settings: Settings, receiver: string, change: Sql): Promise<void> {
  const typed = receiver.trim();
  const key = /^https?:\/\//i.test(typed) && URL.canParse(typed) ? addressOf(new URL(typed)) : typed;
  const statement = sql`${change} where ${key.toLowerCase()} in (receiver, address) returning receiver`;
  if ((await queryDatabase(settings, statement)).length === 0)
    throw new SetupError(
      'No instance has named that receiver. `breakwater webhooks` lists those that exist.',
    );
}

/** Moves a receiver's cursor, and ends its wait for a retry or its stop after a 410. */
export async function moveWebhook(settings: Settings, receiver: string, to: string): Promise<void> {
  const move = sql`update webhook_cursor
    set delivered_through = ${positionOf(to)}, failures = 0, last_failure = null, retry_at = null from sale_event_feed`;
  await changeCursor(settings, receiver, move);
}

/** Forgets a receiver, so that no events are kept for it. If an instance still names it, it starts again from now. */
export const removeWebhook = (settings: Settings, receiver: string): Promise<void> =>
  changeCursor(settings, receiver, sql`delete from webhook_cursor`);

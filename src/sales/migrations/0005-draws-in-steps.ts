import { Migration } from '@mikro-orm/migrations';

// No loader reads the two new tables, so they are not tracked.
const steps = [
  `alter table waitlist add bucket_bits integer not null default 8`,
  `alter table waitlist_entry add left_after_opening boolean not null default false`,
  `create table waitlist_draw_progress (
    sale_id uuid primary key constraint waitlist_draw_progress_sale_id_foreign references waitlist on delete cascade,
    tickets integer not null,
    hashed_tickets integer not null default 0,
    sorted_parts integer not null default 0,
    places integer not null default 0
  )`,
  `create table waitlist_draw_part (
    sale_id uuid not null constraint waitlist_draw_part_sale_id_foreign references waitlist on delete cascade,
    part integer not null,
    through_ticket integer not null,
    entry_ids uuid[] not null,
    primary key (sale_id, part, through_ticket)
  )`,
  // Both tables are small: one has a row for each line, and the other at most 256 for each draw.
  `create index waitlist_draw_sale_id_places_before_index on waitlist_draw (sale_id, places_before)`,
  `drop index waitlist_undrawn_index`,
  `create index waitlist_undrawn_index on waitlist (sale_id) where seed is not null and not drawn`,
];

/** It was drawn at once, with nobody in it, and got its opening afterwards. */
const drawnTooSoon = `mode = 'DRAW' and drawn and drawn_count = 0 and coalesce(
  (select opens_at from activity where id = activity_id), (select opens_at from sku where id = sku_id)) > now()`;

const repairs = [
  // A seed means that a draw is to come, and only an edit by hand can have left one on another line.
  `update waitlist set seed = null where mode <> 'DRAW' and not drawn and seed is not null`,
  // The first seed has been published. Two random UUIDs have 244 bits from the system's secure source.
  `update waitlist set drawn = false, drawn_tickets = 0,
    seed = encode(sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())), 'hex')
  where ${drawnTooSoon} and not exists(select from waitlist_entry where sale_id = waitlist.sale_id)`,
  // Those who have entered were told their positions, and keep them. The sale must not promise a draw to others.
  `update waitlist set mode = 'IN_ORDER' where ${drawnTooSoon}`,
];

/** Lets a draw of any size go in steps, and mends sales that say "draw" and would serve in order of arrival. */
export class DrawsInSteps extends Migration {
  override up(): void {
    for (const statement of [...steps, ...repairs]) this.addSql(statement);
  }
}

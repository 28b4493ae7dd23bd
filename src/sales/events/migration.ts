import { Migration } from '@mikro-orm/migrations';

// Released: databases have run this SQL, so it never changes. Add a migration instead.

const tables = [
  `create table sale_event_pending (
    arrival bigserial primary key,
    id uuid not null default gen_random_uuid(),
    type text not null,
    user_id text not null,
    subject_id uuid not null,
    sale_id uuid not null,
    created_at timestamptz(3) not null default clock_timestamp()
  )`,
  `create table sale_event (
    number bigint primary key,
    id uuid not null,
    type text not null,
    user_id text not null,
    subject_id uuid not null,
    sale_id uuid not null,
    created_at timestamptz(3) not null
  )`,
  `create index sale_event_user_id_index on sale_event (user_id)`,
  `create index sale_event_orders_index on sale_event (number) where type like 'order.%'`,
  `create table sale_event_feed (
    only_row boolean primary key default true check (only_row = true),
    numbered_through bigint not null default 0,
    pruned_through bigint not null default 0,
    orders_pruned_through bigint not null default 0
  )`,
  `insert into sale_event_feed default values`,
];

/** `from current` would keep `"$user"`, and `pg_temp` would come first. */
export const fixSearchPath = (signature: string): string =>
  `do $$ begin
    execute format('alter function ${signature} set search_path = %I, pg_temp', current_schema());
  end $$`;

// A plan is kept for the session. Made while nothing was pending, it would scan every dead row of a rush.
const numbering = [
  `create function number_sale_events(at_most integer) returns integer language plpgsql
    set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
  declare
    last_number bigint;
    moved integer;
  begin
    perform from sale_event_pending order by arrival limit 1;
    if not found then return 0; end if;
    select numbered_through into last_number from sale_event_feed where only_row for update skip locked;
    if not found then return 0; end if;
    with taken as (
      delete from sale_event_pending
      where arrival = any(array(select arrival from sale_event_pending order by arrival limit at_most))
      returning *
    )
    insert into sale_event (number, id, type, user_id, subject_id, sale_id, created_at)
    select last_number + row_number() over (order by arrival), id, type, user_id, subject_id, sale_id, created_at
    from taken;
    get diagnostics moved = row_count;
    update sale_event_feed set numbered_through = last_number + moved where only_row;
    return moved;
  end $$`,
  fixSearchPath('number_sale_events(integer)'),
];

const OF_ACTIVITY = `(select external_id from activity where id = sale)`;
const OF_SKU = `(select external_id from product where id = (select product_id from sku where id = sale))`;

const subjects = [
  {
    table: 'registration',
    type: `'registration.' || lower(status)`,
    sale: 'activity_id',
    externalId: OF_ACTIVITY,
  },
  { table: 'sku_order', type: `'order.' || lower(status)`, sale: 'sku_id', externalId: OF_SKU },
  {
    table: 'waitlist_entry',
    type: `'waitlist.' || case status when 'WAITING' then 'joined' else lower(status) end`,
    sale: 'sale_id',
    externalId: `coalesce(${OF_ACTIVITY}, ${OF_SKU})`,
  },
];

/**
 * For each statement and not each row, as a group writes hundreds. They draw `arrival` while the subject's row is
 * locked, which is what orders its events. Unlike the change log's, they do not fire for a restore or a replica.
 */
function triggers({ table, type, sale, externalId }: (typeof subjects)[number]): string[] {
  const insert = (condition: string): string =>
    `insert into sale_event_pending (type, user_id, subject_id, sale_id)
    select ${type}, user_id, id, ${sale} from new_rows
    where ${condition} and ${sale} <> all(array(
      select sale from (select distinct ${sale} as sale from new_rows) sales where ${externalId} like 'rehearsal:%'
    ))`;
  const changed = `not exists(select from old_rows where id = new_rows.id and status = new_rows.status)`;
  return [
    // The plan for the first statement's one row is kept, and a nested loop would make a later 50,000 take minutes.
    `create function ${table}_events() returns trigger language plpgsql security definer
      set enable_nestloop = off set jit = off as $$
    begin
      if tg_op = 'INSERT' then ${insert('true')};
      else ${insert(changed)};
      end if;
      return null;
    end $$`,
    fixSearchPath(`${table}_events()`),
    `create trigger events_of_insert after insert on ${table}
      referencing new table as new_rows execute function ${table}_events()`,
    `create trigger events_of_update after update on ${table}
      referencing old table as old_rows new table as new_rows execute function ${table}_events()`,
  ];
}

export class CreateEvents extends Migration {
  override up(): void {
    for (const statement of [...tables, ...numbering, ...subjects.flatMap(triggers)]) this.addSql(statement);
  }
}

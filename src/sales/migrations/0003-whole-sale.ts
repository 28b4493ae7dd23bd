import { Migration } from '@mikro-orm/migrations';
import { trackTableSql } from '../../adapters/public.js';

const series = [
  `create table series (
    id uuid primary key default gen_random_uuid(),
    title text not null check (btrim(title) <> ''),
    per_user_limit integer not null check (per_user_limit > 0),
    limited_at timestamptz(3) not null default clock_timestamp(),
    created_at timestamptz(3) not null default clock_timestamp()
  )`,
  `create index series_created_at_id_index on series (created_at, id)`,
];

const line = (counter: string): string =>
  `alter table ${counter} add waiting integer not null default 0, add passed integer not null default 0`;

// None of these reads or rewrites a row. Counters come first, as in a sale's own transactions.
const columns = [
  line('activity_seats'),
  line('sku_stock'),
  `alter table activity
    add unlisted boolean not null default false,
    add external_id text,
    add questions jsonb not null default '[]',
    add series_id uuid constraint activity_series_id_foreign references series on delete set null`,
  `alter table product
    add unlisted boolean not null default false,
    add external_id text,
    add per_user_limit integer,
    add limited_at timestamptz(3)`,
  `alter table registration
    add cancelled_at timestamptz(3),
    add name text,
    add email text,
    add answers jsonb not null default '[]'`,
  `alter table sku_order
    add confirmed_at timestamptz(3),
    add cancelled_at timestamptz(3),
    add reference text,
    add name text,
    add email text`,
];

// One pass over a table of sales, with nothing to sort: a unique index cannot be left to be built later.
const externalIds = ['activity', 'product'].map(
  (table) =>
    `create unique index ${table}_external_id_unique on ${table} (external_id) where external_id is not null`,
);

const waitlists = [
  `create table waitlist (
    sale_id uuid primary key,
    activity_id uuid constraint waitlist_activity_id_foreign references activity on delete cascade,
    sku_id uuid constraint waitlist_sku_id_foreign references sku on delete cascade,
    mode text not null check (mode in ('OFF', 'IN_ORDER', 'DRAW')),
    seed text,
    drawn boolean not null default false,
    drawn_tickets integer not null default 0,
    drawn_count integer not null default 0,
    constraint waitlist_sale_check check (num_nonnulls(activity_id, sku_id) = 1 and sale_id = coalesce(activity_id, sku_id)),
    constraint waitlist_draw_has_seed_check check (mode <> 'DRAW' or seed is not null)
  )`,
  `create index waitlist_activity_id_index on waitlist (activity_id)`,
  `create index waitlist_sku_id_index on waitlist (sku_id)`,
  `create index waitlist_undrawn_index on waitlist (sale_id) where mode = 'DRAW' and not drawn`,
  `create table waitlist_entry (
    id uuid primary key default gen_random_uuid(),
    sale_id uuid not null constraint waitlist_entry_sale_id_foreign references waitlist on delete cascade,
    user_id text not null,
    status text not null default 'WAITING' check (status in ('WAITING', 'SERVED', 'LEFT', 'SKIPPED')),
    ticket integer not null,
    early boolean not null default false,
    name text,
    email text,
    answers jsonb not null default '[]',
    registration_id uuid,
    order_id uuid,
    created_at timestamptz(3) not null default clock_timestamp(),
    constraint waitlist_entry_sale_id_ticket_unique unique (sale_id, ticket)
  )`,
  `create index waitlist_entry_user_id_created_at_id_index on waitlist_entry (user_id, created_at, id)`,
  `create unique index waitlist_entry_waiting_unique on waitlist_entry (sale_id, user_id)
    include (id) where status = 'WAITING'`,
  `create table waitlist_draw (
    sale_id uuid not null constraint waitlist_draw_sale_id_foreign references waitlist on delete cascade,
    bucket integer not null,
    places_before integer not null,
    entry_ids uuid[] not null,
    primary key (sale_id, bucket)
  )`,
];

const tracked = [
  {
    table: 'activity',
    list: ['created_at', 'opens_at', 'closes_at', 'title', 'unlisted', 'external_id', 'series_id'],
  },
  { table: 'product', list: ['created_at', 'name', 'unlisted', 'external_id'] },
  { table: 'sku', by: ['id', 'product_id'], list: ['product_id', 'opens_at', 'closes_at'] },
  { table: 'series', list: ['created_at'] },
  { table: 'waitlist', by: ['sale_id'] },
  { table: 'waitlist_draw', by: ['sale_id'] },
  { table: 'waitlist_entry', by: ['id', 'sale_id', 'user_id'] },
];

// As for registrations and orders, in 0002-bulk-deletes.
const bulkDeletes = [
  `create or replace trigger change_log after insert or update or delete on waitlist_entry for each row
    when (current_setting('breakwater.invalidated_all_in', true) is distinct from pg_current_xact_id()::text)
    execute function waitlist_entry_change_log('waitlist_entry:', 'waitlist_entry.sale_id:', 'waitlist_entry.user_id:')`,
  `alter table waitlist_entry enable always trigger change_log`,
];

const index = (
  table: string,
  name: string,
  definition: string,
): Record<'name' | 'table' | 'definition', string> => ({
  name: `${table}_${name}_index`,
  table,
  definition,
});

/** Limits, waitlists, questions and payments. */
export class WholeSale extends Migration {
  static readonly indexes = [
    index('activity', 'listed', '(created_at, id) where not unlisted'),
    index('activity', 'opening', '(opens_at, id)'),
    index('activity', 'series', '(series_id, created_at, id) where series_id is not null'),
    index('product', 'listed', '(created_at, id) where not unlisted'),
    index('sku', 'opening', '(opens_at, product_id)'),
    index('activity_seats', 'waiting', '(activity_id) where waiting > 0'),
    index('sku_stock', 'waiting', '(sku_id) where waiting > 0'),
    // For the lists by status. Each leaves out the status that a new row has, so a rush pays nothing for them.
    index('registration', 'cancelled', `(activity_id, created_at, id) where status = 'CANCELLED'`),
    index('sku_order', 'settled', `(sku_id, status, created_at, id) where status <> 'HELD'`),
    index('waitlist_entry', 'ended', `(sale_id, status, ticket) where status <> 'WAITING'`),
  ];

  override up(): void {
    const statements = [series, columns, externalIds, waitlists, ...tracked.map(trackTableSql), bulkDeletes];
    for (const statement of statements.flat()) this.addSql(statement);
  }
}

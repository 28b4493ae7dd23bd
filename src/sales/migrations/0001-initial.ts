import { Migration } from '@mikro-orm/migrations';
import { trackTableSql } from '../../adapters/public.js';

// Released: databases have run this, so what it makes never changes. Add a migration instead.

const activities = [
  `create table activity (
    id uuid primary key default gen_random_uuid(),
    title text not null check (btrim(title) <> ''),
    description text not null default '',
    opens_at timestamptz(3) not null default now(),
    closes_at timestamptz(3),
    paused boolean not null default false,
    created_at timestamptz(3) not null default clock_timestamp(),
    constraint activity_window_check check (isfinite(opens_at) and isfinite(closes_at) and closes_at > opens_at)
  )`,
  `create index activity_created_at_id_index on activity (created_at, id)`,
  `create index activity_opens_at_index on activity (opens_at)`,
  `create table activity_seats (
    activity_id uuid primary key
      constraint activity_seats_activity_id_foreign references activity on delete cascade,
    capacity integer not null,
    remaining integer not null,
    constraint activity_seats_remaining_check check (remaining >= 0 and remaining <= capacity)
  )`,
  `create table registration (
    id uuid primary key default gen_random_uuid(),
    activity_id uuid not null constraint registration_activity_id_foreign references activity on delete cascade,
    user_id text not null,
    status text not null default 'CONFIRMED' check (status in ('CONFIRMED', 'CANCELLED')),
    created_at timestamptz(3) not null default clock_timestamp()
  )`,
  `create index registration_activity_id_created_at_id_index on registration (activity_id, created_at, id)`,
  `create index registration_user_id_created_at_id_index on registration (user_id, created_at, id)`,
  `create unique index registration_confirmed_unique on registration (activity_id, user_id)
    include (id) where status = 'CONFIRMED'`,
];

const catalog = [
  `create table product (
    id uuid primary key default gen_random_uuid(),
    name text not null check (btrim(name) <> ''),
    description text not null default '',
    created_at timestamptz(3) not null default clock_timestamp()
  )`,
  `create index product_created_at_id_index on product (created_at, id)`,
  `create table sku (
    id uuid primary key default gen_random_uuid(),
    product_id uuid not null constraint sku_product_id_foreign references product on delete cascade,
    position serial,
    name text not null check (btrim(name) <> ''),
    price_cents integer not null check (price_cents >= 0),
    currency text not null default 'USD' check (currency ~ '^[A-Z]{3}$'),
    per_user_limit integer not null default 1 check (per_user_limit > 0),
    hold_seconds integer not null default 900 check (hold_seconds > 0),
    opens_at timestamptz(3) not null default now(),
    closes_at timestamptz(3),
    paused boolean not null default false,
    constraint sku_window_check check (isfinite(opens_at) and isfinite(closes_at) and closes_at > opens_at)
  )`,
  `create index sku_product_id_position_index on sku (product_id, position)`,
  `create index sku_opens_at_index on sku (opens_at)`,
  `create table sku_stock (
    sku_id uuid primary key constraint sku_stock_sku_id_foreign references sku on delete cascade,
    total integer not null,
    stock integer not null,
    held integer not null default 0,
    sold integer not null default 0,
    constraint sku_stock_not_negative_check check (stock >= 0 and held >= 0 and sold >= 0),
    constraint sku_stock_adds_up_check check (stock + held + sold = total)
  )`,
];

const orders = [
  `create table sku_order (
    id uuid primary key default gen_random_uuid(),
    sku_id uuid not null constraint sku_order_sku_id_foreign references sku on delete cascade,
    user_id text not null,
    status text not null default 'HELD' check (status in ('HELD', 'CONFIRMED', 'CANCELLED', 'EXPIRED')),
    quantity integer not null default 1 check (quantity > 0),
    unit_price_cents integer not null check (unit_price_cents >= 0),
    currency text not null default 'USD' check (currency ~ '^[A-Z]{3}$'),
    created_at timestamptz(3) not null default clock_timestamp(),
    expires_at timestamptz(3),
    constraint sku_order_hold_ends_check check (status <> 'HELD' or expires_at is not null and isfinite(expires_at))
  )`,
  `create index sku_order_sku_id_created_at_id_index on sku_order (sku_id, created_at, id)`,
  `create index sku_order_user_id_created_at_id_index on sku_order (user_id, created_at, id)`,
  `create index sku_order_standing_index on sku_order (sku_id, user_id)
    include (status, quantity, expires_at) where status in ('HELD', 'CONFIRMED')`,
  `create index sku_order_due_index on sku_order (expires_at) include (sku_id) where status = 'HELD'`,
];

// Each column here costs every writer a row in the log, and every instance the reading of it.
const tracked = [
  { table: 'activity', list: ['created_at'] },
  { table: 'activity_seats', by: ['activity_id'] },
  { table: 'registration', by: ['id', 'activity_id', 'user_id'] },
  { table: 'product', list: ['created_at'] },
  { table: 'sku', by: ['id', 'product_id'] },
  { table: 'sku_stock', by: ['sku_id'] },
  { table: 'sku_order', by: ['id', 'sku_id', 'user_id'] },
];

export class Initial extends Migration {
  override up(): void {
    const statements = [activities, catalog, orders, ...tracked.map(trackTableSql)];
    for (const statement of statements.flat()) this.addSql(statement);
  }
}

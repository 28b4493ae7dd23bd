import { Migration } from '@mikro-orm/migrations';
import type { MigrationObject } from '@mikro-orm/postgresql';
import { fixSearchPath } from '../events/migration.js';

// Released: databases have run this SQL, so it never changes. Add a migration instead.

class CreateWebhookCursors extends Migration {
  override up(): void {
    this.addSql(`create table webhook_cursor (
      receiver text primary key,
      delivered_through bigint not null,
      failures integer not null default 0,
      last_failure text,
      retry_at timestamptz(3)
    )`);
  }
}

const addresses = [
  `alter table webhook_cursor add address text`,
  // Until this migration, a receiver's address was its name.
  `update webhook_cursor set address = receiver`,
];

const contacts = [
  `create table webhook_contact (
    subject_id uuid primary key,
    user_id text not null,
    name text,
    email text,
    last_event_at timestamptz(3) not null
  )`,
  `create index webhook_contact_user_id_index on webhook_contact (user_id)`,
  `create index webhook_contact_last_event_at_index on webhook_contact (last_event_at)`,
  // At a delete and not with each event, so that a sign-up pays nothing. `execute` plans for this many rows.
  `create function keep_webhook_contacts() returns trigger language plpgsql security definer set jit = off as $$
  begin
    if not exists(select from webhook_cursor) then return null; end if;
    execute 'insert into webhook_contact (subject_id, user_id, name, email, last_event_at)
      select gone.id, gone.user_id, name, email, max(event.created_at)
      from old_rows gone join (
        select user_id, subject_id, created_at from sale_event
        union all select user_id, subject_id, created_at from sale_event_pending
      ) event on event.user_id = gone.user_id and event.subject_id = gone.id
      where coalesce(name, email) is not null
      group by gone.id, gone.user_id, name, email
      on conflict (subject_id) do update set (user_id, name, email, last_event_at) =
        (excluded.user_id, excluded.name, excluded.email, excluded.last_event_at)';
    return null;
  end $$`,
  fixSearchPath('keep_webhook_contacts()'),
  ...['registration', 'sku_order', 'waitlist_entry'].map(
    (table) => `create trigger keep_webhook_contacts after delete on ${table}
      referencing old table as old_rows execute function keep_webhook_contacts()`,
  ),
];

class NamedReceivers extends Migration {
  override up(): void {
    for (const statement of [...addresses, ...contacts]) this.addSql(statement);
  }
}

// An order's webhooks also have its terms, so a deleted order is kept even if it has no name or email.
const orderTerms = [
  `alter table webhook_contact
    add quantity integer, add unit_price_cents integer, add currency text, add reference text`,
  `create or replace function keep_webhook_orders() returns trigger language plpgsql security definer set jit = off as $$
  begin
    if not exists(select from webhook_cursor) then return null; end if;
    execute 'insert into webhook_contact
        (subject_id, user_id, name, email, quantity, unit_price_cents, currency, reference, last_event_at)
      select gone.id, gone.user_id, name, email, quantity, unit_price_cents, currency, reference, max(event.created_at)
      from old_rows gone join (
        select user_id, subject_id, created_at from sale_event
        union all select user_id, subject_id, created_at from sale_event_pending
      ) event on event.user_id = gone.user_id and event.subject_id = gone.id
      group by 1, 2, 3, 4, 5, 6, 7, 8
      on conflict (subject_id) do update
      set (user_id, name, email, quantity, unit_price_cents, currency, reference, last_event_at) =
        (excluded.user_id, excluded.name, excluded.email, excluded.quantity, excluded.unit_price_cents,
          excluded.currency, excluded.reference, excluded.last_event_at)';
    return null;
  end $$`,
  fixSearchPath('keep_webhook_orders()'),
  `create or replace trigger keep_webhook_contacts after delete on sku_order
    referencing old table as old_rows execute function keep_webhook_orders()`,
];

class OrderTerms extends Migration {
  override up(): void {
    for (const statement of orderTerms) this.addSql(statement);
  }
}

export const migrations: MigrationObject[] = [
  { name: 'webhooks-0001-initial', class: CreateWebhookCursors },
  { name: 'webhooks-0002-named-receivers', class: NamedReceivers },
  { name: 'webhooks-0003-order-terms', class: OrderTerms },
];

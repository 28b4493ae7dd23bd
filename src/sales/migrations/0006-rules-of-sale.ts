import { Migration } from '@mikro-orm/migrations';
import { trackTableSql } from '../../adapters/public.js';

// The required product has no foreign key: if it is deleted, nobody is eligible, rather than everybody.
const SALE_COLUMNS = `add requires_code boolean not null default false,
    add requires_role text,
    add requires_product_id uuid,
    add called_off_at timestamptz(3)`;

// None of these reads or rewrites a row. The counter comes first, as in a sale's own transactions.
const columns = [
  `alter table sku_stock add written_off integer not null default 0, add served integer not null default 0`,
  `alter table activity ${SALE_COLUMNS}, add former_questions jsonb not null default '[]'`,
  `alter table product
    add capacity integer,
    add entries_per_user integer,
    add entries_limited_at timestamptz(3),
    add called_off_at timestamptz(3),
    add questions jsonb not null default '[]',
    add former_questions jsonb not null default '[]'`,
  `alter table sku ${SALE_COLUMNS}`,
  `alter table registration add code_id uuid`,
  `alter table sku_order add code_id uuid, add answers jsonb not null default '[]'`,
  `alter table waitlist_entry add code_id uuid, add removed boolean not null default false`,
];

// The table has no check constraint, as the error for a broken one quotes the row, and a code is a secret. It is not
// tracked either, because it changes only with its sale's counter. The spare room lets `used` change within a page.
const codes = [
  `create table sale_code (
    id uuid primary key default gen_random_uuid(),
    sale_id uuid not null,
    activity_id uuid constraint sale_code_activity_id_foreign references activity on delete cascade,
    sku_id uuid constraint sale_code_sku_id_foreign references sku on delete cascade,
    digest bytea not null,
    code text not null,
    uses integer not null default 1,
    used integer not null default 0,
    created_at timestamptz(3) not null default clock_timestamp(),
    constraint sale_code_sale_id_digest_unique unique (sale_id, digest)
  ) with (fillfactor = 80)`,
  `create index sale_code_sale_id_created_at_id_index on sale_code (sale_id, created_at, id)`,
  `create index sale_code_activity_id_index on sale_code (activity_id)`,
  `create index sale_code_sku_id_index on sale_code (sku_id)`,
];

const callOffs = `create table call_off (
  sale_id uuid primary key,
  created_at timestamptz(3) not null default clock_timestamp()
)`;

// `convert_to` is not declared immutable, so an index needs a function around it. Whoever writes a row runs it.
// A restore of an older dump leaves the function behind.
const searchKey = [
  `create or replace function breakwater_search_key(text) returns bytea
    language plpgsql immutable strict parallel safe as $$
  begin
    return substr(convert_to(lower($1 collate "C"), 'UTF8'), 1, 48);
  end $$`,
  `grant execute on function breakwater_search_key to public`,
];

// A sale ends when it closes or is called off, in the lists by phase too.
const ends = [
  ...trackTableSql({
    table: 'activity',
    list: [
      'created_at',
      'opens_at',
      'closes_at',
      'called_off_at',
      'title',
      'unlisted',
      'external_id',
      'series_id',
    ],
  }),
  ...trackTableSql({
    table: 'sku',
    by: ['id', 'product_id'],
    list: ['product_id', 'opens_at', 'closes_at', 'called_off_at'],
  }),
  `drop index if exists activity_closing_index, sku_closing_index`,
];

const PEOPLE = { registration: 'activity_id', sku_order: 'sku_id', waitlist_entry: 'sale_id' };

/** Shared capacity, requirements, codes, questions on products, calling off, and the search for people. */
export class RulesOfSale extends Migration {
  static readonly indexes = [
    { name: 'activity_ending_index', table: 'activity', definition: '(least(closes_at, called_off_at), id)' },
    { name: 'sku_ending_index', table: 'sku', definition: '(least(closes_at, called_off_at), product_id)' },
    ...Object.entries(PEOPLE).flatMap(([table, sale]) =>
      ['name', 'email'].map((column) => ({
        name: `${table}_${column}_index`,
        table,
        definition: `(${sale}, breakwater_search_key(${column})) where ${column} is not null`,
      })),
    ),
    {
      name: 'waitlist_entry_removed_index',
      table: 'waitlist_entry',
      definition: '(sale_id, ticket) include (id) where removed',
    },
  ];

  override up(): void {
    for (const statement of [...columns, ...codes, callOffs, ...ends, ...searchKey]) this.addSql(statement);
  }
}

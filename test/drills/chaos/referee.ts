/**
 * Rules that the final rows cannot show, as a place over a limit may be given back a moment later. Postgres judges
 * them at each commit, while the writer still holds its locks, and notes a breach without refusing it.
 */
import type { Json } from '../../support/index.js';
import { CONFERENCE } from './conference.js';
import { type Fair, PRODUCT_LIMIT, SERIES_LIMIT } from './crowd.js';

const list = (ids: string[]) => ids.map((id) => `'${id}'`).join();

const atCommit = (
  name: string,
  table: string,
  when: string,
  breach: string,
  events = 'insert or update of status',
  applies = 'true',
) => `
  create function ${name}() returns trigger language plpgsql as $$ begin
    if not ${applies} then return null; end if;
    if ${breach} then insert into breach values ('${name}', to_jsonb(new)); end if;
    return null;
  end $$;
  create constraint trigger ${name} after ${events} on ${table} initially deferred
    for each row when (${when}) execute function ${name}();`;

/** Those who joined in this transaction may have come after the claim. */
const jumped = (saleId: string, prize: string, free: string) => `
  not exists (select from waitlist_entry where user_id = new.user_id and ${prize} = new.id and xmin = pg_current_xact_id()::xid)
  and (${free}) < (select count(*) from waitlist_entry
    where sale_id = new.${saleId} and status = 'WAITING' and xmin <> pg_current_xact_id()::xid)`;

const turnOf = (entry: string) =>
  `(not ${entry}.early, case when ${entry}.early then sha256(convert_to(seed || ':' || ${entry}.id, 'utf8')) else '' end, ${entry}.ticket)`;

/**
 * Tells whether a sale or product is a conference's, and if so makes this commit wait its turn among theirs. Writers that
 * failed to lock each other out could otherwise both be judged before either had committed. The pause gives such writers
 * time to overlap. An admin's change has none, so that it would overtake a claim that it failed to wait for.
 */
const TAKE_TURN = `
  create function take_turn(subject uuid, pause_seconds float8) returns boolean language plpgsql as $$ begin
    if not exists (select from activity where id = subject and description = '${CONFERENCE}' union all
      select from product where id = coalesce((select product_id from sku where id = subject), subject)
        and description = '${CONFERENCE}') then return false; end if;
    if current_setting('referee.has_turn', true) is distinct from 'yes' then
      perform pg_sleep(pause_seconds), set_config('referee.has_turn', 'yes', true);
      perform pg_advisory_xact_lock(hashtext('referee'));
    end if;
    return true;
  end $$;`;

const IS_ACTIVE = `(status = 'CONFIRMED' or status = 'HELD' and expires_at > clock_timestamp())`;
const SALE_ID = { registration: 'activity_id', sku_order: 'sku_id', waitlist_entry: 'sale_id' };

const productOf = (skuId: string) => `(select product_id from sku where id = ${skuId})`;
const skusOf = (productId: string) => `(select id from sku where product_id = ${productId})`;

const passesCapacity = (productId: string, more = '0') => `
  (select sum(quantity) from sku_order where sku_id in ${skusOf(productId)} and ${IS_ACTIVE}) + ${more}
    > (select capacity from product where id = ${productId})`;

/** A served entry hands its use on, also if the code's uses have been lowered since it joined. */
const passesUses = (saleId: string) => `
  not exists (select from waitlist_entry where sale_id = ${saleId} and new.id in (registration_id, order_id)
    and xmin = pg_current_xact_id()::xid)
  and (select sum(units) from (
    select code_id, quantity as units from sku_order where sku_id = ${saleId} and ${IS_ACTIVE}
    union all select code_id, 1 from registration where activity_id = ${saleId} and status = 'CONFIRMED'
    union all select code_id, 1 from waitlist_entry where sale_id = ${saleId} and status = 'WAITING'
  ) as holders where code_id = new.code_id) > (select uses from sale_code where id = new.code_id)`;

const isCalledOff = (saleId: string) => `exists (
  select from sku where id = ${saleId} and called_off_at is not null
  union all select from activity where id = ${saleId} and called_off_at is not null)`;

/** The conference's rules change, so each commit is judged by those in force when it commits. */
function conferenceRules(): string[] {
  const rule = (name: string, table: keyof typeof SALE_ID, events: string, when: string, breach: string) =>
    atCommit(name, table, when, breach, events, `take_turn(new.${SALE_ID[table]}, 0.02)`);
  const product = productOf('new.sku_id');
  const writtenOff = `(select sum(written_off) from sku_stock where sku_id in ${skusOf(product)})`;
  const isRevived = `old.status = 'EXPIRED' and new.status = 'CONFIRMED'`;
  const isKept = `new.status = 'CONFIRMED' and old.status <> 'CONFIRMED' or new.expires_at > old.expires_at`;
  const hasCode = 'new.code_id is not null';
  return [
    TAKE_TURN,
    rule('ordered_past_capacity', 'sku_order', 'insert', 'true', passesCapacity(product, writtenOff)),
    rule('revived_past_capacity', 'sku_order', 'update', isRevived, passesCapacity(product, writtenOff)),
    rule('kept_past_capacity', 'sku_order', 'update', isKept, passesCapacity(product)),
    atCommit(
      'capacity_below_units',
      'product',
      'true',
      passesCapacity('new.id'),
      'update',
      'take_turn(new.id, 0)',
    ),
    rule('revived_past_uses', 'sku_order', 'update', `${isRevived} and ${hasCode}`, passesUses('new.sku_id')),
    rule(
      'past_entries_per_user',
      'waitlist_entry',
      'insert',
      'true',
      `(select count(*) from waitlist_entry where user_id = new.user_id and status = 'WAITING'
        and sale_id in ${skusOf(productOf('new.sale_id'))})
        > (select entries_per_user from product where id = ${productOf('new.sale_id')})`,
    ),
    rule('kept_after_call_off', 'sku_order', 'update', isKept, isCalledOff('new.sku_id')),
    // A line serves by making a registration or an order.
    ...Object.entries(SALE_ID).flatMap(([table, column]: Json) => [
      rule(`${table}_past_uses`, table, 'insert', hasCode, passesUses(`new.${column}`)),
      rule(`${table}_after_call_off`, table, 'insert', 'true', isCalledOff(`new.${column}`)),
    ]),
  ];
}

export function refereeSql({ activities, skus }: Fair): string {
  const [inSeries, inProduct] = [`activity_id in (${list(activities)})`, `sku_id in (${list(skus)})`];
  const stock = 'select stock from sku_stock where sku_id = new.sku_id';
  return [
    'create table breach (rule text, evidence jsonb);',
    atCommit(
      'past_series_limit',
      'registration',
      `new.${inSeries} and new.status = 'CONFIRMED'`,
      `(select count(*) from registration where user_id = new.user_id and ${inSeries} and status = 'CONFIRMED') > ${SERIES_LIMIT}`,
    ),
    atCommit(
      'past_product_limit',
      'sku_order',
      `new.${inProduct} and new.status in ('HELD', 'CONFIRMED')`,
      `(select sum(quantity) from sku_order where user_id = new.user_id and ${inProduct}
        and (status = 'CONFIRMED' or status = 'HELD' and expires_at > clock_timestamp())) > ${PRODUCT_LIMIT}`,
      'insert or update of status, expires_at',
    ),
    atCommit(
      'place_ahead_of_line',
      'registration',
      'true',
      jumped(
        'activity_id',
        'registration_id',
        'select remaining from activity_seats where activity_id = new.activity_id',
      ),
      'insert',
    ),
    atCommit(
      'order_ahead_of_line',
      'sku_order',
      `new.${inProduct}`,
      jumped('sku_id', 'order_id', stock),
      'insert',
    ),
    atCommit(
      'revived_ahead_of_line',
      'sku_order',
      `new.${inProduct} and old.status = 'EXPIRED' and new.status = 'CONFIRMED'`,
      jumped('sku_id', 'order_id', stock),
      'update',
    ),
    atCommit(
      'served_out_of_turn',
      'waitlist_entry',
      `new.status in ('SERVED', 'SKIPPED') and old.status = 'WAITING'`,
      `exists (select from waitlist_entry other join waitlist using (sale_id)
        where sale_id = new.sale_id and other.status = 'WAITING' and ${turnOf('other')} < ${turnOf('new')})`,
      'update',
    ),
    ...conferenceRules(),
  ].join('');
}

import { join, raw, type Sql, sql } from '../../adapters/public.js';
import type { Person } from '../shared/person.js';
import type { SaleKind } from './kinds.js';
import type { Ledger, Made, Moved } from './ledger.js';
import type { Lines } from './lines.js';

/** By column: its type, and how to get its value from a row. */
type Columns<Row> = Record<string, [type: string, valueOf: (row: Row) => unknown]>;

/** The rows as the table `given`, with one array for each column. So the statement's text does not depend on their number. */
function given<Row>(rows: Row[], columns: Columns<Row>): Sql {
  const arrays = Object.values(columns).map(([type, valueOf]) => sql`${rows.map(valueOf)}::${raw(type)}[]`);
  return sql`unnest(${join(arrays)}) as given (${raw(Object.keys(columns).join())})`;
}

/** What registrations, orders and entries all have. */
const COMMON: Columns<Person & Pick<Made, 'id' | 'answers' | 'codeId'>> = {
  id: ['uuid', ({ id }) => id],
  user_id: ['text', ({ userId }) => userId],
  name: ['text', ({ name }) => name],
  email: ['text', ({ email }) => email],
  code_id: ['uuid', ({ codeId }) => codeId],
  // Null stands for no answers, which is cheaper to send and to parse than an empty list.
  answers: ['jsonb', ({ answers }) => (answers?.length ? JSON.stringify(answers) : null)],
};

/** The parts of the one statement that makes a group's accepted claims true. */
export function write(ledger: Ledger, lines: Lines): Sql[] {
  const { kind, moved, made, changes, codes } = ledger;
  return [
    // This comes first, because the counters' part names it as `write_0`.
    moved.size > 0 && moveHoldings(kind, moved),
    changes.size > 0 && changeCounters(ledger),
    made.length > 0 && (kind.holds ? insertOrders(made) : insertRegistrations(made)),
    codes.changes.size > 0 && changeCodes(codes.changes),
    lines.made.length > 0 && insertEntries(lines),
    lines.ended.size > 0 && endEntries(kind, lines),
  ].filter((part) => part !== false);
}

function changeCounters({ kind, changes, moved }: Ledger): Sql {
  // This is null, and so fails the write, if someone's trigger kept a holding from moving: its units would be sold twice.
  const ifAllMoved =
    moved.size > 0 ? sql`(select 0 from write_0 having count(*) = ${moved.size}::int)` : sql`0`;
  const setUnits = kind.holds
    ? sql`stock = stock + to_free, held = held + to_held, sold = sold + to_sold, total = total + (to_free + to_held + to_sold),
      written_off = written_off + to_written_off, served = served + to_served`
    : sql`remaining = remaining + to_free`;
  return sql`update ${kind.counters}
    set ${setUnits}, waiting = waiting + to_waiting + ${ifAllMoved}, passed = passed + to_passed
    from ${given([...changes], {
      id: ['uuid', ([id]) => id],
      to_free: ['int', ([, { free }]) => free],
      to_held: ['int', ([, { held }]) => held],
      to_sold: ['int', ([, { sold }]) => sold],
      to_written_off: ['int', ([, { writtenOff }]) => writtenOff],
      to_served: ['int', ([, { served }]) => served],
      to_waiting: ['int', ([, { waiting }]) => waiting],
      to_passed: ['int', ([, { passed }]) => passed],
    })}
    where ${kind.saleId} = id and ${kind.saleId} = any(${[...changes.keys()]}::uuid[])`;
}

const changeCodes = (changes: Map<string, number>): Sql => sql`
  update sale_code set used = greatest(used + to_used, 0)
  from ${given([...changes], { code_id: ['uuid', ([id]) => id], to_used: ['int', ([, uses]) => uses] })}
  where id = code_id and id = any(${[...changes.keys()]}::uuid[])`;

const SET_PAYMENT = sql`,
  expires_at = case when to_status = 'HELD' then greatest(expires_at, moved_at + seconds * interval '1 second') end,
  confirmed_at = case when to_status = 'CONFIRMED' then moved_at else confirmed_at end,
  reference = case when to_status = 'CONFIRMED' then to_reference else reference end`;

const moveHoldings = ({ holdings, holds }: SaleKind, moved: Map<string, Moved>): Sql => sql`
  update ${holdings} set status = to_status, cancelled_at = case when to_status = 'CANCELLED' then moved_at end
    ${holds ? SET_PAYMENT : raw('')}
  from clock_timestamp() as moved_at, ${given([...moved], {
    holding_id: ['uuid', ([id]) => id],
    to_status: ['text', ([, { status }]) => status],
    seconds: ['int', ([, { holdSeconds }]) => holdSeconds],
    to_reference: ['text', ([, { reference }]) => reference],
  })}
  where id = holding_id and id = any(${[...moved.keys()]}::uuid[]) returning 1`;

const madeAt = ([first]: Made[]): Sql => sql`to_timestamp(${first!.atMs}::float8 / 1000) as made_at`;

const insertRegistrations = (made: Made[]): Sql => sql`
  insert into registration (id, activity_id, user_id, name, email, code_id, answers, created_at)
  select id, sale_id, user_id, name, email, code_id, coalesce(answers, '[]'), made_at
  from ${madeAt(made)}, ${given<Made>(made, { ...COMMON, sale_id: ['uuid', ({ sale }) => sale.id] })}`;

const insertOrders = (made: Made[]): Sql => sql`
  insert into sku_order (id, sku_id, user_id, name, email, code_id, answers,
    quantity, unit_price_cents, currency, created_at, expires_at)
  select id, sale_id, user_id, name, email, code_id, coalesce(answers, '[]'),
    quantity, price_cents, currency, made_at, made_at + seconds * interval '1 second'
  from ${madeAt(made)}, ${given<Made>(made, {
    ...COMMON,
    sale_id: ['uuid', ({ sale }) => sale.id],
    quantity: ['int', ({ quantity }) => quantity],
    price_cents: ['int', ({ sale }) => sale.priceCents],
    currency: ['text', ({ sale }) => sale.currency],
    seconds: ['int', ({ holdSeconds }) => holdSeconds],
  })}`;

const insertEntries = ({ made }: Lines): Sql => sql`
  insert into waitlist_entry (id, sale_id, user_id, ticket, early, name, email, code_id, answers)
  select id, sale_id, user_id, ticket, early, name, email, code_id, coalesce(answers, '[]')
  from ${given<Lines['made'][number]>(made, {
    ...COMMON,
    sale_id: ['uuid', ({ saleId }) => saleId],
    ticket: ['int', ({ ticket }) => ticket],
    early: ['boolean', ({ early }) => early],
  })}`;

const endEntries = ({ holds }: SaleKind, { ended }: Lines): Sql => sql`
  update waitlist_entry
  set status = to_status, ${raw(holds ? 'order_id' : 'registration_id')} = holding_id,
    left_after_opening = is_in_draw, removed = is_removed
  from ${given([...ended], {
    entry_id: ['uuid', ([id]) => id],
    to_status: ['text', ([, { status }]) => status],
    holding_id: ['uuid', ([, { holdingId }]) => holdingId],
    is_in_draw: ['boolean', ([, { leftAfterOpening }]) => leftAfterOpening ?? false],
    is_removed: ['boolean', ([, { removed }]) => removed ?? false],
  })}
  where id = entry_id and id = any(${[...ended.keys()]}::uuid[])`;

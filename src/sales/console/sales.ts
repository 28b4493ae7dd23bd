import { sql, type Sql } from '../../adapters/public.js';
import type { Phase } from '../generated/types.js';
import { windowRefusal } from '../inventory/rules.js';
import { PHASE } from '../inventory/window.js';
import { outcomesOf, type Tallies } from './outcomes.js';
import type { Counters, Sale } from './report.js';

const MAX_SALES = 12;
/** Of each kind, or years of closed sales would be scanned each second. An older one shows once it is claimed on. */
const MAX_SEARCHED = 2000;

type Row = Counters & { id: string };

/** The sales with these ids, those that opened last and have not closed, and the next to open; nearest to now first. */
function salesSql(ids: string[]): Sql {
  const chosen = (table: Sql): Sql => sql`(
    select unnest(${ids}::uuid[]) union
    (select id from ${table} where opens_at > now() order by opens_at limit ${MAX_SALES}) union
    (select id from (select id, opens_at, closes_at from ${table} where opens_at <= now()
        order by opens_at desc limit ${MAX_SEARCHED}) as latest
      where closes_at is null or closes_at > now() order by opens_at desc limit ${MAX_SALES}))`;
  return sql`select /* background */ id, title, total, remaining, held, sold, waiting, phase, paused from (
      select id, title, capacity as total, remaining, null::int as held, capacity - remaining as sold, waiting,
          ${PHASE} as phase, paused, opens_at
        from activity join activity_seats on activity_id = id where id in ${chosen(sql`activity`)}
      union all
      select sku.id, product.name || ', ' || sku.name, total, stock, held, sold, waiting, ${PHASE}, paused, opens_at
        from sku join sku_stock on sku_id = sku.id join product on product.id = product_id
        where sku.id in ${chosen(sql`sku`)}
    ) as sales order by abs(extract(epoch from opens_at - now())), title`;
}

/** Each instance's most recent first, taking turns. */
const claimedOn = (all: readonly Tallies[]): string[] => {
  const lists = all.map(({ outcomes }) => Object.keys(outcomes));
  const byRecency = Array.from({ length: MAX_SALES }, (_, rank) => lists.flatMap((ids) => ids[rank] ?? []));
  return [...new Set(byRecency.flat())].slice(0, 2 * MAX_SALES);
};

/** The sales that the console shows. They are read round the cache, so that watching does not show up as hits. */
export class Sales {
  #rows: Row[] = [];

  async read(
    select: <R extends object>(statement: Sql) => Promise<R[]>,
    tallies: readonly Tallies[],
  ): Promise<void> {
    const claimed = claimedOn(tallies);
    const found = await select<Omit<Row, 'refusal'> & { phase: Phase; paused: boolean }>(salesSql(claimed));
    const rows = found.map(({ phase, paused, ...row }) => ({
      ...row,
      refusal: windowRefusal({ phase, paused }),
    }));
    // A rehearsal deletes its sale, and that is when its outcomes are read.
    const deleted = this.#rows.filter(({ id }) => claimed.includes(id) && !rows.some((row) => row.id === id));
    this.#rows = [...rows, ...deleted.map((row): Row => ({ ...row, refusal: 'DELETED' }))];
  }

  /** Open and upcoming ones come first, and within each part those that have been claimed on. */
  list(tallies: readonly Tallies[], isCurrent: boolean): Sale[] {
    const unread = isCurrent
      ? []
      : claimedOn(tallies).filter((id) => !this.#rows.some((row) => row.id === id));
    const rankOf = ({ refusal, outcomes }: Sale): number =>
      (refusal === 'CLOSED' || refusal === 'DELETED' ? 2 : 0) + (Object.keys(outcomes).length > 0 ? 0 : 1);
    return [...this.#rows, ...unread.map((id) => ({ id }))]
      .map((sale): Sale => ({ ...sale, outcomes: outcomesOf(sale.id, tallies) }))
      .sort((a, b) => rankOf(a) - rankOf(b))
      .slice(0, MAX_SALES);
  }
}

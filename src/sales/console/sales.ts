import { sql, type Sql } from '../../adapters/public.js';
import type { Phase } from '../generated/types.js';
import { windowRefusal } from '../inventory/rules.js';
import { inPhase, PHASE } from '../inventory/window.js';
import { HISTORY_SECONDS } from './history.js';
import { outcomesOf, type Tallies } from './outcomes.js';
import type { Counters, Sale } from './report.js';

const MAX_SALES = 12;
/**
 * Only this many of the newest activities, and of the newest SKUs, are searched for open ones. Otherwise years of
 * closed sales would be scanned each second. An older sale is still shown once it has a claim.
 */
const MAX_SEARCHED = 2000;
/** Sales with a claim this recent rank equally, so that busy cards do not change places every second. */
const BUSY_MS = 60_000;

type Row = Omit<Counters, 'refusal'> & { id: string; phase: Phase; paused: boolean; calledOff: boolean };

const ENDED: Sale['refusal'][] = ['CLOSED', 'CALLED_OFF', 'DELETED'];

/** The sales with these ids, those that opened last and have not closed, and the next to open; nearest to now first. */
function salesSql(ids: string[]): Sql {
  const chosen = (table: Sql): Sql => sql`(
    select unnest(${ids}::uuid[]) union
    (select id from ${table} where ${inPhase('UPCOMING')} order by opens_at limit ${MAX_SALES}) union
    (select id from (select * from ${table} where opens_at <= now()
        order by opens_at desc limit ${MAX_SEARCHED}) as latest
      where ${inPhase('CURRENT')} order by opens_at desc limit ${MAX_SALES}))`;
  return sql`select /* background */ id, title, total, remaining, held, sold, waiting, phase, paused,
      called_off_at is not null as "calledOff" from (
      select id, title, capacity as total, remaining, null::int as held, capacity - remaining as sold, waiting,
          ${PHASE} as phase, paused, opens_at, called_off_at
        from activity join activity_seats on activity_id = id where id in ${chosen(sql`activity`)}
      union all
      select sku.id, product.name || ', ' || sku.name, total, stock, held, sold, waiting, ${PHASE}, paused, opens_at,
          called_off_at
        from sku join sku_stock on sku_id = sku.id
          join (select id, name from product) as product on product.id = product_id
        where sku.id in ${chosen(sql`sku`)}
    ) as sales order by abs(extract(epoch from opens_at - now())), title`;
}

/** When each sale last had a claim on any instance, the latest first. */
function latestClaims(all: readonly Tallies[]): Map<string, number> {
  const latest = new Map<string, number>();
  const claims = all.flatMap(({ claimedAtMs }) => Object.entries(claimedAtMs)).sort(([, a], [, b]) => b - a);
  for (const [id, atMs] of claims) if (!latest.has(id) && latest.size < 2 * MAX_SALES) latest.set(id, atMs);
  return latest;
}

/** The sales that the console shows. They are read past the cache, so that watching does not count as hits. */
export class Sales {
  #known: Omit<Sale, 'outcomes'>[] = [];

  async read(
    select: <R extends object>(statement: Sql) => Promise<R[]>,
    tallies: readonly Tallies[],
  ): Promise<void> {
    const claimed = [...latestClaims(tallies).keys()];
    const found = await select<Row>(salesSql(claimed));
    const rows = found.map(({ phase, paused, calledOff, ...row }) => ({
      ...row,
      refusal: calledOff ? ('CALLED_OFF' as const) : windowRefusal({ phase, paused }),
    }));
    // A rehearsal deletes its sale as it ends, which is when people read its outcomes. A missing sale is known to
    // have existed if it was read before, or if a claim on it succeeded.
    const deleted = claimed
      .filter((id) => !rows.some((row) => row.id === id))
      .flatMap((id) => this.#find(id) ?? (outcomesOf(id, tallies).OK ? { id } : []));
    this.#known = [...rows, ...deleted.map((sale) => ({ ...sale, refusal: 'DELETED' as const }))];
  }

  /** Sales with a claim in the last 15 minutes come first, the latest first; then open and upcoming ones. */
  list(tallies: readonly Tallies[], isCurrent: boolean, nowMs: number): Sale[] {
    const claims = latestClaims(tallies);
    const unread = isCurrent ? [] : [...claims.keys()].filter((id) => !this.#find(id));
    const idleMs = ({ id }: Sale): number =>
      Math.min(Math.max(nowMs - (claims.get(id) ?? 0), BUSY_MS), HISTORY_SECONDS * 1000);
    const rankOf = ({ id, refusal }: Sale): number =>
      (ENDED.includes(refusal) ? 2 : 0) + (claims.has(id) ? 0 : 1);
    return [...this.#known, ...unread.map((id) => ({ id }))]
      .map((sale): Sale => ({ ...sale, outcomes: outcomesOf(sale.id, tallies) }))
      .sort((a, b) => idleMs(a) - idleMs(b) || rankOf(a) - rankOf(b))
      .slice(0, MAX_SALES);
  }

  #find(id: string): Omit<Sale, 'outcomes'> | undefined {
    return this.#known.find((sale) => sale.id === id);
  }
}

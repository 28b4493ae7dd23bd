import { badInput, type Loaders } from '../../adapters/public.js';
import type { LoadersOf } from '../../server/public.js';
import type { activities } from '../activities/index.js';
import type { catalog } from '../catalog/index.js';
import type { LineCounts } from '../model/columns.js';
import { bucketOf, DRAWN_PER_PAGE } from '../inventory/draw.js';
import type * as own from './loaders.js';
import type { WaitlistEntryValue, WaitlistValue } from '../model/values.js';

const MAX_DRAWN_IDS = 10_000;

export type LineLoaders = typeof own & LoadersOf<typeof activities> & LoadersOf<typeof catalog>;

const countsOf = (
  line: { saleId: string; skuId: string | null },
  loaders: Loaders<LineLoaders>,
): Promise<LineCounts | null> => (line.skuId ? loaders.stock : loaders.seats).load(line.saleId);

/** Loads all of a waitlist's counts at once, so that they fall under the `@cache` of the `waitlist` field. */
export async function waitlistOf(saleId: string, loaders: Loaders<LineLoaders>): Promise<WaitlistValue> {
  const line = await loaders.waitlist.load(saleId);
  return {
    saleId,
    mode: line?.mode ?? 'OFF',
    waiting: (line && (await countsOf(line, loaders))?.waiting) ?? 0,
    drawCommitment: line?.commitment ?? null,
    drawSeed: line?.seed ?? null,
    drawnCount: line?.drawnCount ?? 0,
  };
}

/** The entry's rank, less the ranks that the line has passed. No rows are counted, and the whole line shares these loads. */
export async function positionOf(
  { id, saleId, status, ticket }: WaitlistEntryValue,
  loaders: Loaders<LineLoaders>,
): Promise<number | null> {
  const line = status === 'WAITING' && (await loaders.waitlist.load(saleId));
  if (!line || (line.commitment && !line.drawn)) return null;
  let rank = ticket - line.drawnTickets + line.drawnCount;
  if (ticket <= line.drawnTickets) {
    const bucket = await loaders.drawBucket.load({
      saleId,
      bucket: bucketOf(line.seed!, line.bucketBits, id),
    });
    if (!bucket?.entryIds.includes(id)) return null;
    rank = bucket.placesBefore + bucket.entryIds.indexOf(id) + 1;
  }
  // The entry may have been read just before it was served, and the counter just after.
  return Math.max(rank - ((await countsOf(line, loaders))?.passed ?? 0), 1);
}

export async function drawnIdsOf(
  { saleId, drawnCount }: WaitlistValue,
  { skip, count }: { skip: number; count: number },
  loaders: Loaders<LineLoaders>,
): Promise<string[]> {
  if (skip < 0) throw badInput('skip must not be negative.');
  if (count < 1 || count > MAX_DRAWN_IDS) throw badInput(`count must be from 1 to ${MAX_DRAWN_IDS}.`);
  const end = Math.min(skip + count, drawnCount);
  if (skip >= end) return [];
  const first = Math.floor(skip / DRAWN_PER_PAGE);
  const length = Math.ceil(end / DRAWN_PER_PAGE) - first;
  const pages = await loaders.drawnPage.loadMany(
    Array.from({ length }, (_, n) => ({ saleId, page: first + n })),
  );
  const start = skip % DRAWN_PER_PAGE;
  return pages.flatMap((ids) => ids ?? []).slice(start, start + count);
}

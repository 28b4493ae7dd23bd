import { badInput, type Loaders } from '../../adapters/public.js';
import type { LoadersOf } from '../../server/public.js';
import type { activities } from '../activities/index.js';
import type { catalog } from '../catalog/index.js';
import type { LineCounts } from '../model/columns.js';
import { bucketOf, DRAWN_PER_PAGE as IDS_PER_PAGE } from '../inventory/draw.js';
import type * as own from './loaders.js';
import type { WaitlistEntryValue, WaitlistValue } from '../model/values.js';

const MAX_IDS = 10_000;

export type LineLoaders = typeof own & LoadersOf<typeof activities> & LoadersOf<typeof catalog>;

const countsOf = (
  line: { saleId: string; skuId: string | null },
  loaders: Loaders<LineLoaders>,
): Promise<LineCounts | null> => (line.skuId ? loaders.stock : loaders.seats).load(line.saleId);

/** Loads all of a waitlist's counts at once, so that they fall under the `@cache` of the `waitlist` field. */
export async function waitlistOf(saleId: string, loaders: Loaders<LineLoaders>): Promise<WaitlistValue> {
  const line = await loaders.waitlist.load(saleId);
  return Object.freeze({
    id: `waitlist:${saleId}`,
    saleId,
    mode: line?.mode ?? 'OFF',
    waiting: (line && (await countsOf(line, loaders))?.waiting) ?? 0,
    drawCommitment: line?.commitment ?? null,
    drawSeed: line?.seed ?? null,
    drawnCount: line?.drawnCount ?? 0,
  });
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

interface Range {
  skip: number;
  count: number;
}

function checkRange({ skip, count }: Range): void {
  if (skip < 0) throw badInput('skip must not be negative.');
  if (count < 1 || count > MAX_IDS) throw badInput(`count must be from 1 to ${MAX_IDS}.`);
}

/** A range of a list that is cached in pages. `load` gets the numbers of those that are needed, counting from 0. */
async function rangeOf(
  { skip, count }: Range,
  pageCount: number,
  load: (pages: number[]) => Promise<(readonly string[] | null)[]>,
): Promise<string[]> {
  const first = Math.floor(skip / IDS_PER_PAGE);
  const length = Math.min(Math.ceil((skip + count) / IDS_PER_PAGE), pageCount) - first;
  if (length <= 0) return [];
  const pages = await load(Array.from({ length }, (_, n) => first + n));
  const start = skip % IDS_PER_PAGE;
  return pages.flatMap((ids) => ids ?? []).slice(start, start + count);
}

export function drawnIdsOf(
  { saleId, drawnCount }: WaitlistValue,
  range: Range,
  loaders: Loaders<LineLoaders>,
): Promise<string[]> {
  checkRange(range);
  return rangeOf(range, Math.ceil(drawnCount / IDS_PER_PAGE), (pages) =>
    loaders.drawnPage.loadMany(pages.map((page) => ({ saleId, page }))),
  );
}

/** In order of arrival. */
export async function removedIdsOf(
  { saleId }: WaitlistValue,
  range: Range,
  loaders: Loaders<LineLoaders>,
): Promise<string[]> {
  checkRange(range);
  const starts = (await loaders.removedPageStarts.load(saleId)) ?? [];
  return rangeOf(range, starts.length, (pages) =>
    loaders.removedPage.loadMany(pages.map((page) => ({ saleId, fromTicket: starts[page]! }))),
  );
}

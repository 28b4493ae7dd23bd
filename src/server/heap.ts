import { getHeapStatistics } from 'node:v8';

const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ');
const asked = [...flags.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1];
// V8's own figure includes the space for young objects, which is 48 to 192 MB by the version of Node.
const heapMb = Number(asked) || getHeapStatistics().heap_size_limit / 2 ** 20 - 48;

/** A default that follows the heap's limit: `small` with 256 MB or less, and `large` with 384 MB or more. */
export const byHeap = (small: number, large: number): number =>
  Math.round(small + (large - small) * Math.min(Math.max((heapMb - 256) / 128, 0), 1));

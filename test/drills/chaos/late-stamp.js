// For `node --import`: breaks the build as it is loaded, so that a value is stamped after its load.
import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

const STAMP_THEN_LOAD = /(const stamp = changes\.snapshot;)(.*?await callBatchFunction\(.*?\);)/s;

if (isMainThread) register(import.meta.url);

export async function load(url, context, next) {
  const loaded = await next(url, context);
  if (!url.endsWith('/core/cache/shared-batches.js')) return loaded;
  const source = String(loaded.source);
  if (!STAMP_THEN_LOAD.test(source)) throw new Error(`The line that takes the stamp was not found in ${url}`);
  return { ...loaded, source: source.replace(STAMP_THEN_LOAD, '$2 $1') };
}

const SHARED_MAX_AGE = /s-maxage=(\d+)/;

/**
 * The `Cache-Control` to send now, for an answer that the clock makes wrong at `changesAt`. Nothing tells a shared
 * cache when a sale opens, so its lifetime there is cut to the whole seconds that are left.
 */
export function untilChange(cacheControl: string, changesAt: number | undefined, nowMs: number): string {
  if (changesAt === undefined || !cacheControl.startsWith('public')) return cacheControl;
  const left = Math.max(Math.floor((changesAt - nowMs) / 1000), 0);
  const allowed = Number(SHARED_MAX_AGE.exec(cacheControl)?.[1]);
  return left < allowed ? cacheControl.replace(SHARED_MAX_AGE, `s-maxage=${left}`) : cacheControl;
}

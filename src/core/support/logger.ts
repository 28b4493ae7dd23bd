import { boundedMap } from './bounded-map.js';

/** The part of pino's interface that the library uses. `console` fits it too. */
export interface Logger {
  info(details: object, message: string): void;
  warn(details: object, message: string): void;
  error(details: object, message: string): void;
}

const WINDOW_MS = 10_000;
/** Errors with one message differ in their request ids, so more are kept. A repeated warning says nothing new. */
const LINES_PER_WINDOW = { info: 1, warn: 1, error: 20 };
const MAX_MESSAGES = 1000;

const alreadyThrottled = new WeakSet<Logger>();

/** Writes each message only so often in a window. Its next line says how many were left out. */
export function throttled(logger: Logger): Logger {
  if (alreadyThrottled.has(logger)) return logger;
  const windows = boundedMap<{ endsAt: number; lines: number }>(MAX_MESSAGES);
  const at = (level: keyof Logger) => (details: object, message: string) => {
    const last = windows.get(message);
    if (last && last.endsAt > Date.now()) {
      if (++last.lines <= LINES_PER_WINDOW[level]) logger[level](details, message);
      return;
    }
    windows.set(message, { endsAt: Date.now() + WINDOW_MS, lines: 1 });
    const suppressed = (last?.lines ?? 0) - LINES_PER_WINDOW[level];
    logger[level](suppressed > 0 ? { ...details, suppressed } : details, message);
  };
  const result = { info: at('info'), warn: at('warn'), error: at('error') };
  alreadyThrottled.add(result);
  return result;
}

export type WarnOnce = (details: object, message: string) => void;

/** For a mistake in the host's code, which stays true for as long as the process runs. */
export function warningOnce(logger: Logger): WarnOnce {
  const said = boundedMap<true>(MAX_MESSAGES);
  return (details, message) => {
    if (said.has(message)) return;
    said.set(message, true);
    logger.warn(details, message);
  };
}

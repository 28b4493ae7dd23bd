/** The part of pino's interface that the library uses. `console` fits it too. */
export interface Logger {
  info(details: object, message: string): void;
  warn(details: object, message: string): void;
  error(details: object, message: string): void;
}

const QUIET_MS = 10_000;

/** Writes each message at most once in ten seconds, with a count of the repeats left out. */
export function withoutRepeats(logger: Logger): Logger {
  // Bounded, because messages are constants: whatever varies goes in the details.
  const recent = new Map<string, { until: number; suppressed: number }>();
  const at =
    (level: keyof Logger) =>
    (details: object, message: string): void => {
      const last = recent.get(message);
      if (last && performance.now() < last.until) {
        last.suppressed++;
        return;
      }
      recent.set(message, { until: performance.now() + QUIET_MS, suppressed: 0 });
      logger[level](last?.suppressed ? { ...details, suppressed: last.suppressed } : details, message);
    };
  return { info: at('info'), warn: at('warn'), error: at('error') };
}

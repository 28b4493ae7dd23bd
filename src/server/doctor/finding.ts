import { type Logger, SetupError, withDeadline } from '../../core/index.js';
import { withoutSecrets } from '../observe/log.js';
import type { Settings } from '../settings.js';

const CHECK_TIMEOUT_MS = 15_000;

/** `fail` is unsafe or broken. `warn` works, but could be better. Both say what to do. */
export interface Verdict {
  level: 'ok' | 'warn' | 'fail';
  message: string;
}

export interface Finding extends Verdict {
  topic: string;
}

export const ok = (message: string): Verdict => ({ level: 'ok', message });
export const warn = (message: string): Verdict => ({ level: 'warn', message });
export const fail = (message: string): Verdict => ({ level: 'fail', message });

/** A logger for the server's own parts. The checks report those parts' warnings as findings instead. */
export const quiet: Logger = { info() {}, warn() {}, error() {} };

export type Check = () => Verdict | Verdict[] | Promise<Verdict | Verdict[]>;

/** Runs the checks one after another, by topic. A check that throws or hangs has failed, and the rest go on. */
export async function runChecks(settings: Settings, checks: Record<string, Check>): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [topic, check] of Object.entries(checks)) {
    const verdicts = await withDeadline(Promise.resolve().then(check), CHECK_TIMEOUT_MS).catch(
      (error: unknown) =>
        fail(
          error instanceof SetupError
            ? error.message
            : `It could not be checked: ${reasonOf(error, settings)}`,
        ),
    );
    findings.push(...[verdicts].flat().map((verdict) => ({ topic, ...verdict })));
  }
  return findings;
}

/** What a library or a server said, as one line without secrets. A driver's message ends with the part that matters. */
export function reasonOf(error: unknown, settings: Settings): string {
  const { message, code, cause } = error as NodeJS.ErrnoException;
  const text = `${message || code}${cause instanceof Error ? `: ${cause.message}` : ''}`;
  return withoutSecrets(text, settings)
    .replace(/\s+/g, ' ')
    .replace(/\.? ?$/, '.')
    .slice(-300);
}

/** Which files run, and in what order. */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../environment.js';

const DURATIONS = join(ROOT, 'node_modules', '.cache', 'test-durations.json');

/** They restart servers, wait for real timers or play a whole sale. Without them `npm test` stays under five minutes. */
export const LONG_FILES = [
  'cli/commands',
  'cli/dev',
  'core/freshness/ddl',
  'sales/conference',
  'sales/database',
  'sales/events/backlog',
  'sales/events/webhooks',
  'sales/pages/fleet',
  'sales/payments',
  'sales/subscriptions',
  'sales/unicode',
  'sales/warm-up',
  'server/connections',
  'server/exposure',
  'server/features',
  'server/indexes',
  'server/lifecycle',
  'server/oldest-version',
  'server/transports',
].map((name) => `test/${name}.test.ts`);

/** The test files under `folder` whose path contains any of the filters, longest first. */
export function planFiles(folder: string, filters: string[]): string[] {
  const durations = readDurations();
  const expectedMs = (file: string) => durations[file] ?? guessMs(file);
  return readdirSync(join(ROOT, 'test'), { recursive: true, encoding: 'utf8' })
    .map((name) => `test/${name}`)
    .filter(
      (file) => file.startsWith(folder) && file.endsWith('.test.ts') && !file.includes('/node_modules/'),
    )
    .filter(
      (file) => filters.length === 0 || filters.some((filter) => file.includes(filter.replace(/^\.\//, ''))),
    )
    .sort((a, b) => expectedMs(b) - expectedMs(a));
}

export function rememberDurations(measured: Record<string, number>): void {
  mkdirSync(dirname(DURATIONS), { recursive: true });
  writeFileSync(DURATIONS, JSON.stringify({ ...readDurations(), ...measured }));
}

function guessMs(file: string): number {
  if (file.startsWith('test/drills/')) return 30_000;
  return file.startsWith('test/unit/') ? 500 : 10_000;
}

function readDurations(): Record<string, number> {
  try {
    return JSON.parse(readFileSync(DURATIONS, 'utf8'));
  } catch {
    return {};
  }
}

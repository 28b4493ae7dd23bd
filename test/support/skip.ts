/** Skipping for want of a tool. Works in the tests and `before` hooks of `suite` from this folder. */
import { onPath } from '../../src/cli/services/install.js';

export class Skip extends Error {}

/** Skips this test or, from a `before` hook, the whole suite. CI must have every tool, so there it fails. */
export function skip(reason: string): never {
  throw process.env.CI === 'true' ? new Error(`Cannot be skipped when CI=true: ${reason}`) : new Skip(reason);
}

/** The path of the first of these programs that is on PATH. Skips when none is. */
export function requireTool(...names: string[]): string {
  return names.map(onPath).find(Boolean) ?? skip(`${names.join(' or ')} is not on PATH`);
}

/** What differs between a drill's short form and its full one. */
import * as assert from 'uvu/assert';
import { FULL_DRILLS } from '../../support/index.js';

export const sized = <T>(short: T, full: T): T => (FULL_DRILLS ? full : short);

const print = (value: number) => value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 2 : 0 });

/** At full length, prints a figure as a row of a table, and holds the figure to its bound. */
export function figure(name: string, value: number, unit = '', atMost?: number): void {
  if (!FULL_DRILLS) return;
  const withUnit = (amount: number) => `${print(amount)} ${unit}`.trim();
  console.log(`\n| ${name} | ${withUnit(value)} | ${atMost === undefined ? '' : withUnit(atMost)} |`);
  if (atMost !== undefined) assert.ok(value <= atMost, `${name}: ${withUnit(value)} is over the bound`);
}

/** A figure that does not depend on speed, and so is held to its bound in the short form too. */
export function count(name: string, value: number, atMost: number, unit = ''): void {
  figure(name, value, unit, atMost);
  assert.ok(value <= atMost, `${name}: ${value} is over ${atMost}`);
}

export async function timed<T>(work: () => Promise<T>): Promise<[elapsedMs: number, result: T]> {
  const began = performance.now();
  const result = await work();
  return [Math.round(performance.now() - began), result];
}

import { SetupError } from '../../adapters/public.js';

const MAX_DAYS = 3650;

export interface Retention {
  days: number;
  /** For an event that a receiver of webhooks has not taken. It is never less than `days`. */
  owedDays: number;
}

function daysIn(env: NodeJS.ProcessEnv, name: string, fallback: string): number {
  const text = env[name] ?? fallback;
  const days = Number(text);
  if (/^\d+$/.test(text.trim()) && days >= 1 && days <= MAX_DAYS) return days;
  throw new SetupError(`${name} must be a whole number from 1 to ${MAX_DAYS}.`);
}

export function readRetention(env: NodeJS.ProcessEnv): Retention {
  const days = daysIn(env, 'EVENT_RETENTION_DAYS', '30');
  return { days, owedDays: Math.max(days, daysIn(env, 'WEBHOOK_RETENTION_DAYS', '90')) };
}

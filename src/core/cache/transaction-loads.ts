import DataLoader from 'dataloader';
import type { Session } from '../postgres/database.js';
import { deepFreeze } from '../support/plain.js';
import { callBatchFunction } from './batch-function.js';
import type { Key, RegisteredLoader } from './registered-loader.js';
import type { Load } from './request-loaders.js';

/**
 * Loads through a resolver's transaction. They are batched, but no value is kept even for the resolver itself:
 * it may write between two loads, and what it has written may yet be rolled back.
 */
export function loadsThrough(session: Session): Load {
  let batchers: Map<RegisteredLoader, DataLoader<Key, unknown>> | undefined;

  async function loadBatch(loader: RegisteredLoader, asked: readonly Key[]): Promise<unknown[]> {
    const keys = [...new Map(asked.map((key) => [key.text, key])).values()];
    const call = (given: Session): Promise<unknown[]> => callBatchFunction(loader, keys, given);
    const values = await (session.readAfresh?.(call) ?? call(session));
    const byText = new Map(keys.map(({ text }, index) => [text, values[index]]));
    loader.stats.answers.postgres += keys.length;
    return asked.map(({ text }): unknown => {
      const value = byText.get(text) ?? null;
      // Through JSON, so that a value is the same here as outside a transaction.
      return value instanceof Error ? value : deepFreeze(JSON.parse(JSON.stringify(value)));
    });
  }

  return (loader, input) => {
    const key = loader.keyOf(input);
    if (!key) return Promise.resolve(null);
    batchers ??= new Map();
    if (!batchers.has(loader))
      batchers.set(loader, new DataLoader((keys) => loadBatch(loader, keys), { cache: false }));
    return batchers.get(loader)!.load(key);
  };
}

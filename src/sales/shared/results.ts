import type { RequestLoader } from '../../adapters/public.js';
import type { Outcome } from '../generated/types.js';
import type { Payload } from '../model/values.js';

export type Result<Id extends string = never> = Payload<Id> & { outcome: Outcome };

export const NOT_FOUND = { outcome: 'NOT_FOUND' } as const;

export const loadIfNamed = async <V>(
  loader: RequestLoader<string, V>,
  id?: string | null,
): Promise<V | null> => (id ? loader.load(id) : null);

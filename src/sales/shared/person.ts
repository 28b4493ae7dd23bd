import type { Caller } from '../../adapters/public.js';
import { signedIn } from '../../server/public.js';

/** Whom a registration, an order or an entry is for. */
export interface Person {
  userId: string;
  name?: string | null;
  email?: string | null;
}

export function personOf(caller: Caller | null): Person {
  const { id, name, email } = signedIn(caller);
  return { userId: id, name: name?.normalize(), email };
}

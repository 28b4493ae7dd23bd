import type { Caller } from '../../core/index.js';
import { signedIn } from '../../server/index.js';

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

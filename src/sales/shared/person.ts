import { z } from 'zod';
import { type Caller, forbidden } from '../../adapters/public.js';
import { isAdmin, signedIn } from '../../server/public.js';
import type { PersonInput } from '../generated/types.js';
import { checked, label, text } from './input.js';

/** These bounds are those of a token's claims. */
const [MAX_USER_ID_LENGTH, MAX_CONTACT_LENGTH] = [255, 320];

/** Whom a registration, an order or an entry is for. */
export interface Person {
  userId: string;
  name?: string | null;
  email?: string | null;
}

export interface Claimant extends Person {
  roles?: readonly string[];
  /** An admin acts for this person. */
  isByAdmin?: true;
}

const contact = text(MAX_CONTACT_LENGTH, z.string().trim()).nullish();
const person = z.object({ userId: label(MAX_USER_ID_LENGTH), name: contact, email: contact });

/** The caller, or the user whom an admin names in `for`. */
export function claimantOf(caller: Caller | null, given?: PersonInput | null): Claimant {
  const { id, name, email, roles } = signedIn(caller);
  if (!given) return { userId: id, name: name?.normalize(), email, roles };
  if (!isAdmin(caller)) throw forbidden('for needs a token whose roles include "admin".');
  const named = checked(person, given, 'for');
  // The id is not normalised, because it must be the same text as the `sub` of that user's tokens.
  return {
    userId: given.userId.trim(),
    name: named.name || null,
    email: named.email || null,
    isByAdmin: true,
  };
}

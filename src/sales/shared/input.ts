import { z } from 'zod';
import { badInput, isStorableText } from '../../adapters/public.js';

export const MAX_NAME_LENGTH = 200;
export const MAX_DESCRIPTION_LENGTH = 10_000;
/** Of GraphQL's Int, and of Postgres's integer. */
export const MAX_INT = 2 ** 31 - 1;

// GraphQL has checked the types, so the only wrong one that gets here is a null in an update.
export const notNull = { error: 'must not be null; leave it out to keep its value' };

/** In Unicode's composed form, NFC: keyboards differ in whether an accent is a character of its own. */
export const text = (maxLength: number, base = z.string(notNull)): z.ZodString =>
  base
    .normalize()
    .refine(isStorableText, 'must not contain a NUL character or half of a surrogate pair')
    .refine((value) => [...value].length <= maxLength, `must be at most ${maxLength} characters long`);

/** Trimmed, and not empty. */
export const label = (maxLength: number): z.ZodString =>
  text(
    maxLength,
    z
      .string(notNull)
      .trim()
      .regex(/[^\s\p{Default_Ignorable_Code_Point}]/u, 'must not be empty or blank'),
  );

export const name = label(MAX_NAME_LENGTH);

export const description = text(MAX_DESCRIPTION_LENGTH);

export const count = z.number(notNull).min(0, 'must not be negative');

export const positive = z.number(notNull).min(1, 'must be at least 1');

export const newWindow = { opensAt: z.date().nullish(), closesAt: z.date().nullish() };

export const windowChanges = {
  opensAt: z.date(notNull),
  closesAt: z.date().nullable(),
  paused: z.boolean(notNull),
};

/** In a new row, null means the same as leaving it out. */
export const orElse = <Clean>(rules: z.ZodType<Clean>, fallback: NoInfer<Clean>): z.ZodType<Clean> =>
  rules.nullish().transform((value) => value ?? fallback);

export const newListing = { unlisted: orElse(z.boolean(), false), externalId: name.nullish() };

export const listingChanges = { unlisted: z.boolean(notNull), externalId: name.nullable() };

export const waitlistMode = z.enum(['OFF', 'IN_ORDER', 'DRAW'], notNull);

export const list = <Item>(item: z.ZodType<Item>, most: number, what: string): z.ZodArray<z.ZodType<Item>> =>
  z.array(item, notNull).max(most, `must have at most ${most} ${what}`);

export const differIn =
  <Item>(keyOf: (item: Item) => string) =>
  (items: Item[]): boolean =>
    new Set(items.map(keyOf)).size === items.length;

/** Gives the argument in its clean form, or throws `BAD_USER_INPUT` for the first rule that it breaks. */
export function checked<Clean>(rules: z.ZodType<Clean>, value: unknown, argument = 'input'): Clean {
  const result = rules.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  // The argument may itself be a path, such as `items[1].code`, which `toDotPath` would put in quotes.
  throw badInput(`${argument}${z.core.toDotPath(['_', ...path]).slice(1)} ${message}.`);
}

import { z } from 'zod';
import {
  count,
  description,
  listingChanges,
  name,
  newListing,
  newWindow,
  orElse,
  positive,
  waitlistMode,
  windowChanges,
} from '../shared/input.js';
import { questions } from '../shared/questions.js';
import { requirements } from '../shared/requirements.js';

export const MAX_SKUS_PER_PRODUCT = 100;
export const MAX_HOLD_SECONDS = 365 * 24 * 3600;

const currencyNames = new Intl.DisplayNames('en', { type: 'currency', fallback: 'none' });

const currency = z
  .string()
  .trim()
  .refine(
    (code) => /^[a-z]{3}$/i.test(code) && currencyNames.of(code) !== undefined,
    'must be an ISO 4217 code, such as USD',
  )
  .toUpperCase();

export const holdSeconds = positive.max(
  MAX_HOLD_SECONDS,
  `must be at most ${MAX_HOLD_SECONDS}, which is a year`,
);

const skuFields = {
  name,
  priceCents: count,
  perUserLimit: positive,
  holdSeconds,
  requires: requirements,
};

export const NewSku = z.object({
  ...skuFields,
  currency,
  stock: count,
  ...newWindow,
  waitlist: orElse(waitlistMode, 'OFF'),
});
export type NewSku = z.infer<typeof NewSku>;

export const SkuChanges = z.object({ ...skuFields, ...windowChanges, waitlist: waitlistMode }).partial();
export type SkuChanges = z.infer<typeof SkuChanges>;

const productFields = {
  name,
  description,
  perUserLimit: positive.nullish(),
  capacity: count.nullish(),
  entriesPerUser: positive.nullish(),
};

export const NewProduct = z.object({
  ...productFields,
  ...newListing,
  questions: orElse(questions, []),
  skus: z.array(NewSku).max(MAX_SKUS_PER_PRODUCT, `must have at most ${MAX_SKUS_PER_PRODUCT} SKUs`),
});
export type NewProduct = z.infer<typeof NewProduct>;

export const ProductChanges = z.object({ ...productFields, ...listingChanges, questions }).partial();
export type ProductChanges = z.infer<typeof ProductChanges>;

import { z } from 'zod';
import { canonicalUuid } from '../../adapters/public.js';
import { differIn, list, positive, text } from '../shared/input.js';

const MAX_CART_SIZE = 20;
const MAX_REFERENCE_LENGTH = 255;

const cart = <Item>(item: z.ZodType<Item>, idOf: (item: Item) => string, what: string): z.ZodType<Item[]> =>
  list(item, MAX_CART_SIZE, `${what}s`)
    .min(1, `must have at least 1 ${what}`)
    .refine(
      differIn((each: Item) => canonicalUuid(idOf(each)) ?? idOf(each)),
      `must not name the same ${what} twice`,
    );

export const cartItems = cart(
  z.object({ skuId: z.string(), quantity: positive }),
  ({ skuId }) => skuId,
  'SKU',
);

export const cartOrderIds = cart(z.string(), String, 'order');

export const paymentReference = text(MAX_REFERENCE_LENGTH).nullish();

import type { OrderFragment, ProductFragment } from './generated.js';

export type Sku = ProductFragment['skus'][number];
/** Units by SKU. */
export type Cart = Readonly<Record<string, number>>;

export interface Line {
  sku: Sku;
  quantity: number;
}

const MAX_LINES = 20;

const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);

export const linesOf = ({ skus }: ProductFragment, cart: Cart): Line[] =>
  skus.flatMap((sku) => (cart[sku.id] ? [{ sku, quantity: cart[sku.id]! }] : []));

/** Whether one more keeps to the limits for one person. It only saves a refusal: the server decides. */
export function isWithinLimits(
  product: ProductFragment,
  sku: Sku,
  cart: Cart,
  orders: readonly OrderFragment[],
): boolean {
  const taken = ({ id }: Sku): number =>
    (cart[id] ?? 0) + sum(orders.filter((order) => order.sku.id === id).map(({ quantity }) => quantity));
  return taken(sku) < sku.perUserLimit && sum(product.skus.map(taken)) < (product.perUserLimit ?? Infinity);
}

/** Whether one more also fits the stock and the cart. */
export const hasRoom: typeof isWithinLimits = (product, sku, cart, orders) =>
  (cart[sku.id] ?? 0) < sku.stock &&
  isWithinLimits(product, sku, cart, orders) &&
  (Boolean(cart[sku.id]) || linesOf(product, cart).length < MAX_LINES);

/** In cents, by currency. */
export function totalsOf(lines: Line[]): [currency: string, cents: number][] {
  const totals = new Map<string, number>();
  for (const { sku, quantity } of lines)
    totals.set(sku.currency, (totals.get(sku.currency) ?? 0) + sku.priceCents * quantity);
  return [...totals];
}

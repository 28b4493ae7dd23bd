// What the visitor has in one sale, and how that is read.
import { type Answer, type Credentials, mapAnswer, query } from '../shared/api.js';
import { type EntryFragment, type OrderFragment, OwnOrdersDocument, OwnPlaceDocument } from './generated.js';

export interface Own {
  registrationId: string | null;
  /** The visitor's places in the same series. */
  others: { registrationId: string; title: string }[];
  /** The visitor's latest places here, cancelled ones too. They are read only after a lost click. */
  latestPlaces: { id: string; createdAt: string }[];
  /** The newest entry in each line, by activity or SKU. */
  entries: Record<string, EntryFragment | null>;
  /** All that are held or paid, and the latest that have ended. */
  orders: OrderFragment[];
}

export const NOTHING: Own = { registrationId: null, others: [], latestPlaces: [], entries: {}, orders: [] };

export type ReadOwn = (
  id: string,
  options: { as: Credentials; signal: AbortSignal; afterLoss: boolean },
) => Promise<Answer<Own>>;

// Both read `fresh`: the instance that is asked may lag behind the one that has just answered a click.

export const readPlace: ReadOwn = async (id, { afterLoss, ...options }) =>
  mapAnswer(
    await query(OwnPlaceDocument, { id, afterLoss }, { ...options, fresh: true }),
    ({ activity, viewer }) => ({
      ...NOTHING,
      registrationId: activity?.viewerRegistration?.id ?? null,
      others: (activity?.series?.activities.nodes ?? []).flatMap((other) =>
        other.viewerRegistration && other.id !== id
          ? [{ registrationId: other.viewerRegistration.id, title: other.title }]
          : [],
      ),
      latestPlaces: viewer?.registrations.nodes.filter((place) => place.activity.id === id) ?? [],
      entries: { [id]: activity?.waitlist.viewerEntry ?? null },
    }),
  );

export const readOrders: ReadOwn = async (id, options) =>
  mapAnswer(await query(OwnOrdersDocument, { id }, { ...options, fresh: true }), ({ product, viewer }) => {
    const skus = product?.skus ?? [];
    const latest = viewer?.orders.nodes.filter(({ sku }) => sku.product.id === id) ?? [];
    return {
      ...NOTHING,
      entries: Object.fromEntries(skus.map((sku) => [sku.id, sku.waitlist.viewerEntry])),
      orders: mergeOrders(
        skus.flatMap(({ viewerOrders }) => viewerOrders),
        latest,
      ),
    };
  });

/** Each order once, as `newer` has it. */
export const mergeOrders = (
  older: readonly OrderFragment[],
  newer: readonly OrderFragment[],
): OrderFragment[] =>
  [...new Map([...older, ...newer].map((order) => [order.id, order])).values()].sort(
    (a, b) => b.createdAt.localeCompare(a.createdAt) || a.sku.name.localeCompare(b.sku.name),
  );

export const isActive = ({ status }: OrderFragment): boolean => status === 'HELD' || status === 'CONFIRMED';

export const waitingIn = ({ entries }: Own): string[] =>
  Object.keys(entries).filter((saleId) => entries[saleId]?.status === 'WAITING');

/** Equal for two states unless the visitor has gained or lost something. Moving up a line does not count. */
export const summaryOf = (own: Own): string =>
  JSON.stringify(own, (key, value: unknown) =>
    ['position', 'latestPlaces'].includes(key) ? undefined : value,
  );

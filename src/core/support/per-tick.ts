import { setImmediate as endOfTick } from 'node:timers/promises';

type Send<T, R> = (items: readonly T[]) => Promise<R[] | undefined>;

/** Makes one call of `send` for all who call in a tick of the event loop, and gives each their own replies. */
export function perTick<T, R>(send: Send<T, R>): Send<T, R> {
  let open: { items: T[]; replies: Promise<R[] | undefined> } | undefined;
  const close = (): Promise<R[] | undefined> => {
    const { items } = open!;
    open = undefined;
    return send(items);
  };
  return (items) => {
    open ??= { items: [], replies: endOfTick().then(close) };
    const from = open.items.length;
    for (const item of items) open.items.push(item);
    return open.replies.then((replies) => replies?.slice(from, from + items.length));
  };
}

import type { VNode } from 'preact';
import { mapAnswer, query, subscribe } from '../shared/api.js';
import { dataOf, useLive } from '../shared/live.js';
import { useStore } from '../shared/store.js';
import { Draw } from './draw.js';
import * as Api from './generated.js';
import { shareWindow } from './offer.js';
import { Connection, Countdown, Heading, SignedIn } from './parts.js';
import { session } from './session.js';
import { Shop } from './shop.js';
import { Size } from './size.js';
import { mayStream } from './windows.js';

export function ProductPage({ id }: { id: string }): VNode {
  const [live, follower] = useLive<Api.ProductQuery>(
    {
      read: (signal) => query(Api.ProductDocument, { id }, { signal }),
      async *states(signal, known) {
        const skuId = known?.product?.skus[0]?.id;
        if (!skuId) return;
        for await (const event of subscribe(Api.ProductChangedDocument, { skuId }, { signal }))
          yield mapAnswer(event, ({ skuChanged }) => ({ product: skuChanged?.product ?? null }));
      },
      mayStream,
    },
    [id],
  );
  const signedIn = useStore(session).kind === 'in';
  const product = dataOf(live)?.product;
  if (product === null) return <Heading title="There is no such product" />;
  return (
    <>
      <Connection live={live} />
      <Heading title={product?.name ?? 'Loading…'} description={product?.description} />
      {product?.skus.length === 0 && <p>It is not on sale yet.</p>}
      {product && shareWindow(product.skus) && (
        <Countdown sale={product.skus.find(({ calledOffAt }) => !calledOffAt) ?? product.skus[0]!} />
      )}
      {product && !signedIn && (
        <ul class="list" aria-label="Sizes">
          {product.skus.map((sku) => (
            <Size key={sku.id} sku={sku} countdown={!shareWindow(product.skus)}>
              <Draw saleId={sku.id} line={sku.waitlist} />
            </Size>
          ))}
        </ul>
      )}
      <SignedIn>
        {(userId) => <Shop userId={userId} id={id} product={product} onRefused={() => follower.refresh()} />}
      </SignedIn>
    </>
  );
}

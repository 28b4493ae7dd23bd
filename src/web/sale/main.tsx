import { render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { dataOf } from '../shared/live.js';
import { Account } from '../shared/sign-in.js';
import { ActivityPage } from './activity.js';
import { ActivitiesDocument, ProductsDocument } from './generated.js';
import { MinePage } from './mine.js';
import { Connection, Heading } from './parts.js';
import { ProductPage } from './product.js';
import { SaleList, useSales } from './sales.js';
import { session } from './session.js';

type Address = { kind: 'activity' | 'product'; id: string } | { kind: 'mine' | 'none'; id?: undefined };

function addressOf(search: URLSearchParams): Address {
  for (const kind of ['activity', 'product'] as const) {
    const id = search.get(kind)?.trim().toLowerCase();
    if (id) return { kind, id };
  }
  return { kind: search.has('mine') ? 'mine' : 'none' };
}

function App(): VNode {
  const [address, setAddress] = useState(() => addressOf(new URLSearchParams(location.search)));
  const [activities, products] = [useSales(ActivitiesDocument), useSales(ProductsDocument)];
  const [activity, product] = [activities, products].map(({ live }) => dataOf(live)?.list.nodes);

  // The newest sale is chosen once and put in the address, so a reload does not show a newer one.
  useEffect(() => {
    const [kind, newest] = activity?.[0]
      ? (['activity', activity[0]] as const)
      : (['product', activity && product?.[0]] as const);
    if (address.kind !== 'none' || !newest) return;
    history.replaceState(null, '', `?${kind}=${newest.id}`);
    setAddress({ kind, id: newest.id });
  });

  return (
    <>
      <header class="row apart">
        <a class="brand" href={location.pathname}>
          <img src="/assets/icon.svg" alt="" width="28" height="28" />
          Breakwater
        </a>
        <a href="?mine" aria-current={address.kind === 'mine' ? 'page' : undefined}>
          Mine
        </a>
      </header>
      <main class="card stack">
        {address.kind === 'activity' && <ActivityPage id={address.id} />}
        {address.kind === 'product' && <ProductPage id={address.id} />}
        {address.kind === 'mine' && <MinePage />}
        {address.kind === 'none' && (
          <>
            <Connection live={activities.live} />
            <Heading
              title={activity?.length === 0 && product?.length === 0 ? 'Nothing is on sale yet' : 'Loading…'}
            />
          </>
        )}
      </main>
      <div class="stack sales">
        <SaleList title="Activities" kind="activity" sales={activities} currentId={address.id} />
        <SaleList title="Shop" kind="product" sales={products} currentId={address.id} />
      </div>
      <footer>
        <Account session={session} />
      </footer>
    </>
  );
}

void session.start();
render(<App />, document.querySelector('#root')!);

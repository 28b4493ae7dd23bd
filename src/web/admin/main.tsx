import { render, type VNode } from 'preact';
import { Account, SignIn } from '../shared/sign-in.js';
import { useStore } from '../shared/store.js';
import { ActivityPage, NewActivity } from './activity.js';
import { session, zone, ZONES } from './desk.js';
import { FindPerson } from './find-person.js';
import { Activities, Products } from './lists.js';
import { Select, Title } from './parts.js';
import { NewProduct, ProductPage } from './product.js';
import { SeriesPage } from './series.js';

const SECTIONS = { activities: 'Activities', products: 'Products', series: 'Series', people: 'People' };

function pageAt(search: URLSearchParams): [section: keyof typeof SECTIONS, page: VNode] {
  const [activity, product] = [search.get('activity')?.trim(), search.get('product')?.trim()];
  if (activity) return ['activities', activity === 'new' ? <NewActivity /> : <ActivityPage id={activity} />];
  if (product) return ['products', product === 'new' ? <NewProduct /> : <ProductPage id={product} />];
  if (search.has('products')) return ['products', <Products />];
  if (search.has('series')) return ['series', <SeriesPage />];
  return search.has('people') ? ['people', <FindPerson />] : ['activities', <Activities />];
}

const ZoneSelect = (): VNode => (
  <Select
    label="Time zone"
    value={useStore(zone)}
    choices={ZONES.map((name) => [name, name])}
    onChange={(name) => zone.set(name)}
  />
);

function App(): VNode {
  const signedIn = useStore(session).kind === 'in';
  const [section, page] = pageAt(new URLSearchParams(location.search));
  return (
    <>
      <header class="stack">
        <div class="row apart">
          <p class="brand">
            <img src="/assets/icon.svg" alt="" width="28" height="28" />
            Breakwater desk
          </p>
          <Account session={session} />
        </div>
        {signedIn && (
          <div class="row apart">
            <nav class="row tabs">
              {Object.entries(SECTIONS).map(([name, label]) => (
                <a href={`?${name}`} aria-current={name === section ? 'page' : undefined}>
                  {label}
                </a>
              ))}
            </nav>
            <ZoneSelect />
          </div>
        )}
      </header>
      <main class="stack">
        {signedIn ? (
          page
        ) : (
          <section class="card stack narrow">
            <Title>For organisers</Title>
            <SignIn session={session} command="breakwater token --admin" />
          </section>
        )}
      </main>
    </>
  );
}

void session.start();
render(<App />, document.querySelector('#root')!);

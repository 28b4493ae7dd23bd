import type { ComponentChildren, VNode } from 'preact';
import { query } from '../shared/api.js';
import { Badge } from '../shared/badge.js';
import { useLive } from '../shared/live.js';
import { Pager, type Paging, usePaging } from '../shared/pager.js';
import { MineDocument, type MineQuery } from './generated.js';
import { positionPollMs, shownStatus } from './offer.js';
import { OrderRow } from './order.js';
import { Connection, Heading, SignedIn } from './parts.js';
import { session, viewerChanges } from './session.js';
import { lineMessageOf } from './standing.js';
import { mayStream } from './windows.js';

export const MinePage = (): VNode => (
  <>
    <Heading title="Mine" />
    <SignedIn>{() => <Mine />}</SignedIn>
  </>
);

const skuLink = ({ name, product }: { name: string; product: { id: string; name: string } }): VNode => (
  <a href={`?product=${product.id}`}>
    {product.name}, {name}
  </a>
);

const activityLink = ({ id, title }: { id: string; title: string }): VNode => (
  <a href={`?activity=${id}`}>{title}</a>
);

function Mine(): VNode {
  const [registrations, orders, entries] = [usePaging(), usePaging(), usePaging()];
  const cursors = { registrations: registrations.after, orders: orders.after, entries: entries.after };
  const [live] = useLive<MineQuery>(
    {
      read: (signal) => query(MineDocument, cursors, { as: session, fresh: true, signal }),
      changes: viewerChanges,
      mayStream,
      pollMs: ({ viewer }) => positionPollMs(viewer?.waitlistEntries.nodes ?? []),
    },
    Object.values(cursors),
  );
  // A list that is out of date could lack a place, or show one that is gone.
  const viewer = live.kind === 'known' && live.current ? live.data.viewer : undefined;
  return (
    <>
      <Connection live={live} />
      <Section title="Places" paging={registrations} list={viewer?.registrations}>
        {({ id, status, activity }) => (
          <li class="row apart" key={id}>
            {activityLink(activity)} <Badge status={activity.calledOffAt ? 'CALLED_OFF' : status} />
          </li>
        )}
      </Section>
      <Section title="Orders" paging={orders} list={viewer?.orders}>
        {(order) => <OrderRow key={order.id} order={order} title={skuLink(order.sku)} />}
      </Section>
      <Section title="Waitlists" paging={entries} list={viewer?.waitlistEntries}>
        {(entry) => <EntryRow key={entry.id} entry={entry} />}
      </Section>
    </>
  );
}

type Entry = NonNullable<MineQuery['viewer']>['waitlistEntries']['nodes'][number];

function EntryRow({ entry }: { entry: Entry }): VNode {
  const sale = entry.activity ?? entry.sku ?? undefined;
  const waiting = entry.status === 'WAITING';
  const halted = sale && (sale.calledOffAt || (waiting && ['CLOSED', 'PAUSED'].includes(sale.status)));
  return (
    <li class="row apart">
      <div>
        {entry.activity ? activityLink(entry.activity) : entry.sku && skuLink(entry.sku)}
        {waiting && <p class="muted">{lineMessageOf(entry, sale, 'a place').text}</p>}
      </div>
      <Badge status={halted ? shownStatus(sale) : entry.status} />
    </li>
  );
}

interface Props<Row> {
  title: string;
  paging: Paging;
  list: { nodes: readonly Row[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } } | undefined;
  children: (row: Row) => ComponentChildren;
}

function Section<Row>({ title, paging, list, children }: Props<Row>): VNode {
  return (
    <section class="stack tight">
      <h2>{title}</h2>
      {list?.nodes.length ? (
        <ul class="list">{list.nodes.map(children)}</ul>
      ) : (
        <p class="muted">{list ? 'None.' : 'Not known right now.'}</p>
      )}
      <Pager of={title} paging={paging} info={list?.pageInfo} />
    </section>
  );
}

import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Badge } from '../shared/badge.js';
import { count } from '../shared/format.js';
import { dataOf, type Live } from '../shared/live.js';
import { Pager, type Paging, usePaging } from '../shared/pager.js';
import { useQuery } from './desk.js';
import * as Api from './generated.js';
import { Loaded, Search, Select, Time, Title } from './parts.js';

const PHASES = [
  ['', 'All'],
  ['CURRENT', 'Running'],
  ['UPCOMING', 'Upcoming'],
  ['PAST', 'Past'],
] as const;

interface Filter {
  controls: VNode;
  paging: Paging;
  variables: { after: string | null; filter: Api.ListFilter };
}

function useSearch(): Filter {
  const [search, setSearch] = useState('');
  const [phase, setPhase] = useState<Api.Phase | ''>('');
  const filter = { includeUnlisted: true, search: search.trim() || undefined, phase: phase || undefined };
  const paging = usePaging(JSON.stringify(filter));
  const controls = (
    <div class="row apart" role="search">
      <Search label="Search" value={search} onChange={setSearch} />
      <Select<Api.Phase | ''> label="Show" value={phase} choices={PHASES} onChange={setPhase} />
    </div>
  );
  return { controls, paging, variables: { after: paging.after, filter } };
}

interface Props<Row> {
  title: string;
  kind: 'activity' | 'product';
  search: Filter;
  live: Live<unknown>;
  list: { nodes: readonly Row[]; pageInfo: Api.PageFragment } | undefined;
  children: (row: Row) => ComponentChildren;
}

function List<Row>({ title, kind, search, live, list, children }: Props<Row>): VNode {
  return (
    <section class="card stack">
      <div class="row apart">
        <Title>{title}</Title>
        <a class="primary" href={`?${kind}=new`}>
          New {kind}
        </a>
      </div>
      {search.controls}
      <Loaded live={live}>
        {() =>
          list?.nodes.length ? <ul class="list">{list.nodes.map(children)}</ul> : <p class="muted">None.</p>
        }
      </Loaded>
      <Pager of={title} paging={search.paging} info={list?.pageInfo} />
    </section>
  );
}

export function Activities(): VNode {
  const search = useSearch();
  const live = useQuery(Api.ActivitiesDocument, search.variables);
  return (
    <List title="Activities" kind="activity" search={search} live={live} list={dataOf(live)?.activities}>
      {({ id, title, status, opensAt, unlisted, capacity, remaining, waitlist, calledOffAt }) => (
        <li class="row apart" key={id}>
          <div>
            <a href={`?activity=${id}`}>{title}</a>
            <p class="muted">
              {remaining.toLocaleString()} of {count(capacity, 'place')} left ·{' '}
              {waitlist.waiting > 0 && `${waitlist.waiting.toLocaleString()} waiting · `}
              {unlisted && 'unlisted · '}
              from <Time at={opensAt} />
            </p>
          </div>
          <Badge status={calledOffAt ? 'CALLED_OFF' : status} />
        </li>
      )}
    </List>
  );
}

export function Products(): VNode {
  const search = useSearch();
  const live = useQuery(Api.ProductsDocument, search.variables);
  return (
    <List title="Products" kind="product" search={search} live={live} list={dataOf(live)?.products}>
      {({ id, name, unlisted, capacity, skus }) => {
        const total = (figure: 'stock' | 'held' | 'sold'): string =>
          skus.reduce((units, sku) => units + (sku[figure] ?? 0), 0).toLocaleString();
        // Each size's stock includes the units that it shares, so their sum would be too high.
        const supply = capacity === null ? `${total('stock')} left` : `capacity ${capacity.toLocaleString()}`;
        return (
          <li key={id}>
            <a href={`?product=${id}`}>{name}</a>
            <p class="muted">
              {count(skus.length, 'size')} · {supply} · {total('held')} held · {total('sold')} paid
              {unlisted && ' · unlisted'}
              {skus.length > 0 && skus.every((sku) => sku.calledOffAt) && ' · called off'}
            </p>
          </li>
        );
      }}
    </List>
  );
}

import type { VNode } from 'preact';
import { type Operation, query } from '../shared/api.js';
import { Badge } from '../shared/badge.js';
import { dataOf, type Live, useLive } from '../shared/live.js';
import { Pager, type Paging, usePaging } from '../shared/pager.js';
import type { SaleStatus } from './generated.js';
import { shownStatus } from './offer.js';

/** There is no subscription to a list. A poll is a kept answer, and mostly a 304, but every visitor makes it. */
const POLL_MS = 8000;

interface Page {
  list: {
    nodes: readonly { id: string; title: string; status?: SaleStatus; calledOffAt?: string | null }[];
    pageInfo: { hasNextPage: boolean; endCursor: string | null };
  };
}

export interface Sales {
  live: Live<Page>;
  paging: Paging;
}

export function useSales(operation: Operation<Page, { after?: string | null }>): Sales {
  const paging = usePaging();
  const { after } = paging;
  const [live] = useLive<Page>(
    { read: (signal) => query(operation, { after }, { signal }), pollMs: () => POLL_MS },
    [after],
  );
  return { live, paging };
}

interface Props {
  title: string;
  kind: 'activity' | 'product';
  sales: Sales;
  currentId?: string;
}

export function SaleList({ title, kind, sales: { live, paging }, currentId }: Props): VNode | null {
  const list = dataOf(live)?.list;
  if (paging.number === 1 && !list?.nodes.length) return null;
  return (
    <nav class="card stack tight" aria-label={title}>
      <h2>{title}</h2>
      <ul class="list">
        {list?.nodes.map(({ id, title, status, calledOffAt }) => (
          <li class="row apart" key={id}>
            <a href={`?${kind}=${id}`} aria-current={id === currentId ? 'page' : undefined}>
              {title}
            </a>
            {/* The sale that is shown speaks for itself, and sooner. */}
            {status && id !== currentId && <Badge status={shownStatus({ status, calledOffAt })} />}
          </li>
        ))}
      </ul>
      <Pager of={title} paging={paging} info={list?.pageInfo} />
    </nav>
  );
}

import type { VNode } from 'preact';
import type { Counters, Report, Sale } from '../../sales/console/report.js';
import { type Labelled, Legend, Swatch, whole } from './parts.js';

const OUTCOMES: Record<string, Labelled> = {
  OK: { label: 'Succeeded', color: 'teal' },
  JOINED: { label: 'Joined the line', color: 'accent' },
  REPLAYED: { label: 'Replayed', color: 'blue' },
  ALREADY_REGISTERED: { label: 'Already registered', color: 'violet' },
  ALREADY_WAITING: { label: 'Already waiting', color: 'violet' },
  LIMIT_REACHED: { label: 'Limit reached', color: 'pink' },
  NOT_OPEN: { label: 'Too early', color: 'gold' },
  PAUSED: { label: 'Paused', color: 'lime' },
  CLOSED: { label: 'Too late', color: 'grey' },
  SOLD_OUT: { label: 'Sold out', color: 'orange' },
  ERROR: { label: 'Error', color: 'bad' },
};
const REFUSALS = {
  CLOSED: 'Closed',
  CALLED_OFF: 'Called off',
  PAUSED: 'Paused',
  NOT_OPEN: 'Not open yet',
  DELETED: 'Deleted',
};

const Bar = ({ parts, tall }: { parts: { color: string; amount: number }[]; tall?: boolean }): VNode => (
  <div class={tall ? 'bar outcomes' : 'bar'}>
    {parts.map(
      ({ color, amount }, index) => amount > 0 && <Swatch key={index} color={color} grow={amount} />,
    )}
  </div>
);

function Stock({ total, remaining, held, sold, waiting, refusal }: Counters): VNode {
  const parts = [
    refusal && REFUSALS[refusal],
    `${whole(remaining)} of ${whole(total)} left`,
    held === null ? `${whole(sold)} registered` : `${whole(held)} held, ${whole(sold)} sold`,
    `${whole(waiting)} waiting`,
  ];
  return (
    <>
      <p class="muted">{parts.filter(Boolean).join(', ')}</p>
      <Bar
        parts={[
          { color: 'accent', amount: remaining },
          { color: 'gold', amount: held ?? 0 },
          { color: 'line', amount: sold },
        ]}
      />
    </>
  );
}

function SaleItem({ sale }: { sale: Sale }): VNode {
  const seen = [...new Set([...Object.keys(OUTCOMES), ...Object.keys(sale.outcomes)])].flatMap((name) => {
    const amount = sale.outcomes[name];
    return amount
      ? [{ ...(OUTCOMES[name] ?? { label: name, color: 'grey' }), amount, value: whole(amount) }]
      : [];
  });
  return (
    <li class={seen.length > 0 ? 'sale claimed' : 'sale'}>
      <h3>
        <bdi>{sale.title ?? sale.id}</bdi>
      </h3>
      {sale.refusal === 'DELETED' ? (
        <p class="muted">{REFUSALS.DELETED}</p>
      ) : (
        sale.total !== undefined && <Stock {...(sale as Counters)} />
      )}
      {seen.length > 0 && <Bar parts={seen} tall />}
      {seen.length > 0 && <Legend items={seen} />}
    </li>
  );
}

export function Sales({ sales, salesAreCurrent }: Pick<Report, 'sales' | 'salesAreCurrent'>): VNode {
  const whenCurrent =
    sales.length > 0 ? 'Recent claims first, with outcomes from all instances' : 'None is open or upcoming';
  return (
    <section id="sales" class="card">
      <h2>Sales</h2>
      <p class="muted detail" data-tone={salesAreCurrent ? 'plain' : 'warn'}>
        {salesAreCurrent ? whenCurrent : 'Postgres is not answering: these are the last known counts'}
      </p>
      <ul id="sale-list">
        {sales.map((sale) => (
          <SaleItem key={sale.id} sale={sale} />
        ))}
      </ul>
    </section>
  );
}

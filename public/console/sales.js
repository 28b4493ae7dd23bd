import { $, element, legendItem, swatch, whole, write } from './elements.js';

const OUTCOMES = [
  { name: 'OK', label: 'Succeeded', color: 'teal' },
  { name: 'REPLAYED', label: 'Replayed', color: 'blue' },
  { name: 'ALREADY_REGISTERED', label: 'Already registered', color: 'violet' },
  { name: 'LIMIT_REACHED', label: 'Limit reached', color: 'pink' },
  { name: 'NOT_OPEN', label: 'Too early', color: 'gold' },
  { name: 'PAUSED', label: 'Paused', color: 'lime' },
  { name: 'CLOSED', label: 'Too late', color: 'grey' },
  { name: 'SOLD_OUT', label: 'Sold out', color: 'orange' },
];
const REFUSALS = { CLOSED: 'Closed, ', PAUSED: 'Paused, ', NOT_OPEN: 'Not open yet, ' };

function bar(className, parts) {
  const shown = parts.filter(([, amount]) => amount > 0);
  return element('div', `bar ${className}`, ...shown.map(([color, amount]) => swatch(color, amount)));
}

function saleItem({ id, title = id, total, remaining, refusal, outcomes }) {
  const seen = OUTCOMES.filter(({ name }) => outcomes[name]);
  const item = element('li', seen.length > 0 ? 'sale claimed' : 'sale', element('h3', '', title));
  if (total !== undefined) {
    item.append(
      element('p', 'muted', `${REFUSALS[refusal] ?? ''}${whole(remaining)} of ${whole(total)} left`),
      bar('', [
        ['accent', remaining],
        ['line', total - remaining],
      ]),
    );
  }
  if (seen.length > 0) {
    const parts = seen.map(({ name, color }) => [color, outcomes[name]]);
    const legend = seen.map((outcome) => legendItem(outcome, whole(outcomes[outcome.name])));
    item.append(bar('outcomes', parts), element('ul', 'legend', ...legend));
  }
  return item;
}

export function showSales({ sales, salesAreCurrent }) {
  $('#sale-list').replaceChildren(...sales.map(saleItem));
  const detail = $('#sales .detail');
  if (!salesAreCurrent) write(detail, 'Postgres is not answering: these are the last known counts', 'warn');
  else write(detail, sales.length > 0 ? 'Outcomes on this instance, since it started' : 'None is open');
}

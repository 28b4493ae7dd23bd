import { $, legendItem, whole, write } from './elements.js';
import { createPlot } from './plot.js';

const TRAFFIC = [
  { name: 'requests', label: 'Requests', color: 'blue', fill: '26' },
  { name: 'statements', label: 'Statements', color: 'orange', fill: '40' },
  { name: 'polls', label: 'Polls', color: 'grey', width: 1 },
  { name: 'turnedAway', label: 'Turned away', color: 'bad', width: 1.5, onlyIfAny: true },
];

/** In the order that a read meets them. */
const LAYERS = [
  { name: 'finished', label: 'Whole answer', color: 'blue' },
  { name: 'memory', label: 'Memory', color: 'teal' },
  { name: 'bloom', label: 'Bloom filter', color: 'violet' },
  { name: 'flight', label: 'Shared load', color: 'lime' },
  { name: 'redis', label: 'Redis', color: 'pink' },
  { name: 'mutex', label: 'Other instance', color: 'gold' },
  { name: 'postgres', label: 'Postgres', color: 'orange' },
];

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const rateOf = (sample, { name }) => sample?.rates[name] ?? 0;
const totalOf = (samples, series) => sum(samples.map((sample) => rateOf(sample, series)));

/** A plot whose legend describes the second under the pointer, or else what `describe` makes of them all. */
function panel(id, series, options, { columns, describe }) {
  let samples = [];
  let pointed = null;
  const showLegend = () =>
    $(`#${id} .legend`).replaceChildren(...describe(samples[pointed] ? [samples[pointed]] : samples));
  const draw = createPlot($(`#${id} .plot`), series, {
    ...options,
    onPoint(index) {
      pointed = index;
      showLegend();
    },
  });
  return (view) => {
    samples = view.samples;
    draw(view, columns(samples));
    showLegend();
  };
}

const drawTraffic = panel(
  'traffic',
  TRAFFIC,
  { atLeast: 20 },
  {
    columns: (samples) =>
      TRAFFIC.map((series) =>
        samples.map(
          (sample) => rateOf(sample, series) || (series.onlyIfAny && !totalOf(samples, series) ? null : 0),
        ),
      ),
    describe: (samples) => TRAFFIC.map((series) => legendItem(series, whole(rateOf(samples.at(-1), series)))),
  },
);

// Stacked by painting over: each layer is drawn as high as itself and all those after it.
const drawLayers = panel(
  'layers',
  LAYERS.map((layer) => ({ ...layer, fill: 'ff', width: 0 })),
  { atLeast: 20 },
  {
    columns: (samples) =>
      LAYERS.map((_layer, index) =>
        samples.map((sample) => sum(LAYERS.slice(index).map((layer) => rateOf(sample, layer)))),
      ),
    describe(samples) {
      const totals = LAYERS.map((layer) => totalOf(samples, layer));
      const share = (total) => `${((100 * total) / (sum(totals) || 1)).toFixed(1)}%`;
      return LAYERS.map((layer, index) => legendItem(layer, share(totals[index])));
    },
  },
);

export function showTraffic(view) {
  drawTraffic(view);
  drawLayers(view);
  const [requests, work, polls] = TRAFFIC.map((series) => totalOf(view.samples, series));
  const statements = work + polls;
  const worthSaying = statements > 0 && requests >= 2 * statements;
  const ratio = worthSaying
    ? `; ${whole(requests / statements)} requests to a statement, polls included`
    : '';
  write($('#traffic .detail'), `Each second${ratio}`);
}

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Sample } from '../../sales/console/report.js';
import { type Labelled, Legend, whole } from './parts.js';
import { Plot, type Series } from './plot.js';
import { columnOf, presentOf, type Timeline } from './timeline.js';

type Rate = Series & Labelled & { name: string; onlyIfAny?: boolean };

const TRAFFIC: Rate[] = [
  { name: 'requests', label: 'Requests', color: 'blue', fill: '26' },
  { name: 'statements', label: 'Statements', color: 'orange' },
  { name: 'polls', label: 'Polls', color: 'grey', width: 1 },
  { name: 'turnedAway', label: 'Turned away', color: 'bad', width: 1.5, onlyIfAny: true },
];

/** The layers, in the order in which a read tries them. */
const LAYERS: Rate[] = [
  { name: 'finished', label: 'Whole answer', color: 'blue' },
  { name: 'memory', label: 'Memory', color: 'teal' },
  { name: 'bloom', label: 'Bloom filter', color: 'violet' },
  { name: 'flight', label: 'Shared load', color: 'lime' },
  { name: 'redis', label: 'Redis', color: 'pink' },
  { name: 'mutex', label: 'Other instance', color: 'gold' },
  { name: 'postgres', label: 'Postgres', color: 'orange' },
].map((layer) => ({ ...layer, fill: 'ff', width: 0 }));

const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);
const rateOf = (sample: Sample | null, { name }: Rate): number => sample?.rates[name] ?? 0;
const totalOf = (samples: Timeline['samples'], rate: Rate): number =>
  sum(samples.map((sample) => rateOf(sample, rate)));

interface PanelProps {
  id: string;
  title: string;
  detail: string;
  timeline: Timeline;
  series: Rate[];
  columns: (number | null)[][];
  /** The samples that the legend describes while no second is pointed at. */
  usual: Timeline['samples'];
  /** The legend's value for each series. */
  describe: (samples: Timeline['samples']) => string[];
}

function Panel({ id, title, detail, usual, describe, ...plot }: PanelProps): VNode {
  const [pointed, setPointed] = useState<number | null>(null);
  const described = pointed === null ? usual : [plot.timeline.samples[pointed] ?? null];
  const values = described.some(Boolean) ? describe(described) : [];
  return (
    <section id={id} class="card">
      <h2>{title}</h2>
      <p class="muted detail">{detail}</p>
      <Plot {...plot} title={title} atLeast={20} onPoint={setPointed} />
      <Legend items={plot.series.map((rate, index) => ({ ...rate, value: values[index] ?? '–' }))} />
    </section>
  );
}

export function Traffic({ timeline }: { timeline: Timeline }): VNode {
  const { samples } = timeline;
  const [requests = 0, work = 0, polls = 0] = TRAFFIC.map((rate) => totalOf(samples, rate));
  const statements = work + polls;
  const isWorthSaying = statements > 0 && requests >= 2 * statements;
  const ratio = isWorthSaying
    ? `; ${whole(requests / statements)} requests to a statement, polls included`
    : '';
  return (
    <Panel
      id="traffic"
      title="Requests and Postgres statements"
      detail={`Each second${ratio}`}
      timeline={timeline}
      series={TRAFFIC}
      columns={TRAFFIC.map((rate) => {
        const isHidden = rate.onlyIfAny && totalOf(samples, rate) === 0;
        return isHidden ? samples.map(() => null) : columnOf(timeline, (sample) => rateOf(sample, rate));
      })}
      usual={[presentOf(timeline)]}
      describe={(some) => TRAFFIC.map((rate) => whole(totalOf(some, rate)))}
    />
  );
}

/** Stacked by painting over: each layer is drawn as high as itself and all those after it. */
export const Layers = ({ timeline }: { timeline: Timeline }): VNode => (
  <Panel
    id="layers"
    title="Hits by layer"
    detail="Whole answers and loads, each second"
    timeline={timeline}
    series={LAYERS}
    columns={LAYERS.map((_layer, index) =>
      columnOf(timeline, (sample) => sum(LAYERS.slice(index).map((layer) => rateOf(sample, layer)))),
    )}
    usual={timeline.samples}
    describe={(some) => {
      const totals = LAYERS.map((layer) => totalOf(some, layer));
      return totals.map((total) => `${((100 * total) / (sum(totals) || 1)).toFixed(1)}%`);
    }}
  />
);

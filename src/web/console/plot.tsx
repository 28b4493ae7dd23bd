import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import type { Timeline } from './timeline.js';

export interface Series {
  color: string;
  /** The opacity of the area under the line, as two hex digits. */
  fill?: string;
  width?: number;
  /** A flag is not drawn as a line: it shades the plot's whole height while its value is 1. */
  flag?: boolean;
}

interface Look {
  series: readonly Series[];
  /** A bare plot has no axes and ignores the pointer. */
  bare?: boolean;
  /** The y axis reaches at least this value, so that noise does not look like a peak. */
  atLeast?: number;
  /** Called with the index of the sample under the pointer. */
  onPoint?: (index: number | null) => void;
}

// Colours are looked up at each draw, so that the plots follow a change between light and dark.
const paint =
  (color: string, alpha = '') =>
  (): string =>
    getComputedStyle(document.documentElement).getPropertyValue(`--${color}`).trim() + alpha;

const compact = new Intl.NumberFormat('en', { notation: 'compact' }).format;
const clock = (seconds: number): string => new Date(seconds * 1000).toLocaleTimeString('en-GB');
const axis = (format: (tick: number) => string, rest: uPlot.Axis): uPlot.Axis => ({
  stroke: paint('muted'),
  font: '11px system-ui, sans-serif',
  grid: { stroke: paint('line'), width: 1 },
  ticks: { show: false },
  values: (_plot, ticks) => ticks.map((tick) => format(tick)),
  ...rest,
});

const optionsFor = ({
  series,
  bare,
  atLeast = 10,
  onPoint,
}: Look): Omit<uPlot.Options, 'width' | 'height'> => ({
  padding: bare ? [2, 0, 1, 0] : [10, 24, 0, 0],
  legend: { show: false },
  cursor: {
    show: !bare,
    y: false,
    points: { show: false },
    drag: { x: false },
    bind: { dblclick: () => null },
  },
  hooks: { setCursor: [({ cursor }) => onPoint?.(cursor.idx ?? null)] },
  scales: {
    y: { range: (_plot, _min, max) => [0, Math.max(atLeast, (max ?? 0) * 1.08)] },
    flag: { range: [0, 1] },
  },
  axes: [
    axis(clock, { show: !bare, size: 26, space: 90, grid: { show: false } }),
    axis(compact, { show: !bare, size: 42, space: 36 }),
  ],
  series: [
    {},
    ...series.map(({ color, fill, flag, width = 2 }) => ({
      stroke: paint(color),
      fill: fill && paint(color, fill),
      width,
      points: { show: false },
      ...(flag && { scale: 'flag', width: 0, paths: uPlot.paths.stepped!({ align: -1 }) }),
    })),
  ],
});

/** Draws a column for each series over time, at the size of its box. Its look is fixed when it first appears. */
export function Plot({
  title,
  timeline,
  columns,
  ...look
}: Look & { title: string; timeline: Timeline; columns: (number | null)[][] }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  useLayoutEffect(() => {
    const element = box.current!;
    const size = (): { width: number; height: number } => ({
      width: element.clientWidth,
      height: element.clientHeight,
    });
    const made = (plot.current = new uPlot({ ...size(), ...optionsFor(look) }, undefined, element));
    const resizing = new ResizeObserver(() => element.clientWidth && made.setSize(size()));
    resizing.observe(element);
    return () => (resizing.disconnect(), made.destroy());
  }, []);
  useLayoutEffect(() => {
    const { samples, startSeconds } = timeline;
    plot.current!.batch(() => {
      plot.current!.setData([samples.map((_sample, index) => startSeconds + index), ...columns], false);
      plot.current!.setScale('x', { min: startSeconds, max: startSeconds + samples.length - 1 });
    });
  }, [timeline]);
  return <div ref={box} class="plot" role="img" aria-label={`${title}, over time`} />;
}

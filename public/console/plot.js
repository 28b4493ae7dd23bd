import uPlot from '../vendor/uplot.js';

// Asked at each draw, so that the plots follow a change between light and dark.
const paint =
  (color, alpha = '') =>
  () =>
    getComputedStyle(document.documentElement).getPropertyValue(`--${color}`).trim() + alpha;

const compact = new Intl.NumberFormat('en', { notation: 'compact' }).format;
const clock = (seconds) => new Date(seconds * 1000).toLocaleTimeString('en-GB');
const axis = (format, rest) => ({
  stroke: paint('muted'),
  font: '11px system-ui, sans-serif',
  grid: { stroke: paint('line'), width: 1 },
  ticks: { show: false },
  values: (_plot, ticks) => ticks.map(format),
  ...rest,
});

/**
 * Draws over time into `box`, at the box's size. Each series has a `color`, and may have a `fill` (an alpha
 * in hex), and be a `flag`, which shades the whole height while it is 1. `onPoint` is told the index under the
 * pointer, or null.
 */
export function createPlot(box, series, { bare, atLeast = 10, onPoint } = {}) {
  const size = () => ({ width: box.clientWidth, height: box.clientHeight });
  const top = (max) => Math.max(atLeast, max * 1.08);
  const plot = new uPlot(
    {
      ...size(),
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
      scales: { y: { range: (_plot, _min, max) => [0, top(max ?? 0)] }, flag: { range: [0, 1] } },
      axes: [
        axis(clock, { show: !bare, size: 26, space: 90, grid: { show: false } }),
        axis((value) => compact(value), { show: !bare, size: 42, space: 36 }),
      ],
      series: [
        {},
        ...series.map(({ color, fill, flag, width = 2 }) => ({
          stroke: paint(color),
          fill: fill && paint(color, fill),
          width,
          points: { show: false },
          ...(flag && { scale: 'flag', width: 0, paths: uPlot.paths.stepped({ align: -1 }) }),
        })),
      ],
    },
    [[], ...series.map(() => [])],
    box,
  );
  new ResizeObserver(() => box.clientWidth && plot.setSize(size())).observe(box);
  box.role = 'img';
  box.ariaLabel = `${box.parentElement.querySelector('h2').textContent}, over time`;

  return ({ samples, nowMs, seconds }, columns) => {
    const endSeconds = (samples.at(-1)?.atMs ?? nowMs) / 1000;
    plot.batch(() => {
      plot.setData([samples.map(({ atMs }) => atMs / 1000), ...columns], false);
      plot.setScale('x', { min: endSeconds - seconds + 1, max: endSeconds });
    });
  };
}

import { $, whole, write } from './elements.js';
import { createPlot } from './plot.js';

/** Past this, an instance no longer counts its cached values as confirmed. */
const WINDOW_MS = 250;

/** `state` gives a tone and a word. The plot shows `value`, on red while the tone was bad. */
const TILES = {
  postgres: {
    value: ({ waiting }) => waiting,
    state: ({ postgresDown }) => (postgresDown ? ['bad', 'Out of reach'] : ['good', 'Up']),
    detail: ({ waiting }) => `${whole(waiting)} waiting for a connection`,
  },
  redis: {
    value: ({ rates }) => rates.redisErrors ?? 0,
    state({ redisDown }) {
      if (redisDown === null) return ['', 'Not in use'];
      return redisDown ? ['bad', 'Out of reach'] : ['good', 'Up'];
    },
    detail: ({ rates, redisDown }) =>
      redisDown ? 'Going on without it' : `${whole(rates.redisErrors ?? 0)} failed commands a second`,
  },
  poll: {
    atLeast: WINDOW_MS,
    value: ({ pollAgeMs }) => pollAgeMs,
    state: ({ pollAgeMs }) => (pollAgeMs < WINDOW_MS ? ['good', 'Fresh'] : ['bad', 'Behind']),
    detail({ pollAgeMs, rates }) {
      const age = pollAgeMs < 2000 ? `${pollAgeMs} ms` : `${whole(pollAgeMs / 1000)} s`;
      return `${age} old, ${whole(rates.stale ?? 0)} stale answers a second`;
    },
  },
};

const SERIES = [
  { color: 'bad', fill: '40', flag: true },
  { color: 'teal', fill: '26', width: 1.5 },
];

const tiles = Object.entries(TILES).map(([id, tile]) => ({
  id,
  ...tile,
  draw: createPlot($(`#${id} .plot`), SERIES, { bare: true, atLeast: tile.atLeast }),
}));

export function showHealth(view) {
  const { samples } = view;
  const latest = samples.at(-1);
  for (const { id, value, state, detail, draw } of tiles) {
    draw(view, [samples.map((sample) => Number(state(sample)[0] === 'bad')), samples.map(value)]);
    const [tone, word] = latest ? state(latest) : ['', 'Starting'];
    write($(`#${id} .state`), word, tone);
    write($(`#${id} .detail`), latest ? detail(latest) : '');
  }
}

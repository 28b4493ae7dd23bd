import { fileURLToPath } from 'node:url';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const peer = (name, label, more) => ({
  name,
  label,
  role: 'peer',
  args: [path(`../peers/${name}.js`)],
  ...more,
});

export const ROOT = path('../..');
export const BREAKWATER_BIN = path('../../bin/breakwater.js');

const breakwater = { role: 'breakwater', args: [BREAKWATER_BIN, 'serve'] };

export const SERVERS = [
  { ...breakwater, name: 'breakwater', label: 'Breakwater', env: { RATE_LIMIT: 'off' } },
  {
    ...breakwater,
    name: 'limited',
    label: 'Breakwater, limits on',
    env: { TRUST_PROXY: 'on' },
    // So many that each stays far below its limit.
    callers: 5000,
    only: ['hot'],
  },
  peer('mercurius', 'Mercurius, JIT and cache'),
  peer('mercurius-per-user', 'Mercurius, cache per user', { only: ['reload'] }),
  peer('yoga-cache', 'Yoga response cache'),
  peer('apollo', 'Apollo response cache'),
  // A load that began before a commit can refill the key after its delete: that is the recipe, not a slip.
  peer('textbook', 'Textbook Redis recipe', { missesWrites: true }),
  peer('yoga', 'Yoga, no cache'),
  peer('floor', 'Fixed bytes (the floor)', { role: 'floor', only: ['hot', 'spread', 'catalog', 'absent'] }),
];

export const BROADCAST = peer('broadcast', 'Bare broadcast (the floor)', { role: 'floor' });

const host = (name, label) => ({
  name: `library-${name}`,
  label,
  role: 'breakwater',
  args: [
    '--import',
    new URL('../library/one-graphql.js', import.meta.url).href,
    path(`../library/${name}.js`),
  ],
});

/** The library in a host of someone else's, and the peer that is the same host with its usual cache. */
export const HOSTS = [
  { ...host('yoga', 'Yoga, Breakwater plugin'), rival: 'yoga-cache' },
  { ...host('apollo', 'Apollo, wrapSchema'), rival: 'apollo' },
];

export const serverNamed = (name) => [...SERVERS, ...HOSTS, BROADCAST].find((server) => server.name === name);

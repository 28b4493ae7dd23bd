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

export const SERVERS = [
  {
    name: 'breakwater',
    label: 'Breakwater',
    role: 'breakwater',
    args: [BREAKWATER_BIN, 'serve'],
    // The limits take a signed-out caller's address from the load's header. The harness does its own warming.
    env: { TRUST_PROXY: 'on', WARM_UP_SECONDS: '0' },
  },
  peer('mercurius', 'Mercurius, JIT and cache'),
  peer('mercurius-per-user', 'Mercurius, cache per user', { only: ['reload'] }),
  peer('yoga-cache', 'Yoga response cache'),
  peer('apollo', 'Apollo response cache'),
  // A load that began before a commit can refill the key after its delete: that is the recipe, not a slip.
  peer('textbook', 'Textbook Redis recipe', { missesWrites: true }),
  peer('yoga', 'Yoga, no cache'),
  peer('floor', 'Hand-written (the floor)', {
    role: 'floor',
    keepsTriggers: true,
    only: ['first-visit', 'reload', 'signup', 'full'],
  }),
  peer('fixed-bytes', 'Fixed bytes (the floor)', {
    role: 'floor',
    isFixed: true,
    only: ['hot', 'spread', 'catalog', 'absent'],
  }),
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

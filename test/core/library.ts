/** The library in this process, on a small schema of its own, with hooks to hold a load or a write. */
import { EntitySchema, MikroORM } from '@mikro-orm/postgresql';
import { createSchema, createYoga } from 'graphql-yoga';
import { useBreakwater } from '../../src/adapters/index.js';
import {
  defineLoader,
  directiveTypeDefs,
  indexBy,
  inGroups,
  live,
  trackTableSql,
  upgradeSql,
} from '../../src/core/index.js';
import { createDatabase, eventually, gate, onCleanup, sharedRedis } from '../support/index.js';
import { likes } from './idempotency/likes.js';

const Note = new EntitySchema<{ id: number; title: string; likes: number }>({
  name: 'Note',
  tableName: 'note',
  properties: {
    id: { type: 'integer', primary: true },
    title: { type: 'text' },
    likes: { type: 'integer', default: 0 },
  },
});

export const TABLES = [
  ...upgradeSql(),
  `create table note (id serial primary key, title text not null, likes int not null default 0)`,
  `create table note_like (note_id int not null, user_id text not null check (user_id <> 'poison'))`,
  ...trackTableSql({ table: 'note', list: [] }),
];

/** A database with notes 1 and 2, titled A and B. */
export async function notesDatabase() {
  const database = await createDatabase({ empty: true });
  await database.query([...TABLES, `insert into note (title) values ('A'), ('B')`].join(';'));
  return database;
}

const typeDefs = (policy) => /* GraphQL */ `
  type Note { id: ID! title: String! likes: Int! mine: String @cache(ttlSeconds: 60) }
  type Payload { outcome: String! replayed: Boolean! note: Note @cache(${policy}) }
  input Extra { tags: [String!]! = [] pinned: Boolean! = false note: String }
  type Query {
    note(id: ID!): Note @cache(${policy})
    briefNote(id: ID!): Note @cache(ttlSeconds: 1, jitter: 0)
    privateNote(id: ID!): Note @cache(ttlSeconds: 60, scope: PRIVATE)
    uncachedNote(id: ID!): Note
    ids: [ID!]! @cache(ttlSeconds: 60)
    isPast(timeMs: Float!): Boolean! @cache(ttlSeconds: 60)
    limited: Boolean @rateLimit(max: 3, windowSeconds: 60)
  }
  type Mutation {
    add(idempotencyKey: String!, title: String!, extra: Extra! = {}): Payload @idempotent
    like(idempotencyKey: String!, id: ID!): Payload @idempotent
    rename(id: ID!, title: String!): Payload
  }
  type Subscription { noteChanged(id: ID!): Note @cache(${policy}) }
`;

/** The wall clock, which a test can move forward. The freshness window stays on real time. */
export function movableClock() {
  let offsetMs = 0;
  return {
    now: () => Date.now() + offsetMs,
    monotonic: () => performance.now(),
    advanceSeconds: (seconds) => void (offsetMs += seconds * 1000),
  };
}

export const silent = { info() {}, warn() {}, error() {} };

export async function openOrm(url, max = 6) {
  const orm = await MikroORM.init({
    clientUrl: url,
    entities: [Note],
    pool: { min: 0, max },
    driverOptions: { log: { warn() {}, error() {} } },
  });
  onCleanup(() => orm.close(true));
  return orm;
}

/** Instances on one database share a prefix in Redis. Other options go to `useBreakwater`. */
export async function startLibrary(
  database,
  {
    policy = 'ttlSeconds: 60',
    url = database.url,
    poolSize = 6,
    plugins = [],
    ...options
  }: Record<string, never> = {},
) {
  const orm = await openOrm(url, poolSize);
  /** `afterFetch` runs when a batch has its rows and has not yet returned; `inWrite` inside `add`, which it may 'refuse'. */
  const hooks = { afterFetch: async (_ids) => {}, inWrite: async (_em) => {} };
  const batches: number[][] = [];
  const loaders = {
    note: defineLoader({
      name: 'note',
      version: 1,
      reads: { table: 'note', by: 'id', key: 'integer' },
      async load(ids, em) {
        batches.push(ids);
        const notes = await em.find(Note, { id: { $in: ids } });
        await hooks.afterFetch(ids);
        return indexBy(notes, (note) => note.id);
      },
    }),
    ids: defineLoader({
      name: 'ids',
      reads: { table: 'note', list: true },
      async load(keys, em) {
        const ids = (await em.findAll(Note, { orderBy: { id: 'asc' } })).map(({ id }) => id);
        return new Map(keys.map((key) => [key, ids]));
      },
    }),
  };
  const note = (_parent, { id }, { loaders }) => loaders.note.load(id);
  const resolvers = {
    Query: {
      note,
      briefNote: note,
      privateNote: note,
      uncachedNote: note,
      ids: (_parent, _args, { loaders }) => loaders.ids.load('all'),
      isPast(_parent, { timeMs }, { now, changesAt }) {
        if (now() < timeMs) changesAt(timeMs);
        return now() >= timeMs;
      },
      limited: () => true,
    },
    Note: { mine: (_note, _args, { caller }) => caller()?.id },
    Payload: { note: ({ id }, _args, { loaders }) => loaders.note.load(id) },
    Mutation: {
      async add(_parent, { title }, { em }) {
        const id = await em.insert(Note, { title });
        const verdict = await hooks.inWrite(em);
        if (title === 'throw') throw new Error('secret detail');
        return [title, verdict].includes('refuse') ? { outcome: 'REFUSED' } : { outcome: 'OK', id };
      },
      like: inGroups(likes, ({ id }, { caller }) => ({ id: Number(id), userId: caller().id })),
      async rename(_parent, { id, title }) {
        await orm.em.fork().nativeUpdate(Note, { id }, { title });
        return { outcome: 'OK', replayed: false, id };
      },
    },
    Subscription: { noteChanged: live(note) },
  };
  const breakwater = useBreakwater({
    orm,
    redis: sharedRedis().url,
    redisPrefix: `${database.name}:`,
    loaders,
    user: ({ request }) => request.headers.get('x-user'),
    mayTrace: () => true,
    isRefusal: ({ outcome }) => outcome !== 'OK',
    logger: silent,
    // These tests count loads.
    auditRate: 0,
    ...options,
  });
  const schema = createSchema({ typeDefs: [directiveTypeDefs, typeDefs(policy)], resolvers });
  const yoga = createYoga({ schema, plugins: [breakwater, ...plugins], logging: false });
  onCleanup(() => breakwater.stop());
  await breakwater.start();

  const post = (query, { variables, operationName, user, headers }: Record<string, never> = {}) =>
    yoga.fetch('http://localhost/graphql', {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(user && { 'x-user': user }), ...headers },
      body: JSON.stringify({ query, variables, operationName }),
    });
  const gql = async (query, request?) => (await post(query, request)).json();
  /** The title, null for "not found", or the error's code. */
  const title = async (id, request?) => {
    const { data, errors } = await gql(`{ note(id: "${id}") { title } }`, request);
    return errors ? errors[0].extensions.code : (data.note?.title ?? null);
  };
  return { breakwater, schema, yoga, orm, hooks, batches, post, gql, title };
}

export const NO_CACHE = { headers: { 'cache-control': 'no-cache' } };
export const TRACE = { headers: { 'breakwater-trace': '1' } };

/** Holds the next load that has fetched its rows. Resolves, once one has, to the gate that lets it return. */
export function holdNextLoad({ hooks }) {
  const [reached, release] = [gate(), gate()];
  hooks.afterFetch = () => {
    hooks.afterFetch = async () => {};
    reached.open();
    return release;
  };
  return reached.then(() => ({ release: release.open }));
}

export const times = (count, run) => Promise.all(Array.from({ length: count }, (_, index) => run(index)));

/** Resolves once no lock or marker is held, and so all that was loaded has been stored. */
export async function stored(database) {
  const { client } = sharedRedis();
  await eventually(async () => (await client.keys(`${database.name}:*:lock`)).length === 0);
}

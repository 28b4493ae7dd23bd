/**
 * A schema with every kind of hole. Each value that is made for a user has `~user~` in it, and each of a tenant's has
 * `<tenant>`, so one that reaches another caller shows in the answer.
 */
import { Migration } from '@mikro-orm/migrations';
import { GraphQLError } from 'graphql';
import { defineLoader, indexBy, live, sql, trackTableSql } from '../../../src/core/index.js';
import { defineFeature } from '../../../src/server/index.js';

export const TENANTS = ['north', 'south'];
export const USERS = ['ada', 'bob', 'cy', 'root'];
export const IDS = [1, 2, 3, 4];

const STATEMENTS = [
  `create table item (tenant text not null, id int not null, label text not null)`,
  `create table stock (tenant text not null, id int not null, units int not null)`,
  `create table note (tenant text not null, user_id text not null, item_id int not null, text text not null)`,
  `insert into item select tenant, id, '<' || tenant || '> "é" ' || id
     from unnest(array['north', 'south']) tenant, generate_series(1, 4) id`,
  `insert into stock select tenant, id, id from item`,
  `insert into note select tenant, who, id, '<' || tenant || '>~' || who || '~'
     from item, unnest(array['ada', 'cy']) who where id < 4`,
  ...trackTableSql({ table: 'item' }),
  ...trackTableSql({ table: 'stock' }),
  ...trackTableSql({ table: 'note', by: ['user_id'] }),
];

const TENANT = sql`coalesce(nullif(current_setting('app.tenant', true), ''), 'north')`;

const byId = (table, columns) =>
  defineLoader({
    name: table,
    shared: true,
    reads: { table, by: 'id', key: 'integer' },
    load: async (ids, _em, query) =>
      indexBy(await query(sql`${columns} where id = any(${ids}) and tenant = ${TENANT}`), ({ id }) => id),
  });

const note = defineLoader({
  name: 'note',
  shared: true,
  reads: { table: 'note', by: 'user_id', key: 'text', of: ({ userId }) => userId },
  async load(keys, _em, query) {
    const rows = await query(sql`select user_id, item_id, text from note where tenant = ${TENANT}`);
    return keys.map(({ userId, id }) => rows.find((row) => row.user_id === userId && row.item_id === id));
  },
});

const typeDefs = /* GraphQL */ `
  type Query {
    item(id: ID!): Item @cache(ttlSeconds: 60)
    items: [Item!]! @cache(ttlSeconds: 60)
    me: String @cache(ttlSeconds: 60, scope: PRIVATE)
  }
  type Subscription {
    item(id: ID!): Item @cache(ttlSeconds: 60)
  }
  union Thing = Item | Box
  type Item {
    id: ID!
    label: String!
    units: Int! @cache(ttlSeconds: 60)
    failsWhenEmpty: Int @cache(ttlSeconds: 60)
    next: Item @cache(ttlSeconds: 60)
    surelyNext: Item! @cache(ttlSeconds: 60)
    grid: [[Item]!] @cache(ttlSeconds: 60)
    things: [Thing!] @cache(ttlSeconds: 60)
    box: Box @cache(ttlSeconds: 60)

    note: Note @cache(ttlSeconds: 60, scope: PRIVATE)
    surelyNote: Note! @cache(ttlSeconds: 60, scope: PRIVATE)
    echo(text: String!): String @cache(ttlSeconds: 60, scope: PRIVATE)
    crashesForBob: String @cache(ttlSeconds: 60, scope: PRIVATE)
    secret: String @auth(role: ADMIN) @cache(ttlSeconds: 60)
    surelySignedIn: String! @auth @cache(ttlSeconds: 60)
    uncached: String
    greeting: String @cache(ttlSeconds: 60)
    lateGreeting: String @cache(ttlSeconds: 60)
    remembered: String @cache(ttlSeconds: 60)
    rememberedToo: String @cache(ttlSeconds: 60)

    fromHeader: String @cache(ttlSeconds: 60)
    whoRemembered: String @cache(ttlSeconds: 60)
    leavesWord: Item @cache(ttlSeconds: 60)
    findsWord: String @cache(ttlSeconds: 60)
    counted: Int @cache(ttlSeconds: 60) @rateLimit(max: 5, windowSeconds: 600)
    many(count: Int!): [Int!] @cache(ttlSeconds: 60, scope: PRIVATE)
    manyPublic(count: Int!): [Int!] @cache(ttlSeconds: 60)
  }
  "Its resolver makes a new object, which is not frozen."
  type Box {
    size: Int!
    owner: String @cache(ttlSeconds: 60, scope: PRIVATE)
  }
  type Note {
    text: String!
    item: Item @cache(ttlSeconds: 60)
  }
`;

const nameOf = (caller) => `~${caller()?.id ?? ''}~`;
const item = (_parent, { id }, { loaders }) => loaders.item.load(id);
const next = ({ id }, _args, { loaders }) => loaders.item.load(id + 1);
const remembered = (_item, _args, context) => (context.me ??= nameOf(context.caller));
const zeros = (_item, { count }) => Array(count).fill(0);

/** `runs` counts the calls of two resolvers, one public and one a hole. */
export function shelf(runs = { units: 0, note: 0 }) {
  const units = async ({ id }, _args, { loaders }) => (await loaders.stock.load(id)).units;
  const ownNote = ({ id }, _args, { loaders, caller }) => {
    runs.note++;
    return caller() && loaders.note.load({ id, userId: caller().id });
  };
  class Shelves extends Migration {
    up() {
      for (const statement of STATEMENTS) this.addSql(statement);
    }
  }
  return defineFeature({
    name: 'shelf',
    migrations: [{ name: 'shelf', class: Shelves }],
    loaders: {
      item: byId('item', sql`select id, label from item`),
      stock: byId('stock', sql`select id, units from stock`),
      note,
    },
    typeDefs,
    resolvers: {
      Query: {
        item,
        items: (_root, _args, { loaders }) => loaders.item.loadMany(IDS),
        me: (_root, _args, { caller }) => nameOf(caller),
      },
      Subscription: { item: live(item) },
      Thing: { __resolveType: (thing) => ('size' in thing ? 'Box' : 'Item') },
      Item: {
        units: (...args) => (runs.units++, units(...args)),
        async failsWhenEmpty(...args) {
          if ((await units(...args)) === 0) throw new GraphQLError('Empty.');
          return 1;
        },
        next,
        surelyNext: next,
        grid: ({ id }, _args, { loaders }) => [loaders.item.loadMany([9, id]), [], [loaders.item.load(1)]],
        things: ({ id }, _args, { loaders }) => [loaders.item.load(id), { size: 0 }].slice(0, 1 + (id % 2)),
        box: ({ id }) => ({ size: id }),

        note: ownNote,
        surelyNote: ownNote,
        echo: (_item, { text }, { caller }, { path }) => `${text} ${nameOf(caller)} ${JSON.stringify(path)}`,
        crashesForBob(_item, _args, { caller }) {
          if (caller()?.id === 'bob') throw new Error('A secret of the server.');
          return nameOf(caller);
        },
        secret: ({ label }) => `${label}~root~`,
        surelySignedIn: ({ label }) => label,
        uncached: async ({ id }, _args, { loaders }) => (await loaders.item.load(id)).label,
        greeting: ({ label }, _args, { caller }) => (label.endsWith('!') ? nameOf(caller) : 'Hello'),
        lateGreeting: async (parent, args, context) =>
          (await units(parent, args, context)) % 2 ? nameOf(context.caller) : 'Hello',
        remembered,
        rememberedToo: remembered,

        fromHeader: (_item, _args, { request }) => request.headers.get('x-name'),
        whoRemembered: (_item, _args, { me }) => me,
        leavesWord: (parent, _args, context) => ((context.word = 'left'), parent),
        findsWord: (_item, _args, { word, caller }) => `${word} ${nameOf(caller)}`,
        counted: () => 1,
        many: zeros,
        manyPublic: zeros,
      },
      Box: { owner: (box, _args, { caller }) => (box.owner ??= nameOf(caller)) },
      Note: { item: ({ item_id: id }, _args, { loaders }) => loaders.item.load(id) },
    },
  });
}

/** The options of a server whose tenant is a header. */
export const WITH_TENANTS = {
  partition: ({ request }) => request.headers.get('x-tenant'),
  prepare: (em, tenant) => em.execute(`select set_config('app.tenant', ?, true)`, [tenant ?? '']),
};

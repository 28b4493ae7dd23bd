/** A host with a schema of each test's own, over one shop's tables, and what it was warned of. */
import { EntitySchema, MikroORM } from '@mikro-orm/postgresql';
import { createSchema, createYoga } from 'graphql-yoga';
import { useBreakwater } from '../../../src/adapters/index.js';
import {
  defineLoader,
  directiveTypeDefs,
  indexBy,
  sql,
  trackTableSql,
  upgradeSql,
} from '../../../src/core/index.js';
import { createDatabase, onCleanup, sharedRedis } from '../../support/index.js';

export const bikeEntity = (filters = {}) =>
  new EntitySchema({
    name: 'Bike',
    tableName: 'bike',
    filters,
    properties: {
      id: { type: 'integer', primary: true },
      tenant: { type: 'text' },
      name: { type: 'text' },
    },
  });

export async function shopDatabase(...more: string[]) {
  const database = await createDatabase({ empty: true });
  await database.query(
    [
      ...upgradeSql(),
      `create table bike (id serial primary key, tenant text not null, name text not null, maker_id int)`,
      `insert into bike (tenant, name, maker_id) values ('a', 'Red', 1), ('b', 'Blue', 1)`,
      ...trackTableSql({ table: 'bike', list: [] }),
      ...more,
    ].join(';'),
  );
  return database;
}

/** A loader of `select id, name …`, which counts its loads. */
export function namesBy(select, reads: object = { table: 'bike', by: 'id', key: 'integer' }, more = {}) {
  const loader = defineLoader({
    name: 'bike',
    reads,
    async load(ids, _em, query) {
      loader.loads++;
      const rows = await query(sql`select * from (${select}) as found where id = any(${ids})`);
      return indexBy(rows, ({ id }) => id);
    },
    ...more,
  });
  return Object.assign(loader, { loads: 0 });
}

export const BIKE = {
  typeDefs:
    'type Bike { name: String } type Query { bike(id: ID!): Bike @cache(ttlSeconds: 600, bloom: true) }',
  resolvers: { Query: { bike: (_parent, { id }, { loaders }) => loaders.bike.load(id) } },
};

let prefixes = 0;

export async function startHost(
  database,
  {
    typeDefs = '',
    resolvers = {},
    entity = bikeEntity(),
    context,
    plugins = (own) => [own],
    ...options
  } = {},
) {
  const orm = await MikroORM.init({
    clientUrl: database.url,
    entities: [entity],
    discovery: { disableDynamicFileAccess: true },
    pool: { min: 0, max: 4 },
  });
  onCleanup(() => orm.close(true));
  const logged = [];
  const log = (_details, message) => void logged.push(message);
  const breakwater = useBreakwater({
    orm,
    redis: sharedRedis().url,
    redisPrefix: `${database.name}:${prefixes++}:`,
    loaders: { bike: namesBy(sql`select id, name from bike`) },
    user: ({ request }) => request.headers.get('x-user') ?? '1',
    logger: { info() {}, warn: log, error: log },
    auditRate: 0,
    ...options,
  });
  onCleanup(() => breakwater.stop());
  const schema = createSchema({
    typeDefs: [directiveTypeDefs, BIKE.typeDefs, typeDefs || []].flat(),
    resolvers: [BIKE.resolvers, resolvers],
  });
  const yoga = createYoga({
    schema,
    context: context && ((initial) => context(initial, orm)),
    plugins: plugins(breakwater),
    logging: false,
    maskedErrors: false,
  });
  await breakwater.start();

  const post = (query, headers = {}) =>
    yoga.fetch('http://localhost/graphql', {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify({ query }),
    });
  /** The first field's value, or the first error's message. */
  async function ask(query, headers?) {
    const { data, errors } = await (await post(query, headers)).json();
    return errors ? errors[0].message : Object.values(data)[0];
  }
  return {
    orm,
    breakwater,
    post,
    ask,
    name: async (id, headers?) =>
      ((found) => found?.name ?? found)(await ask(`{ bike(id: "${id}") { name } }`, headers)),
    /** Once this instance knows of every commit so far. */
    catchUp: () => post('{ __typename }', { 'cache-control': 'no-cache' }),
    said: (pattern) => logged.filter((message) => pattern.test(message)),
  };
}

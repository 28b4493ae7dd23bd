import { createServer } from 'node:http';
import * as bw from 'breakwater';
import { createSchema, createYoga } from 'graphql-yoga';

const pool = bw.createPool({ connectionString: process.env.DATABASE_URL });
// This installs the change log, and a trigger on the table. It belongs in a migration.
for (const sql of [...bw.upgradeSql(), ...bw.trackTableSql({ table: 'film' })]) await pool.query(sql);

const film = bw.defineLoader({
  name: 'film',
  reads: { table: 'film', by: 'id', key: 'integer' },
  async load(ids) {
    const { rows } = await pool.query('select * from film where id = any($1::int8[])', [ids]);
    return bw.indexBy(rows, (row) => Number(row.id));
  },
});
const schema = createSchema({
  typeDefs: `${bw.directiveTypeDefs}
    type Film { id: Int!, title: String! }
    type Query { film(id: Int!): Film @cache(ttlSeconds: 3600) }`,
  resolvers: { Query: { film: (_, { id }, { loaders }) => loaders.film.load(id) } },
});
const breakwater = bw.useBreakwater({ pool, loaders: { film }, user: () => null });
await breakwater.start();
createServer(createYoga({ schema, plugins: [breakwater] })).listen(process.env.PORT ?? 4001, '127.0.0.1');

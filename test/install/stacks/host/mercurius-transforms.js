// Mercurius with its own options `schema` and `resolvers`. The argument is its option `jit`.
import { createPool, defineLoader, directiveTypeDefs, indexBy, useBreakwater } from 'breakwater';
import Fastify from 'fastify';
import mercurius from 'mercurius';

const pool = createPool({ connectionString: process.env.DATABASE_URL });
let loads = 0;
const film = defineLoader({
  name: 'film',
  reads: { table: 'film', by: 'id', key: 'integer' },
  async load(ids) {
    loads++;
    const { rows } = await pool.query('select * from film where id = any($1)', [ids]);
    return indexBy(rows, ({ id }) => id);
  },
});
const user = async ({ reply }) => reply.request.headers['x-user'];
const breakwater = useBreakwater({ pool, loaders: { film }, user, auditRate: 0 });

const schema = `${directiveTypeDefs}
  type Film { title: String me: ID }
  type Query { film(id: Int!): Film @cache(ttlSeconds: 60) loads: Int }`;
const resolvers = {
  Query: { film: (_parent, { id }, { loaders }) => loaders.film.load(id), loads: () => loads },
  Film: { me: (_film, _args, { caller }) => caller().id },
};
const jit = Number(process.argv[2]);

const app = Fastify();
await app.register(mercurius, { schema, resolvers, schemaTransforms: breakwater.wrapSchema, jit });
await breakwater.start();
console.log(`Listening at ${await app.listen({ host: '127.0.0.1', port: 0 })}/graphql`);

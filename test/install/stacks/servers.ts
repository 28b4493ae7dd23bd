/** What is particular to one GraphQL server, against that server's own packages. */
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as assert from 'uvu/assert';
import { createDatabase, httpClient, type Json, onCleanup, spawnNode, suite } from '../../support/index.js';

type Installed = () => Promise<string>;

const FILM = `type Query { film(id: Int!): Film @cache(ttlSeconds: 60) }`;
const film = (_parent, { id }, { loaders }) => loaders.film.load(id);

/** A suite whose tests run a host in this process, on the packages in the installed folder. */
function hostSuite(title: string, installed: Installed) {
  const test = suite(title);
  let load: (name: string) => Promise<Json>;

  test.before(async () => {
    const file = join(await installed(), 'load.js');
    writeFileSync(file, 'export default (name) => import(name);');
    load = (await import(pathToFileURL(file).href)).default;
  });

  async function filmDatabase() {
    const library = await load('breakwater');
    const database = await createDatabase({ empty: true });
    await database.query(
      [
        ...library.upgradeSql(),
        `create table film (id int primary key, title text)`,
        `insert into film values (1, 'Metropolis')`,
        ...library.trackTableSql({ table: 'film' }),
      ].join(';'),
    );
    return database;
  }

  async function start(options = {}) {
    const library = await load('breakwater');
    const database = await filmDatabase();
    const pool = library.createPool({ connectionString: database.url });
    onCleanup(() => pool.end());
    const batches: number[][] = [];
    const loader = library.defineLoader({
      name: 'film',
      reads: { table: 'film', by: 'id', key: 'integer' },
      async load(ids) {
        batches.push(ids);
        const { rows } = await pool.query('select * from film where id = any($1)', [ids]);
        return library.indexBy(rows, ({ id }) => id);
      },
    });
    const breakwater = library.useBreakwater({
      pool,
      loaders: { film: loader },
      user: ({ req }) => req.headers['x-user'],
      auditRate: 0,
      ...options,
    });
    onCleanup(() => breakwater.stop());
    await breakwater.start();
    const rename = (to: string) => database.query('update film set title = $1', [to]);
    return { ...library, breakwater, batches, rename };
  }

  async function schemaOf(typeDefs: string, resolvers: object) {
    const { makeExecutableSchema } = await load('@graphql-tools/schema');
    const { directiveTypeDefs } = await load('breakwater');
    return makeExecutableSchema({ typeDefs: [directiveTypeDefs, typeDefs], resolvers });
  }

  const filmSchema = () => schemaOf(`type Film { title: String } ${FILM}`, { Query: { film } });

  return { test, filmDatabase, start, schemaOf, filmSchema, load: (name: string) => load(name) };
}

const refusalOf = (work: PromiseLike<unknown>) =>
  work.then(assert.unreachable as never, ({ message }) => message);

export function testApollo(installed: Installed): void {
  const { test, start, schemaOf, filmSchema, load } = hostSuite('Apollo Server', installed);
  const logger = { debug() {}, info() {}, warn() {}, error() {} };

  async function serve(options: object) {
    const { ApolloServer } = await load('@apollo/server');
    const { startStandaloneServer } = await load('@apollo/server/standalone');
    const apollo = new ApolloServer({ logger, stopOnTerminationSignals: false, ...options });
    const listen = { host: '127.0.0.1', port: 0 };
    const { url } = await startStandaloneServer(apollo, { listen, context: ({ req }) => ({ req }) });
    onCleanup(() => apollo.stop());
    const { gql } = httpClient(new URL('/graphql', url).href);
    return (query: string, headers = {}) => gql(query, {}, { headers });
  }

  test("the start fails with the Yoga plugin, or with Apollo's where it could not be safe", async () => {
    const plain = (await start()).breakwater;
    const keeping = (await start({ finishedResponses: true })).breakwater;
    const schema = await filmSchema();
    const refusal = (schema, plugin) => refusalOf(serve({ schema, plugins: [plugin] }));
    assert.match(await refusal(schema, plain), 'wrapSchema');
    assert.match(await refusal(plain.wrapSchema(schema), plain.apolloPlugin), 'finishedResponses');
    assert.match(await refusal(schema, keeping.apolloPlugin), 'the very schema that wrapSchema gave');
  });

  test('a public answer is kept and fresh, and one that read the caller or the context is not kept', async () => {
    let users = 0;
    const { breakwater, rename, unauthenticated } = await start({
      finishedResponses: true,
      user({ req }) {
        users++;
        if (req.headers['x-user'] === 'forged') throw unauthenticated('That token is forged.');
        return req.headers['x-user'];
      },
    });
    const schema = await schemaOf(
      `type Film { title: String asked: ID @cache(ttlSeconds: 60) peeked: ID @cache(ttlSeconds: 60) } ${FILM}`,
      {
        Query: { film },
        Film: {
          asked: (_film, _args, { caller }) => caller().id,
          peeked: (_film, _args, { req }) => req.headers['x-user'],
        },
      },
    );
    const ask = await serve({ schema: breakwater.wrapSchema(schema), plugins: [breakwater.apolloPlugin] });
    const TITLE = '{ film(id: 1) { title } }';
    for (const _time of [1, 2]) assert.equal(await ask(TITLE), { data: { film: { title: 'Metropolis' } } });
    assert.equal([breakwater.stats().responses.hits, users], [1, 2]);
    assert.is((await ask(TITLE, { 'x-user': 'forged' })).errors[0].extensions.code, 'UNAUTHENTICATED');
    await rename('Restored');
    assert.is((await ask(TITLE, { 'cache-control': 'no-cache' })).data.film.title, 'Restored');
    for (const field of ['asked', 'peeked']) {
      for (const user of ['ann', 'bob'])
        assert.is((await ask(`{ film(id: 1) { ${field} } }`, { 'x-user': user })).data.film[field], user);
    }
  });

  async function subgraphOf(typeDefs: string, resolvers: object) {
    const [{ buildSubgraphSchema }, { parse }, { directiveTypeDefs }] = await Promise.all(
      ['@apollo/subgraph', 'graphql', 'breakwater'].map(load),
    );
    const link = 'extend schema @link(url: "https://specs.apollo.dev/federation/v2.9", import: ["@key"])';
    const auth = 'directive @auth on OBJECT | FIELD_DEFINITION';
    return buildSubgraphSchema([
      { typeDefs: parse([link, auth, directiveTypeDefs, typeDefs].join('\n')), resolvers },
    ]);
  }

  const __resolveReference = ({ id }, { loaders }) => loaders.film.load(id);
  const entities = (types: string[], selection: string) =>
    `{ _entities(representations: [${types.map((type) => `{ __typename: "${type}", id: 1 }`)}]) { ${selection} } }`;

  test('one loaded value can be the entity of two types, and is cached only where its type says so', async () => {
    const { breakwater, batches } = await start();
    const schema = await subgraphOf(
      `type Film @key(fields: "id") @cache(ttlSeconds: 60) { id: Int! }
       type Title @key(fields: "id") @cache(ttlSeconds: 60) { id: Int! }
       type Print @key(fields: "id") { id: Int! }`,
      { Film: { __resolveReference }, Title: { __resolveReference }, Print: { __resolveReference } },
    );
    const ask = await serve({ schema: breakwater.wrapSchema(schema) });
    for (const types of [['Film', 'Title'], ['Title'], ['Print'], ['Print']]) {
      const _entities = types.map((__typename) => ({ __typename }));
      assert.equal(await ask(entities(types, '__typename')), { data: { _entities } });
    }
    assert.is(batches.length, 3);
  });

  test('@auth holds through _entities, on a type and on a field', async () => {
    const { breakwater, batches } = await start({ authorize: (caller) => caller !== null });
    const schema = await subgraphOf(
      `type Secret @key(fields: "id") @cache(ttlSeconds: 60) @auth { id: Int! }
       type Film @key(fields: "id") { id: Int! title: String @auth }`,
      { Secret: { __resolveReference }, Film: { __resolveReference } },
    );
    const ask = await serve({ schema: breakwater.wrapSchema(schema) });
    assert.is((await ask(entities(['Secret'], '__typename'))).errors[0].extensions.code, 'FORBIDDEN');
    assert.equal(batches, []);
    const query = entities(['Secret', 'Film'], '__typename ... on Film { title }');
    assert.equal((await ask(query, { 'x-user': 'ann' })).data._entities, [
      { __typename: 'Secret' },
      { __typename: 'Film', title: 'Metropolis' },
    ]);
    assert.equal((await ask(query)).data._entities, [null, { __typename: 'Film', title: null }]);
  });

  test('@cache is refused on a type without a @key, or without a reference resolver', async () => {
    const { breakwater } = await start();
    const cached = (key: string) => `type Film ${key} @cache(ttlSeconds: 60) { id: Int! } ${FILM}`;
    for (const schema of [
      await subgraphOf(cached(''), { Query: { film }, Film: { __resolveReference } }),
      await subgraphOf(cached('@key(fields: "id")'), { Query: { film } }),
    ])
      assert.throws(
        () => breakwater.wrapSchema(schema),
        /Film: @cache on a type covers its __resolveReference/,
      );
  });

  test.run();
}

export function testYogaOverSockets(installed: Installed): void {
  const { test, start, schemaOf, load } = hostSuite('Yoga with graphql-ws', installed);

  test('the plugin works without a request', async () => {
    const { breakwater, live, rename } = await start({
      finishedResponses: true,
      partition: () => 'one',
      user: ({ request, connectionParams }) => request?.headers.get('x-user') ?? connectionParams?.user,
    });
    const schema = await schemaOf(
      `type Film { title: String me: ID } ${FILM} ${FILM.replace('Query', 'Subscription')}`,
      {
        Query: { film },
        Subscription: { film: live(film) },
        Film: { me: (_film, _args, { caller }) => caller().id },
      },
    );
    const [{ createYoga }, { useServer }, { createClient }, { WebSocket, WebSocketServer }] =
      await Promise.all(['graphql-yoga', 'graphql-ws/use/ws', 'graphql-ws', 'ws'].map(load));
    const yoga = createYoga({ schema, plugins: [breakwater] });
    const sockets = new WebSocketServer({ host: '127.0.0.1', port: 0 });
    const server = useServer(
      {
        execute: (args) => args.rootValue.execute(args),
        subscribe: (args) => args.rootValue.subscribe(args),
        async onSubscribe(connection, _id, params) {
          const steps = yoga.getEnveloped({ ...connection, params });
          const document = steps.parse(params.query);
          return {
            schema: steps.schema,
            document,
            contextValue: await steps.contextFactory(),
            rootValue: steps,
          };
        },
      },
      sockets,
    );
    onCleanup(() => server.dispose());
    await once(sockets, 'listening');
    const url = `ws://127.0.0.1:${sockets.address().port}`;
    const client = createClient({ url, webSocketImpl: WebSocket, connectionParams: { user: 'ann' } });
    onCleanup(() => client.dispose());

    const next = async (results) => (await results.next()).value.data.film;
    const events = client.iterate({ query: 'subscription { film(id: 1) { title me } }' });
    assert.equal(await next(events), { title: 'Metropolis', me: 'ann' });
    await rename('Restored');
    assert.equal(await next(events), { title: 'Restored', me: 'ann' });
    assert.equal(await next(client.iterate({ query: '{ film(id: 1) { me } }' })), { me: 'ann' });
    await events.return();
  });

  test.run();
}

export function testMercurius(installed: Installed): void {
  const { test, filmDatabase, start, load } = hostSuite('Mercurius', installed);

  test('the Yoga plugin cannot be registered', async () => {
    const { breakwater } = await start();
    const app = (await load('fastify')).default();
    assert.match(await refusalOf(app.register(breakwater).ready()), 'wrapSchema');
  });

  // In a process of its own: under tsx, Mercurius's `require` of graphql 17 makes a second copy.
  for (const jit of ['0', '1']) {
    test(`through schemaTransforms, with jit: ${jit}, each request has its own caller`, async () => {
      const options = { cwd: await installed(), env: { DATABASE_URL: (await filmDatabase()).url } };
      const child = spawnNode(['host/mercurius-transforms.js', jit], options);
      const { gql } = httpClient((await child.line(/^Listening at/)).split(' ').at(-1)!);
      const ask = (user) => gql('{ film(id: 1) { title me } }', {}, { headers: { 'x-user': user } });
      const users = ['ann', 'bob', 'cy'];
      const answers = users.map((me) => ({ data: { film: { title: 'Metropolis', me } } }));
      for (const _round of [1, 2]) assert.equal(await Promise.all(users.map(ask)), answers);
      assert.equal(await gql('{ loads }'), { data: { loads: 1 } });
    });
  }

  test.run();
}

/** `startServer` as a host calls it, in this process. */
import { once } from 'node:events';
import { createServer } from 'node:net';
import { Migration } from '@mikro-orm/migrations';
import { EntitySchema } from '@mikro-orm/postgresql';
import * as assert from 'uvu/assert';
import { defineLoader, indexBy, SetupError, sql, trackTableSql } from '../../src/core/public.js';
import { sales } from '../../src/sales/index.js';
import {
  audit,
  combineFeatures,
  defineFeature,
  migrate,
  readSettings,
  startServer,
} from '../../src/server/public.js';
import { createTestKit } from '../../src/testing/index.js';
import {
  createDatabase,
  eventually,
  gate,
  httpClient,
  JWT_SECRET,
  onCleanup,
  sharedRedis,
  suite,
  tokenFor,
} from '../support/index.js';
import { codeOf } from './support.js';

const test = suite('features');
const ID = '00000000-0000-4000-8000-000000000001';

const migrationOf = (name, ...statements) => ({
  name,
  class: class extends Migration {
    up() {
      for (const statement of statements) this.addSql(statement);
    }
  },
});

const shelves = defineFeature({
  name: 'shelves',
  typeDefs: `
    interface Node { id: ID! }
    type Shelf implements Node { id: ID! books: Int! }
    type Query {
      node(id: ID!): Node @cache(ttlSeconds: 1800, staleSeconds: 300, bloom: true)
      shelf(id: ID!): Shelf @cache(ttlSeconds: 60)
    }`,
  resolvers: { Query: { shelf: (_, { id }, { loaders }) => loaders.shelf.load(id) } },
  loaders: {
    shelf: defineLoader({
      name: 'shelf',
      reads: { table: 'shelf', by: 'id', key: 'uuid' },
      load: async (ids, _em, query) =>
        indexBy(await query<{ id: string }>(sql`select * from shelf where id = any(${ids})`), ({ id }) => id),
    }),
  },
  nodes: { Shelf: (id, { loaders }) => loaders.shelf.load(id) },
  migrations: [
    migrationOf(
      'shelves-1',
      'create table shelf (id uuid primary key, books int not null)',
      `insert into shelf values ('${ID}', 2)`,
      ...trackTableSql({ table: 'shelf' }),
    ),
  ],
});
const SHELF = `{ shelf(id: "${ID}") { books } }`;

const settingsFor = (db, env = {}) =>
  readSettings({ DATABASE_URL: db?.url, JWT_SECRET, PORT: '0', WARM_UP_SECONDS: '0', ...env });

async function start(db, options, env = {}) {
  const logs = [];
  const log = (details, message) => void logs.push({ message, ...details });
  const logger = { info: log, warn: log, error: log };
  const server = await startServer({ settings: settingsFor(db, env), logger, ...options });
  onCleanup(server.stop);
  return { ...server, ...httpClient(server.url), logs };
}

/** Without `db`, it must be refused before the database is needed. */
async function assertRefused(options, message, db?, env?) {
  const error = await start(db, options, env).then(
    () => assert.unreachable(`It started, in spite of: ${message}`),
    (error) => error,
  );
  assert.match(error.message, message);
  assert.instance(error, SetupError);
}

const tablesOf = async (db) =>
  (await db.query(`select tablename from pg_tables where schemaname = 'public' order by 1`)).map(
    ({ tablename }) => tablename,
  );

let db;

test.before(async () => {
  db = await createDatabase({ empty: true });
  await migrate([shelves], settingsFor(db));
});

test('a database has only the tables of its features, and may gain one later', async () => {
  const db = await createDatabase({ empty: true });
  const hello = {
    name: 'hello',
    typeDefs: 'type Query { hello: Int }',
    resolvers: { Query: { hello: () => 1 } },
  };
  const first = await start(db, { features: [hello] });
  assert.equal(await tablesOf(db), [
    'change_log',
    'change_log_catalog',
    'change_log_epoch',
    'idempotency_record',
    'job_lease',
    'mikro_orm_migrations',
  ]);
  assert.is(codeOf(await first.gql('{ viewer { userId } }')), 'GRAPHQL_VALIDATION_FAILED');
  assert.is((await first.request('/console')).status, 404);

  // The sales come before a migration that has already run.
  await migrate([hello, shelves], settingsFor(db));
  const second = await start(db, { features: [...sales, hello, shelves] });
  assert.equal(await second.gql(`{ hello products { nodes { id } } shelf(id: "${ID}") { books } }`), {
    data: { hello: 1, products: { nodes: [] }, shelf: { books: 2 } },
  });
  assert.equal(await first.gql('{ hello }'), { data: { hello: 1 } });
});

test('only the tables that a feature declares private are closed to the web roles', async () => {
  const db = await createDatabase({ empty: true });
  await db.query(`do $$ begin create role anon; exception when duplicate_object or unique_violation then end $$;
    alter default privileges in schema public grant select on tables to anon`);
  const owning = (name, privateTables?) => ({
    name,
    privateTables,
    entities: [new EntitySchema({ name, properties: { id: { type: 'uuid', primary: true } } })],
    migrations: [migrationOf(name, `create table ${name} (id uuid primary key)`)],
  });
  await migrate([owning('ledger', true), owning('menu')], settingsFor(db));
  const mayRead = (table) => `has_table_privilege('anon', '${table}', 'select') as ${table}`;
  assert.equal(await db.query(`select ${mayRead('ledger')}, ${mayRead('menu')}`), [
    { ledger: false, menu: true },
  ]);
});

test('a name that two features have taken stops the start', async () => {
  const parts = {
    'loader shelf': { loaders: shelves.loaders },
    'resolver Query.shelf': { resolvers: shelves.resolvers },
    'node type Shelf': { nodes: shelves.nodes },
    'migration shelves-1': { migrations: shelves.migrations },
    'command lend': { commands: { lend: async () => ({}) } },
    'job dust': { jobs: { dust: { everyMs: 1000, run: async () => {} } } },
    'route GET /shelves': { routes: () => ({ '/shelves': () => {} }) },
    'GraphiQL tab Shelf': { graphiqlTabs: { Shelf: { query: SHELF } } },
  };
  for (const [what, part] of Object.entries(parts)) {
    const features = [
      { ...shelves, ...part },
      { name: 'other', ...part },
    ];
    await assertRefused({ features }, `The features shelves and other both have the ${what}.`, db);
  }
  await assertRefused({ features: [shelves, { name: 'shelves' }] }, 'both have the name shelves.');
  const entities = () => [
    new EntitySchema({ name: 'Shelf', properties: { id: { type: 'uuid', primary: true } } }),
  ];
  await assertRefused(
    {
      features: [
        { ...shelves, entities: entities() },
        { name: 'other', entities: entities() },
      ],
    },
    /Duplicate .* names.*shelf/i,
    db,
  );
  // Its name, not its key, is what its entries are kept under.
  const loaders = { rack: { ...shelves.loaders.shelf } };
  await assertRefused({ features: [shelves, { name: 'other', loaders }] }, /loaders.*shelf/i, db);
  for (const name of ['post /x', '/x/', 'POST /graphql']) {
    await assertRefused(
      { features: [{ ...shelves, routes: () => ({ [name]: () => {} }) }] },
      'would never be reached',
      db,
    );
  }
  const routes = () => ({ 'GET /metrics': () => {} });
  await assertRefused(
    { features: [{ ...shelves, routes }] },
    'server and shelves both have the route GET /metrics',
    db,
  );
});

test('a feature that makes no sense stops the start', async () => {
  const run = async () => {};
  for (const [feature, message] of [
    [{ name: 'other', resolver: {} }, 'Feature other: "resolver" is none of name, typeDefs, resolvers'],
    [{ name: 'other', finishedResponses: 'false' }, 'finishedResponses must be true or false, got string'],
    [{ typeDefs: 'type Book { id: ID }' }, 'A feature needs a name.'],
    [{ name: 'other', jobs: { dust: { intervalMs: 1000, run } } }, 'job dust needs an everyMs'],
    [{ name: 'other', jobs: { dust: { everyMs: 30 * 86_400_000, run } } }, 'job dust needs an everyMs'],
    [{ name: 'other', typeDefs: 'type Book implements Node { title: String }' }, 'Node.id expected but Book'],
  ])
    await assertRefused({ features: [shelves, feature] }, message);
  await assertRefused({ features: [{ name: 'empty' }] }, 'Query root type must be provided');
  await assertRefused(
    { features: [{ ...shelves, nodes: { Shelve: run } }] },
    'type Shelve, which the schema lacks',
  );
  await assertRefused({ features: [shelves], plugin: [] }, 'no option "plugin"');
  await assertRefused(
    { features: [...sales, { name: 'other', typeDefs: 'type Sku { orders: OrderConnection }' }] },
    'Sku.orders differently',
  );
  await assertRefused({ features: [] }, 'at least one feature');
});

test('a definition of @auth that would not be enforced is refused', async () => {
  const refused = (features, typeDefs) =>
    assertRefused({ features: [...features, { name: 'other', typeDefs }] }, 'enforces its own @auth(role:)');
  for (const definition of [
    '(requires: Role) on FIELD_DEFINITION',
    '(role: [Role!]) on FIELD_DEFINITION',
    '(role: Int) on FIELD_DEFINITION',
    '(role: Role) repeatable on FIELD_DEFINITION',
    '(role: Role) on FIELD_DEFINITION | ARGUMENT_DEFINITION',
  ])
    await refused([shelves], `directive @auth${definition}`);
  // The sales' default would win, and let any user in.
  await refused(sales, 'directive @auth(role: Role! = ADMIN) on FIELD_DEFINITION');
});

test('a role that a host adds is enforced, with the sales and without', async () => {
  const drafts = (definition = '') => ({
    name: 'drafts',
    typeDefs: `${definition} extend enum Role { EDITOR } extend type Query { drafts: Int @auth(role: EDITOR) }`,
    resolvers: { Query: { drafts: () => 3 } },
  });
  for (const features of [
    [shelves, drafts()],
    [...sales, drafts()],
    [...sales, drafts('directive @auth(role: Role! = USER) on FIELD_DEFINITION')],
  ]) {
    const kit = createTestKit(combineFeatures(features));
    assert.is(codeOf(await kit.execute('{ drafts }')), 'UNAUTHENTICATED');
    kit.signIn('ada', ['payments']);
    assert.is(codeOf(await kit.execute('{ drafts }')), 'FORBIDDEN');
    kit.signIn('ada', ['editor']);
    assert.equal(await kit.execute('{ drafts }'), { data: { drafts: 3 } });
  }
  const { gql } = await start(db, { features: [shelves, drafts()] });
  const asRole = async (role) => gql('{ drafts }', {}, { token: await tokenFor('ada', [role]) });
  assert.is(codeOf(await asRole('payments')), 'FORBIDDEN');
  for (const role of ['editor', 'admin']) assert.equal(await asRole(role), { data: { drafts: 3 } });
});

test('CDN_MAX_AGE_SECONDS is refused unless answers may be kept', async () => {
  const env = { CDN_MAX_AGE_SECONDS: '5' };
  for (const options of [{ features: [shelves] }, { features: sales, plugins: [{}] }])
    await assertRefused(options, 'needs finishedResponses: true', undefined, env);
  const { request } = await start(db, { features: [shelves], finishedResponses: true }, env);
  const { headers } = await request(`/graphql?query=${encodeURIComponent(SHELF)}`);
  assert.match(headers['cache-control'], /s-maxage=5/);
});

test('an answer is kept if every feature that made it says so, and no plugin may be checking access', async () => {
  const shop = await createDatabase();
  const PRODUCTS = '{ products { nodes { id } } }';
  const NODE = `{ node(id: "${ID}") { id } }`;
  const beside = {
    ...shelves,
    typeDefs:
      'type Shelf implements Node { id: ID! books: Int! } extend type Query { shelf(id: ID!): Shelf @cache(ttlSeconds: 60) }',
  };
  for (const [database, options, kept, unkept] of [
    [db, { features: [shelves] }, [], [SHELF]],
    [db, { features: [shelves], plugins: [{}], finishedResponses: true }, [SHELF], []],
    [
      shop,
      { features: [...sales, beside] },
      [PRODUCTS],
      [SHELF, NODE, `{ products { nodes { id } } ${SHELF.slice(1)}`],
    ],
    [shop, { features: [...sales, { ...beside, finishedResponses: true }] }, [SHELF, NODE], []],
    [
      shop,
      { features: [...sales, { ...beside, finishedResponses: false }], finishedResponses: true },
      [PRODUCTS],
      [SHELF],
    ],
    [shop, { features: sales, plugins: [{}] }, [], [PRODUCTS]],
    [shop, { features: sales, finishedResponses: false }, [], [PRODUCTS]],
  ]) {
    const { request, stop } = await start(database, options);
    // Only an answer that is made for a request has that request's id.
    const isKept = async (query) => {
      const { text, headers } = await request('/graphql', { body: JSON.stringify({ query }) });
      assert.not(JSON.parse(text).errors);
      return !headers['x-request-id'];
    };
    for (const query of kept) await eventually(() => isKept(query));
    for (const query of unkept)
      for (let count = 0; count < 10; count++) assert.is(await isKept(query), false, query);
    await stop();
  }
});

test("without plugins, resolvers and partition get Yoga's context, and one's header reaches no other", async () => {
  const shop = await createDatabase();
  const echo = {
    name: 'echo',
    typeDefs: 'extend type Query { echo: String @cache(ttlSeconds: 60) }',
    resolvers: {
      Query: {
        echo: (_, __, { request, params, waitUntil }) =>
          [
            request instanceof Request,
            request.method,
            new URL(request.url).pathname,
            request.headers.get('x-name'),
            params.query,
            typeof waitUntil,
          ].join(),
      },
    },
  };
  const partition = ({ request }) => request.headers.get('x-shop') ?? 'main';
  for (const options of [{}, { partition }]) {
    const { gql } = await start(shop, { features: [...sales, echo], ...options });
    for (const name of ['ada', 'ada', 'ada', 'bob']) {
      const { data } = await gql('{ echo }', {}, { headers: { 'x-name': name } });
      assert.is(data.echo, `true,POST,/graphql,${name},{ echo },function`);
    }
  }
});

test("only a feature that has not declined it has its mutations run in the ORM's transaction context", async () => {
  const probe = (name, declared?) => ({
    name,
    ...declared,
    typeDefs: `type Mutation { ${name}(idempotencyKey: String!): Boolean @idempotent }`,
    resolvers: { Mutation: { [name]: (_, __, { em }) => em.config.get('context')(em.name) === em } },
  });
  const features = [
    shelves,
    probe('silent'),
    probe('declines', { transactionContext: false }),
    probe('asks', { transactionContext: true }),
  ];
  for (const transactionContext of [undefined, false]) {
    const { gql } = await start(db, { features, transactionContext });
    const fields = ['silent', 'declines', 'asks'].map((name) => `${name}(idempotencyKey: "${name}")`);
    const { data } = await gql(
      `mutation { ${fields} }`,
      {},
      { token: await tokenFor(`user ${transactionContext}`) },
    );
    assert.equal(data, { silent: transactionContext !== false, declines: false, asks: true });
  }
});

test("a plugin's hooks see every operation, and may refuse it", async () => {
  const seen = [];
  const hooks = [
    'onParams',
    'onEnveloped',
    'onParse',
    'onValidate',
    'onContextBuilding',
    'onExecute',
    'onExecutionResult',
  ];
  const watcher = Object.fromEntries(hooks.map((hook) => [hook, () => void seen.push(hook)]));
  const guard = {
    onParams: ({ request, setResult }) => request.headers.has('x-key') || setResult({ data: null }),
  };
  const { gql } = await start(db, {
    features: [{ ...shelves, nodes: undefined }],
    plugins: [watcher, guard],
  });
  for (let count = 0; count < 3; count++) {
    assert.equal(await gql(SHELF, {}, { headers: { 'x-key': 'k' } }), { data: { shelf: { books: 2 } } });
    assert.equal(seen.splice(0), hooks);
  }
  assert.equal(await gql(SHELF), { data: null });
});

test('jobs, routes and nodes are served', async () => {
  const counted = gate();
  let runs = 0;
  const extras = defineFeature({
    name: 'extras',
    jobs: {
      count: {
        everyMs: 5,
        async run({ breakwater }) {
          if (++runs === 1) throw new Error('Not this time');
          counted.open(await breakwater.read((_em, query) => query(sql`select books from shelf`)));
        },
      },
    },
    routes: ({ tokens }) => ({
      '/hello': (_request, response) => void response.end('hello'),
      '/broken': () => Promise.reject(new Error('A secret')),
      'POST /whoami': async ({ headers }, response) =>
        void response.end((await tokens.verify(headers.authorization)).caller.id),
    }),
  });
  const { gql, request, logs } = await start(db, { features: [shelves, extras] });
  const reply = async (...args) => {
    const { status, text } = await request(...args);
    return [status, text];
  };

  assert.equal(await counted, [{ books: 2 }]);
  assert.ok(logs.some(({ message }) => message === 'Background job failed: count'));

  assert.equal(await reply('/hello?to=all'), [200, 'hello']);
  assert.equal(await reply('/hello', { method: 'HEAD' }), [200, '']);
  assert.equal(await reply('/whoami', { body: '', token: await tokenFor('ada') }), [200, 'ada']);
  assert.equal(await reply('/whoami'), [405, 'Use POST.\n']);
  assert.equal(await reply('/broken'), [500, 'Unexpected error.\n']);

  const node = async (id) =>
    (await gql(`{ node(id: "${id}") { __typename ... on Shelf { books } } }`)).data.node;
  assert.equal(await node(ID), { __typename: 'Shelf', books: 2 });
  assert.is(await node(ID.replace(/1$/, '2')), null);
});

test('what warmUp asks for is cached, and a query that fails stops nothing', async () => {
  const broken = {
    name: 'broken',
    typeDefs: 'extend type Query { broken: Int }',
    resolvers: { Query: { broken: () => Promise.reject(new Error('Broken')) } },
    warmUp: ['{', '{ unknown }', '{ broken }', SHELF],
  };
  await db.statements.reset();
  const { gql, logs } = await start(db, { features: [{ ...shelves, nodes: undefined }, broken] });
  // On a slow machine the start does not wait for all of the warm-up.
  await eventually(async () => (await db.statements.count(/from shelf/)) === 1);
  assert.equal(await gql(SHELF), { data: { shelf: { books: 2 } } });
  assert.is(await db.statements.count(/from shelf/), 1);
  assert.ok(logs.some(({ err, requestId }) => err?.message === 'Broken' && requestId === 'warm-up'));
});

test('audit gives the counters that differ from their rows', async () => {
  const auditWith = (actual) => {
    const counters = sql`select 'shelf' as "table", id, 'books' as counter, books as counted, ${actual}::int as actual from shelf`;
    return audit([{ ...shelves, audit: counters }], settingsFor(db));
  };
  assert.equal(await auditWith(2), []);
  assert.equal(await auditWith(3), [{ table: 'shelf', id: ID, counter: 'books', counted: 2, actual: 3 }]);
});

test('a failed start and stop() leave nothing running', async () => {
  const db = await createDatabase({ empty: true });
  const taken = createServer().listen(0, '127.0.0.1');
  onCleanup(() => taken.close());
  await once(taken, 'listening');
  const env = { REDIS_URL: sharedRedis().url, REDIS_PREFIX: db.name };

  const sessions = `select from pg_stat_activity where datname = current_database() and application_name = 'breakwater'`;
  await db.query(sessions);
  const sockets = () => process.getActiveResourcesInfo().filter((type) => type.startsWith('TCP')).length;
  const socketsBefore = sockets();
  let instance,
    disposals = 0,
    runs = 0;
  const options = {
    features: [
      {
        ...shelves,
        routes: (given) => ((instance = given), {}),
        jobs: { tick: { everyMs: 1, run: async () => void runs++ } },
      },
    ],
    plugins: [{ onDispose: () => void disposals++ }],
  };
  async function assertNothingRuns(expectedDisposals) {
    const runsAtStop = runs;
    await eventually(async () => (await db.query(sessions)).length === 0 && sockets() <= socketsBefore);
    // A timer that is set now fires after any that the job has left.
    await new Promise((resolve) => setTimeout(resolve, 1));
    assert.equal([runs, disposals, instance.stopped.aborted], [runsAtStop, expectedDisposals, true]);
  }

  await assertRefused(options, 'is in use', db, { ...env, PORT: String(taken.address().port) });
  await assertNothingRuns(1);

  runs = 0;
  const server = await start(db, options, env);
  await eventually(() => runs > 0);
  assert.equal(await server.gql(SHELF), { data: { shelf: { books: 2 } } });
  assert.ok((await db.query(sessions)).length > 0 && sockets() > socketsBefore);
  await Promise.all([server.stop(), server.stop()]);
  await assertNothingRuns(2);
});

test.run();

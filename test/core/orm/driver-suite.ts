/** The library on a host's MikroORM. `npm test` runs this on version 6, and the package tests on 7 too. */
import { createSchema, createYoga } from 'graphql-yoga';
import * as assert from 'uvu/assert';
import { driverOf } from '../../../src/adapters/index.js';
import {
  defineLoader,
  defineLock,
  directiveTypeDefs,
  indexBy,
  upgradeSql,
  sql,
  trackTableSql,
} from '../../../src/core/index.js';
import { destroyConnection, hasEnded } from '../../../src/core/internals/pg-connection.js';
import { createDatabase, eventually, onCleanup, suite } from '../../support/index.js';

const silent = { info() {}, warn() {}, error() {} };

const typeDefs = /* GraphQL */ `
  type Payload {
    outcome: String!
    replayed: Boolean!
  }
  type Query {
    title(id: ID!): String @cache(ttlSeconds: 60)
  }
  type Mutation {
    add(idempotencyKey: String!, id: Int!, refuse: String): Payload @idempotent
    shout(idempotencyKey: String!, id: Int!): Payload @idempotent
  }
`;

const noteLock = defineLock({ table: 'note', by: 'id', key: 'integer' });

const shout = {
  name: 'shout',
  locks: ({ id }) => [noteLock(String(id))],
  read: () => sql`select 1 as one`,
  decide: (_state, claims) => ({
    results: claims.map(() => ({ outcome: 'OK' })),
    write: () => [
      sql`update note set title = title || repeat('!', ${claims.length}) where id = ${claims[0].id}`,
    ],
  }),
};

/** `load` gives the module `@mikro-orm/postgresql`, and the library as it is beside that. */
export function testDriver(version: 6 | 7, load: () => Promise<object>): void {
  const test = suite(`the driver on MikroORM ${version}`);
  let mikro, library, database, Note;

  test.before(async () => {
    ({ mikro, library } = await load());
    const properties = { id: { type: 'integer', primary: true }, title: { type: 'text' } };
    Note = new mikro.EntitySchema({ name: 'Note', properties });
    database = await createDatabase({ empty: true });
    const table = 'create table note (id int primary key, title text not null)';
    await database.query([...upgradeSql(), table, ...trackTableSql({ table: 'note' })].join(';'));
  });
  test.before.each(() => database.query('delete from note'));

  async function open(options = {}) {
    const orm = await mikro.MikroORM.init({
      clientUrl: database.url,
      entities: [Note],
      pool: { min: 0, max: 4 },
      logger() {},
      ...(version === 6 && { driverOptions: { log: silent } }),
      ...options,
    });
    onCleanup(() => orm.close(true));
    return orm;
  }

  async function borrow(driver) {
    const connection = await driver.acquire();
    onCleanup(() => driver.release(connection));
    return connection;
  }

  async function start(orm, { context = undefined, warnings = [], isRefusal = undefined } = {}) {
    const note = defineLoader({
      name: 'note',
      reads: { table: 'note', by: 'id', key: 'integer' },
      load: async (ids, em) => indexBy(await em.find(Note, { id: { $in: ids } }), ({ id }) => id),
    });
    const resolvers = {
      Query: { title: async (_root, { id }, { loaders }) => (await loaders.note.load(id))?.title },
      Mutation: {
        // Through orm.em, as a service would.
        async add(_root, { id, refuse }) {
          orm.em.create(Note, { id, title: 'New' });
          if (refuse === 'FLUSHED') await orm.em.flush();
          return { outcome: refuse ? 'REFUSED' : 'OK' };
        },
        ...(isRefusal && { shout: library.inGroups(shout, ({ id }) => ({ id })) }),
      },
    };
    const breakwater = library.useBreakwater({
      orm,
      loaders: { note },
      user: () => 'ada',
      isRefusal,
      logger: { ...silent, warn: (_details, message) => warnings.push(message) },
    });
    const schema = createSchema({ typeDefs: [directiveTypeDefs, typeDefs], resolvers });
    const yoga = createYoga({ schema, context, plugins: [breakwater], logging: false, maskedErrors: false });
    onCleanup(() => breakwater.stop());
    await breakwater.start();
    return async (query) => {
      const headers = { 'content-type': 'application/json', 'cache-control': 'no-cache' };
      const body = JSON.stringify({ query });
      const response = await yoga.fetch('http://localhost/graphql', { method: 'POST', headers, body });
      const { data, errors, extensions } = await response.json();
      assert.not(errors, errors?.[0].message);
      assert.not(extensions?.cache?.stale);
      return Object.values(data)[0];
    };
  }

  const cutConnections = (user) =>
    database.query(
      `select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database()
        and pid <> pg_backend_pid() and usename = '${user}'`,
    );

  test('loads, writes, refusals, replays and groups work', async () => {
    const ask = await start(await open(), { isRefusal: ({ outcome }) => outcome === 'REFUSED' });
    const add = (key, more = '') =>
      ask(`mutation { add(idempotencyKey: "${key}", id: 1 ${more}) { outcome replayed } }`);
    assert.equal(await add('a', 'refuse: "FLUSHED"'), { outcome: 'REFUSED', replayed: false });
    assert.is(await ask('{ title(id: 1) }'), null);
    assert.equal(await add('b'), { outcome: 'OK', replayed: false });
    assert.equal(await add('b'), { outcome: 'OK', replayed: true });
    await Promise.all(
      ['c', 'd', 'd'].map((key) => ask(`mutation { shout(idempotencyKey: "${key}", id: 1) { outcome } }`)),
    );
    assert.is(await ask('{ title(id: 1) }'), 'New!!');
  });

  test('without isRefusal, a refusal that wrote is an error, flushed or not', async () => {
    const ask = await start(await open());
    for (const refuse of ['PENDING', 'FLUSHED']) {
      const asked = ask(`mutation { add(idempotencyKey: "r", id: 1, refuse: "${refuse}") { outcome } }`);
      assert.match(await asked.then(JSON.stringify, String), /Mutation\.add wrote .*isRefusal/);
    }
    assert.equal(await database.query('select from note'), []);
  });

  test("a filter that is added to one request's entity manager is noticed, and obeyed", async () => {
    await database.query(`insert into note values (1, 'A')`);
    const [orm, warnings] = [await open(), []];
    let title = '';
    const context = () => {
      const em = orm.em.fork();
      if (title) em.addFilter(...(version === 6 ? ['mine', { title }] : [{ name: 'mine', cond: { title } }]));
      return { em };
    };
    const ask = await start(orm, { context, warnings });
    assert.equal([await ask('{ title(id: 1) }'), warnings], ['A', []]);
    title = 'B';
    assert.is(await ask('{ title(id: 1) }'), null);
    assert.match(warnings.join(), 'filter mine');
  });

  test('a property that JSON drops is warned of, once', async () => {
    await database.query(`insert into note values (1, 'A'), (2, 'B')`);
    const [orm, warnings] = [await open(), []];
    const { title } = orm.getMetadata().get(Note).properties;
    title.hidden = true;
    onCleanup(() => void (title.hidden = false));
    const ask = await start(orm, { warnings });
    assert.equal([await ask('{ title(id: 1) }'), await ask('{ title(id: 2) }')], [null, null]);
    assert.is(warnings.length, 1);
    assert.match(warnings[0], /Loader note.*Note\.title is hidden/);
  });

  test('every way to send a statement stays in our transaction, and savepoints nest', async () => {
    const driver = driverOf({ orm: await open() });
    assert.is(driver.poolSize, 4);
    const connection = await borrow(driver);
    await connection.query('begin');
    const em = driver.orm.entityManager(() => connection, true);
    await em.insert(Note, { id: 1, title: 'Native' });
    await em.qb(Note).insert({ id: 2, title: 'Built' }).execute();
    await em.transactional(async (outer) => {
      outer.create(Note, { id: 3, title: 'Kept' });
      await outer.flush();
      const undone = outer.transactional(async (inner) => {
        await inner.execute(`insert into note values (4, 'Undone')`);
        await inner.insert(Note, { id: 1, title: 'Twice' });
      });
      assert.instance(await undone.catch((error) => error), mikro.UniqueConstraintViolationException);
    });
    if (version === 7) await em.getKysely().updateTable('note').set({ title: 'Kysely' }).execute();
    assert.is(await em.nativeUpdate(Note, { id: { $gt: 0 } }, { title: 'All' }), 3);
    assert.equal(await database.query('select from note'), []);
    await connection.query('rollback');
    assert.is(await em.count(Note), 0);
  });

  test('an entity manager has the filter parameters of the one that it is from', async () => {
    const orm = await open({ filters: { only: { cond: ({ id }) => ({ id }), default: true } } });
    await database.query(`insert into note values (1, 'A'), (2, 'B')`);
    const driver = driverOf({ orm });
    const connection = await borrow(driver);
    const from = orm.em.fork();
    from.setFilterParams('only', { id: 2 });
    const notes = await driver.orm.entityManager(() => connection, false, from).findAll(Note);
    assert.equal(
      notes.map(({ title }) => title),
      ['B'],
    );
  });

  test('a connection that was cut, by us or by the server, is not lent again', async () => {
    const driver = driverOf({ orm: await open() });
    const byServer = (connection) => database.query(`select pg_terminate_backend(${connection.processID})`);
    for (const cut of [destroyConnection, byServer]) {
      const connection = await driver.acquire();
      assert.not(hasEnded(connection));
      await cut(connection);
      await eventually(() => hasEnded(connection));
      driver.release(connection);
      const next = await driver.acquire();
      assert.ok(next !== connection);
      await next.query('select');
      driver.release(next);
    }
  });

  test('a password that rotates is read anew, by the poll and by the pool', async () => {
    const user = `${database.name}_rotating`;
    let password = 'first';
    await database.query(`create role ${user} superuser login password '${password}'`);
    onCleanup(() => database.query(`drop role ${user}`));
    const { hostname: host, port } = new URL(database.url);
    const login = { clientUrl: undefined, host, port: Number(port), dbName: database.name, user };
    const orm = await open({ ...login, password: () => password });
    const rotate = async (next) => {
      await database.query(`alter role ${user} password '${(password = next)}'`);
      await cutConnections(user);
    };

    const driver = driverOf({ orm });
    driver.release(await driver.acquire());
    await rotate('second');
    await eventually(async () => {
      const connection = await driver.acquire();
      await connection.query('select').finally(() => driver.release(connection));
    });

    const ask = await start(orm);
    await rotate('third');
    await database.query(`insert into note values (1, 'After')`);
    await eventually(async () => assert.is(await ask('{ title(id: 1) }'), 'After'));
  });

  if (version === 7) {
    test("the host's hooks run on our connections too", async () => {
      const set = (name) => (connection) =>
        connection.executeQuery({ sql: `set hook.${name} = 1`, parameters: [] });
      const driver = driverOf({
        orm: await open({ onCreateConnection: set('made'), onReserveConnection: set('lent') }),
      });
      const own = driver.newConnection();
      onCleanup(() => destroyConnection(own));
      await driver.connect(own);
      for (const connection of [own, await borrow(driver)]) {
        const { rows } = await connection.query(
          `select current_setting('hook.made') || current_setting('hook.lent') as both`,
        );
        assert.equal(rows, [{ both: '11' }]);
      }
    });

    test('a session context, which would not be applied, is refused', async () => {
      const orm = await open();
      const from = orm.em.fork({ session: { role: 'reader' } });
      assert.throws(
        () => driverOf({ orm }).orm.entityManager(assert.unreachable, true, from),
        /session context.*prepare/,
      );
      const sticky = await open({ sessionContext: 'connection' });
      assert.throws(() => driverOf({ orm: sticky }), /sessionContext: 'connection'/);
    });
  }

  test.run();
}

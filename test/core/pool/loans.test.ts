/** What a host's own statements do on a pool from `createPool`, inside Breakwater's work and outside it. */
import { AsyncLocalStorage } from 'node:async_hooks';
import pg from 'pg';
import * as assert from 'uvu/assert';
import { createEngine } from '../../../src/core/engine/create-engine.js';
import { sql } from '../../../src/core/index.js';
import { createPool, poolDriver } from '../../../src/core/pool/create-pool.js';
import { eventually, gate, onCleanup, suite } from '../../support/index.js';
import { shopDatabase } from '../hosts/host.js';

const test = suite('a pool that lends');
let database, pool, breakwater;

async function start(settings = {}, options = {}) {
  const made = createPool({ connectionString: database.url, max: 4, ...settings });
  onCleanup(() => made.end());
  const logger = { info() {}, warn() {}, error() {} };
  const { handle } = createEngine({ user: () => null, logger, ...options }, poolDriver(made));
  onCleanup(() => handle.stop());
  await handle.start();
  return { pool: made, breakwater: handle };
}

const failure = (promise) =>
  promise.then(
    () => 'It did not fail.',
    (error) => error.message,
  );
const add = (client, text) => client.query('insert into note values ($1)', [text]);
const notes = async () => (await pool.query('select text from note order by 1')).rows.map(({ text }) => text);
const one = async (client, expression) => (await client.query(`select ${expression} as it`)).rows[0].it;

async function transaction(work, begin = 'BEGIN', from = pool) {
  const client = await from.connect();
  try {
    await client.query(begin);
    const result = await work(client);
    await client.query('COMMIT');
    return result;
  } catch (error) {
    await client.query('ROLLBACK');
    throw error;
  } finally {
    client.release();
  }
}

test.before(async () => {
  database = await shopDatabase('create table note (text text primary key)');
  ({ pool, breakwater } = await start());
});
test.before.each(() => pool.query('delete from note'));

test('a write undoes all that the host sent, also what its own transactions committed', async () => {
  const writing = breakwater.write(async (em) => {
    assert.is(em, undefined);
    await add(pool, 'loose');
    await transaction((client) => add(client, 'own'));
    await pool.query('begin');
    await add(pool, 'on the pool');
    await pool.query('/* a /* nested */ comment */ End Work;');
    const results = await pool.query(`begin; insert into note values ($x$; commit; $x$); -- it's\ncommit`);
    assert.equal(
      results.map(({ command }) => command),
      ['BEGIN', 'INSERT', 'COMMIT'],
    );
    await pool.query('commit');
    assert.is((await notes()).length, 4);
    throw new Error('Changed my mind.');
  });
  assert.is(await failure(writing), 'Changed my mind.');
  assert.equal(await notes(), []);
});

test("one transaction's rollback undoes neither another's rows nor a loose statement's", async () => {
  await breakwater.write(async (_em, query) => {
    const begun = gate();
    const failing = transaction(async (client) => {
      begun.open();
      await add(client, 'undone');
      await add(client, 'undone');
    });
    await begun;
    await Promise.all([
      failure(failing),
      transaction((client) => add(client, 'other')),
      add(pool, 'loose'),
      query(sql`insert into note values ('tagged')`),
    ]);
  });
  assert.equal(await notes(), ['loose', 'other', 'tagged']);
});

test('the commit of a failed transaction is a rollback, as is a release without one', async () => {
  await breakwater.write(async () => {
    const client = await pool.connect();
    await client.query('start transaction');
    await add(client, 'failed');
    await failure(client.query('select 1/0'));
    assert.is((await client.query('commit')).command, 'ROLLBACK');
    await client.query('begin');
    await add(client, 'abandoned');
    client.release();
    assert.match(await failure(add(client, 'released')), 'has been released');
    await add(pool, 'kept');
  });
  assert.equal(await notes(), ['kept']);
});

test('a loose statement that its own transaction awaits fails, and names the cause', async () => {
  const writing = breakwater.write(() => transaction(() => add(pool, 'loose')));
  assert.match(await failure(writing), "use only that transaction's client");
});

test('a savepoint refuses a stricter isolation level, and a read has real transactions', async () => {
  const isolation = (client) => one(client, `current_setting('transaction_isolation')`);
  const strict = () => transaction(isolation, 'begin isolation level serializable');
  const stricterLater = () =>
    transaction(async (client) => {
      await client.query('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ');
      return isolation(client);
    });
  assert.match(await failure(breakwater.write(strict)), 'cannot be serializable');
  assert.match(await failure(breakwater.write(stricterLater)), 'cannot be repeatable read');
  assert.is(await breakwater.read(strict), 'serializable');
  assert.is(await breakwater.read(stricterLater), 'repeatable read');
  for (const text of ['commit and chain', `prepare transaction 'x'`])
    assert.match(await failure(breakwater.write(() => pool.query(text))), 'cannot be used');
});

test("local settings end with the savepoint, and prepare's last", async () => {
  const own = await start(
    {},
    { prepare: (_em, tenant) => own.pool.query(`select set_config('app.tenant', $1, true)`, [tenant]) },
  );
  const settings = (client) =>
    one(
      client,
      `concat_ws(' ', current_setting('app.tenant'), current_setting('role'), current_setting('transaction_read_only'))`,
    );
  for (const run of [own.breakwater.write, own.breakwater.read]) {
    await run(async () => {
      const change = async (client) => {
        await client.query('select set_config($2, $1, true)', ['b', 'app.tenant']);
        await client.query('SET LOCAL ROLE pg_monitor');
        return settings(client);
      };
      assert.is(await transaction(change, 'begin read only', own.pool), 'b pg_monitor on');
      assert.is(await settings(own.pool), 'a none off');
      const computed = (client) => client.query(`select set_config('app.' || 'tenant', 'b', true)`);
      assert.match(await failure(transaction(computed, 'begin', own.pool)), 'a literal or a parameter');
    }, 'a');
  }
});

test('nothing outlives the work: not a statement, a client or an open transaction', async () => {
  const ended = gate();
  let client, late;
  await breakwater.write(async () => {
    client = await pool.connect();
    late = ended.then(() => Promise.all([add(pool, 'late'), pool.connect()].map(failure)));
    void add(pool, 'not awaited');
  });
  ended.open();
  for (const message of [...(await late), await failure(add(client, 'kept client'))])
    assert.match(message, 'had ended');
  for (const run of [breakwater.write, breakwater.read]) {
    const leftOpen = run(async () => {
      const other = await pool.connect();
      await other.query('begin');
      await add(other, 'open');
    });
    assert.match(await failure(leftOpen), 'a transaction of its own was open');
  }
  assert.equal(await notes(), ['not awaited']);
  assert.is(pool.idleCount, pool.totalCount);
});

test("takes all of pg's call forms", async () => {
  const types = { getTypeParser: () => (text) => `<${text}>` };
  const rowsOf = (call) =>
    new Promise((resolve, reject) => call((error, result) => (error ? reject(error) : resolve(result.rows))));
  await breakwater.read(async () => {
    const config = { name: 'twice', text: 'select $1::int * 2', rowMode: 'array', types };
    const both = await Promise.all([pool.query(config, [1]), pool.query(config, [2])]);
    assert.equal(
      both.map(({ rows }) => rows),
      [[['<2>']], [['<4>']]],
    );
    assert.equal((await pool.query(sql`select ${3}::int as n`)).rows, [{ n: 3 }]);
    assert.equal(await rowsOf((done) => pool.query('select 4 as n', done)), [{ n: 4 }]);
    assert.equal(await rowsOf((callback) => pool.query({ text: 'select 5 as n', callback })), [{ n: 5 }]);
    const connected = (done) =>
      pool.connect((_error, client, release) =>
        client.query('select $1::int as n', [6], (...given) => (release(), done(...given))),
      );
    assert.equal(await rowsOf(connected), [{ n: 6 }]);
    assert.match(await failure(rowsOf((done) => pool.query('select 1/0', done))), 'division by zero');
    assert.throws(() => pool.query(new pg.Query('select')), /A cursor or a stream/);
  });
});

test("a callback outside any work gets neither another's loan nor another's storage", async () => {
  const own = await start({ max: 3 });
  const user = new AsyncLocalStorage();
  const held = [await own.pool.connect(), await own.pool.connect()];
  const [running, waiting] = [gate(), gate()];
  const writing = user.run('writer', () =>
    own.breakwater.write(async () => {
      running.open();
      await waiting;
      // Its replacement is opened from inside the loan.
      held.pop().release(true);
      await asked;
      held.pop().release();
    }),
  );
  await running;
  const asked = new Promise((resolve) =>
    user.run('other', () =>
      own.pool.connect((_error, client, release) => {
        const atConnect = user.getStore();
        client.query('select', () => {
          release();
          resolve(
            Promise.all([
              atConnect,
              user.getStore(),
              one(own.pool, `current_query() is not null and now() = statement_timestamp()`),
            ]),
          );
        });
      }),
    ),
  );
  waiting.open();
  await writing;
  assert.equal(await asked, ['other', undefined, true]);
});

test('a timeout that a client has wrapped in its own error is still UNAVAILABLE', async () => {
  const own = await start({ statement_timeout: 200 });
  const slow = () =>
    own.pool.query('select pg_sleep(1)').catch(() => Promise.reject(new Error('Failed query')));
  assert.match(await failure(own.breakwater.read(slow)), 'took too long');
});

test('outside any work it is a pg.Pool with timeouts, which survives the loss of an idle connection', async () => {
  await database.query(`alter database ${database.name} set timezone = 'Asia/Tokyo'`);
  const own = createPool({ connectionString: `${database.url}?schema=public`, lock_timeout: 250 });
  onCleanup(() => own.end());
  assert.instance(own, pg.Pool);
  const settings = ['statement_timeout', 'lock_timeout', 'timezone'].map(
    (name) => `current_setting('${name}')`,
  );
  assert.equal(await one(own, `array[${settings.join()}]`), ['5s', '250ms', 'Asia/Tokyo']);
  await pool.query('select pg_terminate_backend($1)', [await one(own, 'pg_backend_pid()')]);
  await eventually(() => assert.is(own.totalCount, 0));
  assert.is(await one(own, '1'), 1);
});

test.run();

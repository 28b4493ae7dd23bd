/** What holds on every way to Postgres. It is run on a direct connection, and through a pooler. */
import { EntitySchema, MikroORM } from '@mikro-orm/postgresql';
import * as assert from 'uvu/assert';
import { driverOf } from '../../../src/adapters/index.js';
import { Follower } from '../../../src/core/freshness/follower.js';
import { LogReader } from '../../../src/core/change-log/log-reader.js';
import { postgresOptions } from '../../../src/adapters/index.js';
import { upgradeSql, sql } from '../../../src/core/index.js';
import { BEGIN, Database } from '../../../src/core/postgres/database.js';
import { verifyConnection } from '../../../src/core/postgres/verify-connection.js';
import { createDatabase, onCleanup } from '../../support/index.js';
import { oddSettingsSql } from '../../support/odd-settings.js';
import { movableClock, silent } from '../library.js';

const Moment = new EntitySchema<{ id: number; at: Date }>({
  name: 'Moment',
  properties: { id: { type: 'integer', primary: true }, at: { type: 'datetime' } },
});
const AT = new Date('2031-02-03T04:05:06.789Z');

export async function momentsDatabase() {
  const db = await createDatabase({ empty: true });
  await db.query(`${upgradeSql().join(';')};
    create table moment as select 1 as id, '${AT.toISOString()}'::timestamptz as at`);
  return db;
}

export async function openOrm(options) {
  const orm = await MikroORM.init({ ...options, entities: [Moment], pool: { min: 0, max: 2 } });
  onCleanup(() => orm.close(true));
  return orm;
}

/** It polls only when it is asked to. */
export async function openLibrary(orm) {
  const driver = driverOf({ orm });
  const reader = new LogReader(driver);
  const follower = new Follower((since) => reader.read(since), movableClock(), 0, 3_600_000);
  onCleanup(() => (follower.stop(), reader.close()));
  await follower.catchUp();
  return { follower, reader, database: new Database(driver, follower, silent) };
}

/** The first row of a statement, by each of the ways in which one is sent. */
export async function byEveryWay(database, statement) {
  const viaOrm = ({ em }) => em.execute(statement.sql, statement.values);
  const results = [
    await database.read(({ query }) => query(statement)),
    await database.read(viaOrm),
    await database.write(({ query }) => query(statement)),
    await database.write(viaOrm),
    await database.inTrips(async (send) => (await send([statement]))[0], {}),
    await database.inTrips(async (send) => (await send([BEGIN, statement, 'commit']))[1], {}),
  ];
  for (const [index, rows] of results.entries()) assert.equal(rows, results[0], `way ${index}`);
  return results[0][0];
}

export const failureOf = (work) => work.then(assert.unreachable, (error) => error);

export function sessionTests(test, reach: (url: string) => Promise<string> | string) {
  test('no setting of the database changes a result, or lets a commit go unwritten', async () => {
    const db = await momentsDatabase();
    await db.query(oddSettingsSql(`database ${db.name}`));
    const url = await reach(db.url);
    const fixed = sql`select 0.1::float8 + 0.2 as sum, '{NULL}'::text[] as list, 'a\\n' as escaped, ${'空'} as wide,
      decode('00', 'hex')::text as bytes, 1 = null as unknown, '2031-02-03'::date::text as day,
      'moment'::regclass::text as name, current_setting('synchronous_commit') as durable`;
    const [ours, hosts] = [await openOrm(postgresOptions(url)), await openOrm({ clientUrl: url })];
    for (const orm of [ours, hosts]) {
      const { database } = await openLibrary(orm);
      assert.equal(await byEveryWay(database, fixed), {
        sum: 0.1 + 0.2,
        list: [null],
        escaped: 'a\\n',
        wide: '空',
        bytes: '\\x00',
        unknown: null,
        day: '2031-02-03',
        name: 'moment',
        durable: 'on',
      });
      assert.equal((await database.read(({ em }) => em.findOneOrFail(Moment, 1))).at, AT);
      assert.is((await failureOf(database.read(({ query }) => query(sql`select 1 / 0`)))).code, '22012');
      // A host that makes its own connections keeps the zone that its own SQL may count on.
      assert.equal(
        await byEveryWay(database, sql`select at::text, interval '1 day 1 hour'::text as span from moment`),
        orm === ours
          ? { at: '2031-02-03 04:05:06.789+00', span: '1 day 01:00:00' }
          : { at: '2031-02-03 09:50:06.789+05:45', span: '1 1:00:00' },
      );
    }
  });

  test("all work has its timeouts, which the URL and the host may change, and a try's wait is brief", async () => {
    const url = new URL(await reach((await momentsDatabase()).url));
    url.searchParams.set('statement_timeout', '7000');
    const { database } = await openLibrary(
      await openOrm(postgresOptions(url.href, { settings: { work_mem: '5MB' } })),
    );
    const shown = sql`select current_setting('statement_timeout') as statement, current_setting('work_mem') as memory,
      current_setting('idle_in_transaction_session_timeout') as idle`;
    assert.equal(await byEveryWay(database, shown), { statement: '7s', memory: '5MB', idle: '3s' });
    const lock = async ({ em }) => (await em.execute('select 1; show lock_timeout'))[1][0].lock_timeout;
    assert.equal(
      [await database.read(lock), await database.write(lock), await database.tryWrite(lock, {})],
      ['4s', '4s', '50ms'],
    );
  });

  test('a lone statement commits at once, and a failed trip says how far it came', async () => {
    const db = await momentsDatabase();
    const { database } = await openLibrary(await openOrm(postgresOptions(await reach(db.url))));
    const seen = await database.read(async ({ query }) => {
      await query(sql`update moment set id = ${2}`);
      return db.query('select id from moment for update nowait');
    });
    assert.equal(seen, [{ id: 2 }]);
    const trip = database.inTrips((send) => send([BEGIN, sql`select 1`, sql`select 1 / ${0}`]), {});
    assert.is((await failureOf(trip)).statementsDone, 2);
  });

  test('a database without foreign keys is refused, and one that is fenced is not written to', async () => {
    const [replica, fenced] = [await momentsDatabase(), await momentsDatabase()];
    await replica.query(`alter database ${replica.name} set session_replication_role = replica`);
    const refusal = await failureOf(
      verifyConnection(driverOf({ orm: await openOrm(postgresOptions(await reach(replica.url))) })),
    );
    assert.match(refusal.message, /session_replication_role/);

    await openLibrary(await openOrm(postgresOptions(fenced.url)));
    await fenced.query(`alter database ${fenced.name} set default_transaction_read_only = on`);
    const orm = await openOrm(postgresOptions(await reach(fenced.url)));
    assert.ok((await verifyConnection(driverOf({ orm }))).readOnly);
    const write = (await openLibrary(orm)).database.write(({ query }) => query(sql`delete from moment`));
    assert.is((await failureOf(write)).extensions.code, 'UNAVAILABLE');
  });
}

/** The shop's host on a pool from `createPool`, with a loader and a mutation that know only that pool. */
import * as assert from 'uvu/assert';
import { createPool, defineLoader, trackTableSql } from '../../../src/core/index.js';
import { eventually, onCleanup } from '../../support/index.js';
import { shopDatabase } from '../hosts/host.js';
import { hostWith, MADE, REPLAYED, takeAdded } from '../hosts/mutations.js';

async function poolHost(database, connectionString) {
  const pool = createPool({ connectionString, max: 4 });
  onCleanup(() => pool.end());
  const types = { getTypeParser: () => (text) => `<${text}>` };
  const text = `select concat_ws(' by ', bike.name, maker.name) from unnest($1::int[]) with ordinality asked (id, at)
    left join bike using (id) left join maker on maker.id = maker_id order by at`;
  let loads = 0;
  const bike = defineLoader({
    name: 'bike',
    reads: { table: 'bike', by: 'id', key: 'integer' },
    async load(ids) {
      loads++;
      const { rows } = await pool.query({ name: 'bikes', text, rowMode: 'array', types }, [ids]);
      return rows.map(([name]) => ({ name }));
    },
  });
  async function act(_parent, { idempotencyKey }, { loaders }) {
    const { rows } = await pool.query(`insert into bike (tenant, name) values ('a', 'New') returning id`);
    const { name } = await loaders.bike.load(rows[0].id);
    return { outcome: name === '<New>' && idempotencyKey !== 'refused' ? 'OK' : 'REFUSED' };
  }
  const isRefusal = ({ outcome }) => outcome !== 'OK';
  const host = await hostWith(database, act, { orm: undefined, pool, loaders: { bike }, isRefusal });
  return { ...host, loads: () => loads };
}

/** `urlOf` gives the way to the database, which may lead through a pooler. */
export async function assertPromisesOnPool(urlOf = async (url) => url) {
  const database = await shopDatabase(
    `create table maker (id int primary key, name text); insert into maker values (1, 'Ada')`,
    ...trackTableSql({ table: 'maker', list: [] }),
  );
  const host = await poolHost(database, await urlOf(database.url));
  for (let round = 0; round < 2; round++) assert.is(await host.name(1), '<Red by Ada>');
  assert.is(host.loads(), 1);
  // The loader does not declare this table.
  await database.query(`update maker set name = 'Bo'`);
  await eventually(async () => (await host.name(1)) === '<Red by Bo>');

  assert.equal([await host.act(), await host.act()], [MADE, REPLAYED]);
  assert.is((await host.act('refused')).outcome, 'REFUSED');
  assert.is(await takeAdded(database), 1);
}

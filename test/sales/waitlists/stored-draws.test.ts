import { createHash } from 'node:crypto';
import * as assert from 'uvu/assert';
import { DrawsInSteps } from '../../../src/sales/migrations/0005-draws-in-steps.js';
import { createDatabase, startInstance, suite, tokenFor } from '../../support/index.js';
import { openOrm } from '../orm.js';
import { FUTURE, PAST } from '../service.js';

const test = suite('draws that 0.2 stored');

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

test('a draw reads the same, and none that was made too soon goes on serving in order of arrival', async () => {
  const db = await createDatabase();
  const [real, empty, entered] = [1, 2, 3].map((n) => `00000000-0000-4000-8000-00000000000${n}`);
  await db.query(`
    drop table waitlist_draw_part, waitlist_draw_progress; drop index waitlist_draw_sale_id_places_before_index;
    alter table waitlist drop bucket_bits; alter table waitlist_entry drop left_after_opening;
    insert into activity (id, title, opens_at) values ('${real}', 'A', '${PAST}'), ('${empty}', 'B', '${FUTURE}'), ('${entered}', 'C', '${FUTURE}');
    insert into activity_seats (activity_id, capacity, remaining) select id, 0, 0 from activity;
    insert into waitlist (sale_id, activity_id, mode, seed, drawn) select id, id, 'DRAW', 'told', true from activity;
    update waitlist set drawn_tickets = 1200, drawn_count = 1200 where sale_id = '${real}';
    insert into waitlist_entry (sale_id, user_id, ticket, early)
    select '${real}'::uuid, n, n, true from generate_series(1, 1200) n union all select '${entered}', 1, 1, false;
    insert into waitlist_draw
    select sale_id, get_byte(hash, 0), sum(count(*)) over (order by get_byte(hash, 0)) - count(*), array_agg(id order by hash)
    from waitlist_entry, sha256(('told:' || id)::bytea) as hash where early group by 1, 2`);
  const { em, config } = await openOrm(db.url);
  const migration = new DrawsInSteps(em.getDriver(), config);
  migration.up();
  await db.query(migration.getQueries().join(';'));

  const [api, token] = [await startInstance({ DATABASE_URL: db.url }), await tokenFor('ada', ['admin'])];
  const read = async (id) => {
    const fields = 'mode drawSeed drawCommitment drawnIds entries(first: 30) { nodes { id position } }';
    return (await api.gql(`{ activity(id: "${id}") { waitlist { ${fields} } } }`, {}, { token })).data
      .activity.waitlist;
  };
  const ids = (await db.query('select id from waitlist_entry where early')).map(({ id }) => id);
  const ranked = ids
    .map((id) => `${sha256(`told:${id}`)}${id}`)
    .sort()
    .map((line) => line.slice(64));
  assert.equal(await read(real), {
    mode: 'DRAW',
    drawSeed: 'told',
    drawCommitment: sha256('told'),
    drawnIds: ranked,
    entries: { nodes: ranked.slice(0, 30).map((id, n) => ({ id, position: n + 1 })) },
  });
  const [anew, inOrder] = [await read(empty), await read(entered)];
  assert.equal([anew.mode, anew.drawSeed], ['DRAW', null]);
  assert.is.not(anew.drawCommitment, sha256('told'));
  assert.equal([inOrder.mode, inOrder.entries.nodes[0].position], ['IN_ORDER', 1]);
});

test.run();

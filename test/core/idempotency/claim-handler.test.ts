/** A host's own handler, whose claims need several counters, and its resolvers that run by themselves. */
import { createSchema, createYoga } from 'graphql-yoga';
import * as assert from 'uvu/assert';
import {
  defineLock,
  directiveTypeDefs,
  inGroups,
  inTurn,
  type ClaimHandler,
} from '../../../src/core/index.js';
import { useBreakwater } from '../../../src/adapters/index.js';
import { ON_WAIT, Requeue, sql } from '../../../src/core/index.js';
import { eventually, onCleanup, suite } from '../../support/index.js';
import { notesDatabase, openOrm, silent, times } from '../library.js';

const test = suite('handlers and turns');

const noteLock = defineLock({ table: 'note', by: 'id', key: 'integer' });

/** Likes all of its notes or none. Note 0 does not exist, and such a claim never learns what it needs. */
const likes: ClaimHandler<number[], { found: number[] | null }, { outcome: string }> = {
  name: 'likes',
  locks: (ids) => ids.map((id) => noteLock(String(id))),
  read: (claims) => sql`select array_agg(id) as found from note where id = any(${claims.flat()}::int[])`,
  decide({ found }, claims) {
    const isWhole = (ids: number[]) => ids.every((id) => found?.includes(id));
    return {
      results: claims.map((ids) =>
        ids[0] === 0 ? new Requeue(ids) : { outcome: isWhole(ids) ? 'OK' : 'NOT_FOUND' },
      ),
      write: () => [
        sql`update note set likes = likes + more from (
          select id, count(*) as more from unnest(${claims.filter(isWhole).flat()}::int[]) id group by id
        ) liked where note.id = liked.id`,
      ],
    };
  },
};

const typeDefs = /* GraphQL */ `
  type Query {
    nothing: Int
  }
  type Payload {
    outcome: String!
  }
  type Mutation {
    like(idempotencyKey: String!, ids: [Int!]!): Payload @idempotent
    append(idempotencyKey: String!, id: ID!, text: String!, urgent: Boolean): Payload @idempotent
    touch(idempotencyKey: String!, id: ID!): Payload @idempotent
  }
`;

async function start(database) {
  const counts = { touches: 0, waits: 0 };
  const Mutation = {
    like: inGroups(likes, ({ ids }) => ids),
    append: inTurn(
      ({ id, urgent }) => ({ locks: [noteLock(id)], urgent }),
      async (_parent, { id, text }, { em }) => {
        await em.execute('update note set title = title || ? where id = ?', [text, id]);
        return { outcome: 'OK' };
      },
    ),
    async touch(_parent, { id }, { em }) {
      counts.touches++;
      const touched = em.execute('update note set likes = likes + 1 where id = ?', [id]);
      return { outcome: await touched.then(() => 'OK').catch(() => 'FAILED') };
    },
  };
  const breakwater = useBreakwater({
    orm: await openOrm(database.url, 10),
    user: () => 'ada',
    isRefusal: ({ outcome = 'OK' }) => outcome !== 'OK',
    logger: silent,
  });
  onCleanup(() => breakwater.stop());
  await breakwater.start();
  const schema = createSchema({ typeDefs: [directiveTypeDefs, typeDefs], resolvers: { Mutation } });
  const yoga = createYoga({ schema, plugins: [breakwater], logging: false });
  const call = async (field: string, args: string) => {
    const query = `mutation { it: ${field}(idempotencyKey: "${crypto.randomUUID()}", ${args}) { outcome } }`;
    const headers = { 'content-type': 'application/json' };
    const init = { method: 'POST', headers, body: JSON.stringify({ query }) };
    const response = await yoga.fetch('http://localhost/graphql', init, { [ON_WAIT]: () => counts.waits++ });
    const { data, errors } = await response.json();
    return errors ? errors[0].extensions.code : data.it.outcome;
  };
  const queued = (count: number) => eventually(() => breakwater.stats().groups.unanswered === count);
  return { breakwater, counts, call, queued, like: (...ids: number[]) => call('like', `ids: [${ids}]`) };
}

async function withNoteLocked(id: number) {
  const database = await notesDatabase();
  const blocker = await database.connect();
  await blocker.query(`begin; select from note where id = ${id} for update`);
  const column = async (name: string) =>
    (await database.query(`select ${name} from note order by id`)).map((row) => row[name]);
  return { ...(await start(database)), column, release: () => blocker.query('commit') };
}

test('one transaction settles many counters', async () => {
  const database = await notesDatabase();
  await database.query(`insert into note (title) select 'N' from generate_series(1, 30)`);
  const { like } = await start(database);
  assert.equal(await times(30, (index) => like(index + 1)), Array(30).fill('OK'));
  // They may arrive over a few turns of the event loop.
  const [{ count }] = await database.query(
    'select count(distinct xmin::text)::int from note where likes = 1',
  );
  assert.ok(count <= 5, `${count} transactions`);
});

test('a claim that waits for its second lock holds up nobody at its first, and gives back its place', async () => {
  const { like, queued, release, column, counts } = await withNoteLocked(2);
  const both = like(2, 1);
  await queued(1);
  assert.equal([await like(1), await column('likes'), counts.waits], ['OK', [1, 0], 2]);
  await release();
  assert.equal([await both, await column('likes')], ['OK', [2, 1]]);
});

test('claims on overlapping counters, in any order and on two instances, all succeed', async () => {
  const database = await notesDatabase();
  await database.query(`insert into note (title) values ('C')`);
  const instances = [await start(database), await start(database)];
  const sets = [[1, 2], [3, 2, 1], [3, 1], [2, 3], [2], [3]];
  await times(12, async (index) => {
    for (let round = 0; round < 5; round++)
      assert.is(await instances[index % 2]!.like(...sets[index >> 1]!), 'OK');
  });
  assert.equal(
    await database.query('select likes from note order by id'),
    [30, 40, 40].map((likes) => ({ likes })),
  );
});

test("a handler's settings hold for its statements, and end with them", async () => {
  const { breakwater } = await start(await notesDatabase());
  const shown = sql`select current_setting('enable_seqscan') as seqscan`;
  const handler = {
    name: 'shown',
    settings: sql`set_config('enable_seqscan', 'off', true)`,
    locks: () => [noteLock('1')],
    read: () => shown,
    decide: (state) => ({ results: [state], write: () => [] }),
  };
  assert.equal(await breakwater.settle(handler, {}), { seqscan: 'off' });
  assert.equal(await breakwater.read((_em, query) => query(shown)), [{ seqscan: 'on' }]);
});

test('a claim that queues again for ever is refused', async () => {
  const { like } = await start(await notesDatabase());
  assert.equal([await like(0), await like(9), await like()], ['UNAVAILABLE', 'NOT_FOUND', 'OK']);
});

test('turns keep their order on one connection, but an urgent one goes first', async () => {
  const { breakwater, call, queued, release, column } = await withNoteLocked(1);
  const answers = [];
  for (const text of 'abcdef!') {
    await queued(answers.push(call('append', `id: 1, text: "${text}", urgent: ${text === '!'}`)));
    assert.ok(breakwater.stats().gate.write.running <= 1);
  }
  // A try that had begun before the urgent one came may still get the lock.
  await release();
  assert.equal(await Promise.all(answers), Array(7).fill('OK'));
  assert.match((await column('title'))[0], /^A(!a|a!)bcdef$/);
});

test('resolvers wait for a lock in a share of the connections, and the rest give up, whatever they make of the error', async () => {
  const { call, like, counts, release, column } = await withNoteLocked(1);
  const answers = [];
  const touches = times(8, async () => answers.push(await call('touch', 'id: 1')));
  await eventually(() => answers.length === 6);
  assert.equal([await like(2), await call('touch', 'id: 2')], ['OK', 'OK']);
  await release();
  await touches;
  assert.equal(answers, [...Array(6).fill('UNAVAILABLE'), 'OK', 'OK']);
  assert.equal([await column('likes'), counts.touches], [[2, 2], 9]);
});

test.run();

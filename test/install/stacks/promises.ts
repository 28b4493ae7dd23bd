/** The promises, written once, for a host on any database client and GraphQL server. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import {
  createDatabase,
  type Database,
  eventually,
  sharedRedis,
  spawnNode,
  suite,
} from '../../support/index.js';
import { type Client, overHttp, overSockets } from './clients.js';

export interface Stack {
  /** A file in host/clients. */
  client: string;
  /** A file in host/servers. */
  server: string;
  finishedResponses?: boolean;
}

const FRESH_WITHIN_MS = 250;
const LOADS_FILMS = /^(?!.*\/\* background \*\/).*\bfrom\s+("public"\.)?"?film\b/is;
const ADA = { user: 'ada' };

const times = <T>(length: number, make: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length }, (_, index) => make(index)));

const addFilm = (key: string, title: string, more = '') =>
  `mutation { addFilm(idempotencyKey: "${key}", title: "${title}" ${more}) { outcome replayed id film { title } } }`;

/** Row-level security does not hold a superuser, so the host gets a role of its own. */
async function urlOfOwner({ url, name, query }: Database): Promise<string> {
  await query(`create role ${name} login password '${name}'`);
  await query(`grant create on schema public to ${name}`);
  return Object.assign(new URL(url), { username: name, password: name }).href;
}

/** `installed` gives the folder that has the packages and a copy of host/. */
export function testPromises(title: string, stack: Stack, installed: () => Promise<string>): void {
  const test = suite(title);
  let database: Database;
  /** Two instances. */
  let hosts: Client[];
  let unread = 100;

  test.before(async () => {
    const folder = await installed();
    database = await createDatabase({ empty: true });
    const env = {
      DATABASE_URL: await urlOfOwner(database),
      REDIS_URL: sharedRedis().url,
      REDIS_PREFIX: database.name,
      FINISHED_RESPONSES: String(stack.finishedResponses),
    };
    assert.is((await spawnNode(['host/migrate.js'], { cwd: folder, env }).exited()).code, 0);
    hosts = await times(2, async () => {
      const child = spawnNode(['host/main.js', stack.client, stack.server], { cwd: folder, env });
      const url = (await child.line(/^Listening at/)).split(' ').at(-1)!;
      return stack.server === 'graphql-ws' ? overSockets(url, folder) : overHttp(url);
    });
  });

  async function dataOf(instance: number, ...request: Parameters<Client['ask']>) {
    const { data, errors } = await hosts[instance % 2]!.ask(...request);
    assert.equal(errors, undefined, JSON.stringify(errors));
    return data;
  }

  async function loadsDuring(work: () => Promise<unknown>): Promise<number> {
    await database.statements.reset();
    await work();
    return database.statements.count(LOADS_FILMS);
  }

  const rowsTitled = async (title: string) =>
    (await database.query('select from film where title = $1', [title])).length;

  /** Shows that both instances have the answer cached, and that they follow a change by plain SQL in time. */
  async function assertFollows(query: string, before: object, change: string, after: object) {
    const expect = (data: object) => times(2, async (at) => assert.equal(await dataOf(at, query), data));
    await eventually(async () => assert.is(await loadsDuring(() => expect(before)), 0));
    await database.query(change);
    await sleep(FRESH_WITHIN_MS);
    await expect(after);
  }

  test('fresh: a change by plain SQL shows on every instance', () =>
    assertFollows(
      '{ film(id: 1) { title } }',
      { film: { title: 'Film 1' } },
      `update film set title = 'Renamed' where id = 1`,
      { film: { title: 'Renamed' } },
    ));

  test("fresh: a mutation's write shows at once, though its id was cached as absent", async () => {
    await database.query(`select setval('film_id_seq', 5000)`);
    const query = '{ unfiltered(id: 5001) { title } film(id: 5001) { title } }';
    assert.equal(await dataOf(0, query), { unfiltered: null, film: null });
    const film = { title: 'New' };
    assert.equal(await dataOf(0, addFilm('new', 'New'), ADA), {
      addFilm: { outcome: 'OK', replayed: false, id: '5001', film },
    });
    assert.equal(await dataOf(0, query), { unfiltered: film, film });
  });

  if (['yoga', 'graphql-ws'].includes(stack.server)) {
    test('fresh: a subscription gets each change', async () => {
      const events = hosts[0]!.watch('subscription { filmChanged(id: 2) { title } }');
      for (const [title, next] of [
        ['Film 2', 'Second'],
        ['Second', 'Third'],
        ['Third', 'Last'],
      ]) {
        assert.equal((await events.next()).value, { data: { filmChanged: { title } } });
        await database.query('update film set title = $1 where id = 2', [next]);
      }
      await events.return!();
    });
  }

  test('one load: a crowd on two instances costs one statement', () =>
    // On a busy machine Redis may miss its deadline, and each instance then loads for itself. So try a new film.
    eventually(async () => {
      const id = unread++;
      const read = async (at: number) =>
        assert.equal(await dataOf(at, `{ film(id: ${id}) { title } }`), { film: { title: `Film ${id}` } });
      assert.is(await loadsDuring(() => times(100, read).then(() => times(10, read))), 1);
    }));

  test('absent ids: the filter turns them away, and without it each is loaded once', async () => {
    const askInTurn = async (field: string, ids: string[]) => {
      for (const id of ids)
        assert.equal(await dataOf(0, `{ ${field}(id: "${id}") { title } }`), { [field]: null });
    };
    let absent = 1_000_000;
    const unseen = () => Array.from({ length: 10 }, () => String(absent++));
    // The filter is built behind the first requests, and lets one id in a hundred through.
    await eventually(async () => assert.is(await loadsDuring(() => askInTurn('film', unseen())), 0));
    assert.is(await loadsDuring(() => askInTurn('unfiltered', Array(10).fill('999999'))), 1);
    assert.is(await loadsDuring(() => askInTurn('unfiltered', ['x', '1.5', ''])), 0);
  });

  test('at most once: one key, sent many times to two instances, writes one row', async () => {
    const answers = await times(20, async (at) => (await dataOf(at, addFilm('once', 'Once'), ADA)).addFilm);
    assert.is(await rowsTitled('Once'), 1);
    assert.is(answers.filter(({ replayed }) => !replayed).length, 1);
    assert.is(new Set(answers.map(({ id }) => id)).size, 1);

    const reused = await hosts[0]!.ask(addFilm('once', 'Another'), ADA);
    assert.is(reused.errors[0].extensions.code, 'IDEMPOTENCY_KEY_REUSED');
    const signedOut = await hosts[0]!.ask(addFilm('other', 'Another'));
    assert.is(signedOut.errors[0].extensions.code, 'UNAUTHENTICATED');
    assert.is(await rowsTitled('Another'), 0);
    assert.is((await dataOf(0, addFilm('once', 'Once'), { user: 'bob' })).addFilm.replayed, false);
  });

  test('undeclared tables: a change to a table that a loader only joins is seen', () =>
    assertFollows(
      '{ credit(id: 3) { studio } }',
      { credit: { studio: 'Old studio' } },
      `update studio set name = 'New studio'`,
      { credit: { studio: 'New studio' } },
    ));

  test('tenants: neither values nor idempotency keys cross between them', async () => {
    const NOTE = '{ note(id: 1) { text } }';
    const assertOwn = (prefix: string) =>
      times(40, async (index) => {
        const tenant = index % 4 < 2 ? 'north' : 'south';
        assert.equal(await dataOf(index, NOTE, { tenant }), { note: { text: `${prefix} ${tenant}` } });
      });
    await assertOwn('Of');
    await assertOwn('Of');
    assert.equal(await dataOf(0, NOTE), { note: null });
    await database.query(`update note set text = 'Still of ' || tenant`);
    await sleep(FRESH_WITHIN_MS);
    await assertOwn('Still of');

    for (const tenant of ['north', 'south', 'north'])
      await dataOf(0, addFilm('shared', 'Of a tenant'), { ...ADA, tenant });
    assert.is(await rowsTitled('Of a tenant'), 2);
  });

  for (const nested of [false, true]) {
    const where = nested ? "in the client's own transaction" : 'by a plain statement';
    test(`rollback: a refusal or an error undoes a write ${where}, and leaves the key unused`, async () => {
      const title = `Nested ${nested}`;
      const ending = (end: string) => addFilm(title, title, `nested: ${nested}, end: ${end}`);
      const { outcome, film } = (await dataOf(0, ending('REFUSED'), ADA)).addFilm;
      assert.equal({ outcome, film }, { outcome: 'REFUSED', film: null });
      assert.is((await hosts[0]!.ask(ending('THROWN'), ADA)).errors.length, 1);
      assert.is(await rowsTitled(title), 0);

      assert.is((await dataOf(0, ending('OK'), ADA)).addFilm.replayed, false);
      assert.is(await rowsTitled(title), 1);
    });
  }

  test('concurrent transactions each read their own new row', () =>
    // The host holds them until three are open, so the count is a multiple of three.
    times(60, async (index) => {
      const title = `Own ${index}`;
      const mutation = `mutation { addAndRead(idempotencyKey: "${title}", title: "${title}") { byClient byLoader } }`;
      assert.equal(await dataOf(0, mutation, { user: `user-${index % 6}` }), {
        addAndRead: { byClient: title, byLoader: title },
      });
    }).then(() => undefined));

  test.run();
}

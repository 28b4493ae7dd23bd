import fc from 'fast-check';
import * as assert from 'uvu/assert';
import { findPeople } from '../../../src/sales/lists/people.js';
import { plain, startsWith } from '../../../src/sales/lists/search.js';
import { eventually, suite } from '../../support/index.js';
import { assertRefused, FUTURE, type Service, startService } from '../../sales/service.js';

const test = suite('searching for people');
let service: Service;
test.before(async () => void (service = await startService()));

const apart = (text) => text.normalize('NFD');

/** The user ids of all that a list has, read two at a time. */
async function usersIn(path: string, args: string, search: string, client = service.admin) {
  const list = `page: ${args.replace('(', '(first: 2, after: $after, search: $search ')}`;
  const text = `query ($search: String, $after: String) {
    ${path.replace('_', `${list} { nodes { userId } pageInfo { hasNextPage endCursor } }`)} }`;
  const users = [];
  for (let after = null, more = true; more;) {
    let found = await client.query(text, { search, after });
    while (!found.nodes) [found] = Object.values(found);
    users.push(...found.nodes.map(({ userId }) => userId));
    ({ hasNextPage: more, endCursor: after } = found.pageInfo);
  }
  return users;
}

const REGISTRATIONS = { table: 'registration', saleColumn: 'activity_id' };
const pageOf = (within: string, search?: string) => ({ within, limit: 10, after: null, filter: { search } });

/** Calls the search itself, on a connection of the test's. */
async function find(client, saleId: string, search: string) {
  const query = async ({ text, values }) => (await client.query(text, values)).rows;
  const page = pageOf(saleId, search);
  return (await findPeople(query, REGISTRATIONS, [page])).get(page);
}

/** A name, searches that find it, and searches that do not. */
const NAMES = [
  ['Strauß', ['STRAUSS', 'STRAUẞ', 'straus', ' st '], ['trauß', 'strausz']],
  ['WEISSMANN', ['weiß'], []],
  ['İlkay Işık', ['ilkay', 'İLKAY IŞIK', 'i\u0307lkay', 'ilkay isik'], ['ilkay isk']],
  ['Οδυσσέας', ['ΟΔΥΣΣΕΑΣ', 'οδυς'], ['ΟΔΥΣΕ']],
  [
    'Ёлкина Александра Константиновна-Преображенская',
    ['ёЛКИНА аЛЕКСАНДРА кОНСТАНТИНОВНА-п', 'елк'],
    ['Ёлкина Александра Константиновна-Б'],
  ],
  ['Émile', ['ÉM', 'é', 'emile', 'e', 'Èmîle'], ['emilee', 'mile', '\u0301']],
  ['Æsa', ['a', 'AE'], ['e']],
  ['Jose Muller', ['José  Müller'], ['josem']],
  ['Søren Łukasz Æbeltoft', ['soren lukasz aeb', 'soren łukasz a'], ['sren']],
  ['Ada \u00a0 O’Neil', ["ada o'n", 'ada  o’neil'], ['adao', 'ada oneil']],
  ['Vie\u0302\u0323t', ['VIỆT', 'viêt', 'viê', 'viet'], ['vit']],
  ['한국 ﬁlm 𐐀', ['한', '한국 FILM 𐐨'], ['한글']],
  ['李小龍', ['李', '李小龍'], ['小龍']],
  ["%_\\303 O'Neil", ["%_\\303 o'n"], ['_', '%%', '.']],
];

test('a name or an email is found by its start, whatever its letter case, accents and spaces', async () => {
  const client = await service.db.connect();
  const saleId = await service.newActivity();
  for (const [name, hits, misses] of NAMES) {
    const rows = await service.db.query(
      `insert into registration (activity_id, user_id, status, name, email)
      select $1, 'u', 'CANCELLED', * from unnest($2::text[], $3::text[]) returning id`,
      [saleId, [name, name.normalize(), apart(name), null], [null, null, 'zz', name]],
    );
    for (const search of [...hits, ...hits.map(apart), ...misses]) {
      const { ids } = await find(client, saleId, search);
      const found = rows.filter(({ id }) => ids.includes(id)).length;
      assert.is(found, misses.includes(search) ? 0 : 4, `${search} for ${name}`);
    }
  }
});

test('the index and a scan both find the names whose plain spelling begins as the search does', async () => {
  const client = await service.db.connect();
  const saleId = await service.newActivity();
  const unit = fc.constantFrom(..."aAáæeÉsßẞiİıøOёЕσςΆ \u00a0\u0301\u0323'’\\3ﬁ𐐀");
  const endings = fc.sample(fc.string({ unit, minLength: 1, maxLength: 4 }), { seed: 1, numRuns: 300 });
  // These beginnings put the end of the index's key before, within and after the characters that differ.
  const names = endings.flatMap((ending) =>
    ['', 'ё'.repeat(22), 'x'.repeat(47)].map((start) => start + ending),
  );
  const rows = await service.db.query(
    `insert into registration (activity_id, user_id, status, name)
    select $1, 'u', 'CANCELLED', unnest($2::text[]) returning id, name`,
    [saleId, names],
  );
  for (const search of names.slice(0, 60).map((name) => [...name].slice(0, -1).join('').trim())) {
    if (!plain(search)) continue;
    const expected = rows.filter(({ name }) => plain(name).startsWith(plain(search))).map(({ id }) => id);
    const { text, values } = startsWith('name', search);
    const scanned = await client.query(
      `select id from registration where activity_id = '${saleId}' and ${text} order by id`,
      values,
    );
    assert.equal((await find(client, saleId, search)).ids.sort(), expected.sort(), search);
    assert.equal(
      scanned.rows.map(({ id }) => id),
      expected,
      search,
    );
  }
});

test('every list of people has it, with its pages, its status and its order', async () => {
  const [id, elsewhere] = [await service.newActivity(), await service.newActivity()];
  const lineId = await service.newActivity({ waitlist: 'DRAW', opensAt: FUTURE, capacity: 0 });
  const { skuId } = await service.newSku();
  const people = { a1: 'Anna', a2: 'ANDERS', b: 'Bo', a3: 'anton', a4: 'Andy', an: null };
  const entries = {};
  for (const [userId, name] of Object.entries(people)) {
    const user = service.user(userId, { claims: { name, email: `mail-${userId}@example.com` } });
    const { registration } = await user.register({ activityId: id });
    await user.register({ activityId: elsewhere });
    await user.placeOrder({ skuId });
    entries[userId] = (await user.joinWaitlist({ id: lineId })).entry.id;
    if (userId !== 'a2') continue;
    await user.cancelRegistration({ id: registration.id });
    await user.leaveWaitlist({ id: entries[userId] });
  }
  const [activity, sku, line] = [
    `activity(id: "${id}") { _ }`,
    `sku(id: "${skuId}") { _ }`,
    `activity(id: "${lineId}") { waitlist { _ } }`,
  ];
  const newestFirst = ['an', 'a4', 'a3', 'a2', 'a1'];
  assert.equal(await usersIn(activity, 'registrations()', 'AN'), newestFirst);
  assert.equal(await usersIn(activity, 'registrations(status: CANCELLED)', 'an'), ['a2']);
  assert.equal(await usersIn(activity, 'registrations()', ' MAIL-B@'), ['b']);
  assert.is((await usersIn(activity, 'registrations()', ' ')).length, 6);
  assert.equal(await usersIn(sku, 'orders(status: HELD)', 'an', service.till), newestFirst);
  assert.equal(await usersIn(sku, 'orders(status: CONFIRMED)', 'an'), []);
  assert.equal(await usersIn(line, 'entries()', 'an'), newestFirst.toReversed());

  await service.admin.updateActivity({ id: lineId, input: { opensAt: new Date(Date.now() - 1000) } });
  await eventually(
    async () => (await service.read('Activity', lineId, 'waitlist { drawSeed }')).waitlist.drawSeed !== null,
  );
  const drawn = (await usersIn(line, 'entries()', '')).filter((userId) => userId !== 'b');
  assert.is(drawn[0], 'a2');
  assert.equal(await usersIn(line, 'entries()', 'an'), drawn);
  assert.equal(await usersIn(line, 'entries(status: WAITING)', 'an'), drawn.slice(1));

  const ask = (search, client = service.admin) =>
    client.send(
      `query ($search: String) { sku(id: "${skuId}") { orders(search: $search) { nodes { id } } } }`,
      { search },
    );
  for (const search of ['x'.repeat(256), 'a\0']) assertRefused(await ask(search), 'search');
  assert.is((await ask('an', service.user('an'))).errors[0].extensions.code, 'FORBIDDEN');
});

test('sales that are searched alike share their statements, and each gets its own people', async () => {
  const client = await service.db.connect();
  const saleIds = await Promise.all(Array.from({ length: 25 }, () => service.newActivity()));
  const people = await service.db.query(
    `insert into registration (activity_id, user_id, status, name)
    select sale, name, 'CANCELLED', name from unnest($1::uuid[]) sale, unnest('{Ada, Bo}'::text[]) name
    returning id, activity_id, name`,
    [saleIds.slice(1)],
  );
  const pages = saleIds.flatMap((id) => ['ad', 'bo', undefined].map((search) => pageOf(id, search)));
  let statements = 0;
  const query = async ({ text, values }) => (statements++, (await client.query(text, values)).rows);
  const found = await findPeople(query, REGISTRATIONS, pages);

  assert.is(statements, 4);
  for (const page of pages) {
    const { search } = page.filter;
    const own = people.filter(
      (row) => row.activity_id === page.within && row.name.toLowerCase().startsWith(search),
    );
    assert.equal(found.get(page)?.ids, search && own.map(({ id }) => id));
  }
});

test('among a crowd it reads few rows, with statistics or without, and pages through a common name', async () => {
  const id = await service.newActivity();
  const client = await service.db.connect();
  await client.query(`analyze registration; begin; set local session_replication_role = replica;
    alter table registration disable trigger change_log;
    insert into registration (activity_id, user_id, name, created_at)
    select '${id}', 'u' || n, 'Christian ' || n, timestamptz '2030-01-01Z' + n * interval '1 s' from generate_series(1, 5100) n;
    alter table registration enable always trigger change_log; commit`);
  const rowsRead = async () =>
    Number(
      (
        await client.query(
          `select seq_tup_read + idx_tup_fetch as n from pg_stat_xact_user_tables where relname = 'registration'`,
        )
      ).rows[0].n,
    );
  for (const first of ['select', 'analyze registration']) {
    await client.query(`${first}; begin`);
    const before = await rowsRead();
    assert.is((await find(client, id, 'CHRISTIAN 500')).ids.length, 11);
    assert.is((await find(client, id, 'u77')).ids.length, 1);
    const read = (await rowsRead()) - before;
    assert.ok(read < 50, `${read} rows`);
    await client.query('commit');
  }
  const page = await service.read(
    'Activity',
    id,
    'registrations(first: 2, search: "christ") { nodes { userId } }',
  );
  assert.equal(page.registrations.nodes, [{ userId: 'u5100' }, { userId: 'u5099' }]);
});

test.run();

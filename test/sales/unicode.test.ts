import * as assert from 'uvu/assert';
import { contains } from '../../src/sales/lists/search.js';
import { applyMigrations } from '../../src/server/migrations/migrate.js';
import { shared } from '../support/environment.js';
import { createDatabase, suite } from '../support/index.js';
import { queryOnce } from '../support/sql.js';
import { openOrm } from './orm.js';
import { type Service, startService, UNKNOWN_ID as ID } from './service.js';

const test = suite('Unicode');
let service: Service;
test.before(async () => void (service = await startService()));

const apart = (value) => JSON.parse(JSON.stringify(value).normalize('NFD'));

const titlesFor = async (filter) => {
  const query = 'query ($filter: ListFilter) { activities(filter: $filter) { nodes { title } } }';
  return (await service.admin.query(query, { filter })).activities.nodes.map(({ title }) => title);
};

async function databaseIn(encoding) {
  const db = await createDatabase({ empty: true });
  await queryOnce(shared().adminUrl, `drop database ${db.name}`);
  await queryOnce(
    shared().adminUrl,
    `create database ${db.name} template template0 locale 'C' encoding '${encoding}'`,
  );
  return db;
}

test('typed text is stored composed, and is the same in either form; user ids and keys are not', async () => {
  const questions = [{ key: 'menú', label: 'Menú', required: true, choices: ['Purée'] }];
  const input = { title: 'é'.repeat(200), description: 'Über', externalId: 'café', questions };
  const activityId = await service.newActivity(apart(input));
  const fields = 'title description externalId questions { key label required choices }';
  assert.equal(await service.read('Activity', activityId, fields), input);
  const twin = await service.admin.createActivity({ input: { ...input, capacity: 1 } });
  assert.is(twin.outcome, 'ALREADY_EXISTS');
  assert.equal(await titlesFor({ search: 'ÉÉ', externalId: apart('café') }), [input.title]);
  const { skuId } = await service.newSku({ name: apart('Größe') });
  assert.equal(await service.read('Sku', skuId, 'name'), { name: 'Größe' });

  const answers = [{ key: 'menú', value: 'Purée' }];
  for (const userId of ['zoë', apart('zoë')]) {
    const user = service.user(userId, { claims: { name: apart('Zoë') } });
    const args = { activityId, answers: apart(answers), idempotencyKey: 'clé' };
    const { id } = (await user.register(args)).registration;
    const stored = await service.read('Registration', id, 'userId name answers { key value }');
    assert.equal(stored, { userId, name: 'Zoë', answers });
    assert.is((await user.register(args)).replayed, true);
    assert.is((await user.register({ ...args, idempotencyKey: apart('clé') })).replayed, false);
  }
});

test('what plain SQL wrote with its accents apart is found, and can be answered', async () => {
  const activityId = await service.newActivity();
  assert.equal(await titlesFor({ search: 'soirée' }), []);
  const questions = [{ key: 'côté', label: 'Side', required: true, choices: ['Bâbord'] }];
  await service.db.query('update activity set title = $2, external_id = $2, questions = $3 where id = $1', [
    activityId,
    ...apart(['Soirée', JSON.stringify(questions)]),
  ]);
  for (const filter of [{ search: 'soirée' }, { externalId: 'Soirée' }])
    assert.equal(await titlesFor(filter), [apart('Soirée')]);
  const answers = [{ key: 'côté', value: 'Bâbord' }];
  assert.is((await service.user('ann').register({ activityId, answers })).outcome, 'OK');
  const twin = await service.admin.createActivity({
    input: { title: 'x', capacity: 1, externalId: 'Soirée' },
  });
  assert.is(twin.outcome, 'ALREADY_EXISTS');
});

/** A title, searches that find it, and searches that do not. */
const SEARCHES = [
  ['Straße', ['STRASSE', 'STRAẞE', 'stras'], ['strase']],
  ['FUSSBALL', ['fußball'], []],
  ['İstanbul ılık', ['istanbul', 'İSTANBUL ILIK', 'i\u0307stanbul'], []],
  ['DİYARBAKIR', ['diyarbakır'], []],
  ['Οδός Αθηνάς', ['ΟΔΟΣ ΑΘΗΝΑΣ', 'οδόσ'], ['ΟΔΩΣ']],
  ['ΜΑΪΟΣ ΚΟΣΜΟΣ', ['Μάιος', 'κός'], []],
  ['Ёлка и Йога', ['ёЛКА И йОГА', 'елка'], ['елки']],
  ['Café', ['CAFÉ', 'caf', 'cafe'], ['cafee', '303', '251', '\\']],
  ['Creme  brulee', ['CRÈME BRÛLÉE'], ['cremebrulee']],
  ['L’œuvre\u00a0de Søren', ["l'oeuvre de  soren"], ['louvre']],
  ['Vie\u0302\u0323t', ['VIỆT', 'viêt', 'viet'], ['vit']],
  ['한국 ﬁlm 𐐀', ['한국 FILM 𐐨'], ['한글']],
  ["50% (a\\303) it's_?", ['% (A\\303)', "'S_?"], ['5_%', '.', 'a\\\\']],
];

test('a search disregards letter case, accents and spaces, in a database of any locale and encoding', async () => {
  const [utf8, bytes, latin] = await Promise.all(['UTF8', 'SQL_ASCII', 'LATIN1'].map(databaseIn));
  const finds = async (db, title, search) => {
    const { text, values } = contains('title', search);
    const statement = `select ${text} as found from (select $${values.length + 1}::text as title) sale`;
    return (await db.query(statement, [...values, title]))[0].found;
  };
  for (const db of [utf8, bytes]) {
    for (const [title, hits, misses] of SEARCHES) {
      for (const stored of [title, title.normalize(), apart(title)]) {
        for (const search of [...hits, ...apart(hits), ...misses])
          assert.is(await finds(db, stored, search), !misses.includes(search), `${search} in ${stored}`);
      }
    }
  }
  assert.equal(
    [await finds(latin, 'Große Kür', 'GROSSE KÜR'), await finds(latin, 'Kür', 'Йога')],
    [true, false],
  );
});

test('the longest search, with every alphabet in it, is answered', async () => {
  const run = (first, length) => String.fromCodePoint(...Array.from({ length }, (_, n) => first + n));
  const title = (
    run(0x61, 26) +
    run(0x3b1, 25) +
    run(0x430, 32) +
    run(0x300, 50) +
    run(0xac00, 67)
  ).normalize();
  await service.newActivity({ title });
  assert.equal(await titlesFor({ search: title }), [title]);
});

test('the migration composes what is stored, and keeps apart what must stay so', async () => {
  const db = await databaseIn('SQL_ASCII');
  const orm = await openOrm(db.url);
  await applyMigrations(orm);
  const answers = [{ key: 'menú', value: "Purée?\n\u0303 'a\\b'" }];
  const twins = ['é', apart('é')].map((key) => ({ key, label: 'Twin', required: false, choices: [] }));
  await db.query(`insert into activity (id, title, external_id, questions) values ($1, $2, $2, $3)`, [
    ID,
    apart('Fête'),
    JSON.stringify(twins),
  ]);
  await db.query(`insert into product (name, external_id) values ($1, $1), ($2, $2)`, ['Thé', apart('Thé')]);
  await db.query(
    `insert into registration (activity_id, user_id, name, answers)
    select $1, $2::text || n, $2, $3 from generate_series(1, 1001) n`,
    [ID, ...apart(['Zoë', JSON.stringify(answers)])],
  );
  await db.query(`delete from mikro_orm_migrations where name = '0004-composed-text'`);
  await applyMigrations(orm);

  assert.equal(await db.query('select title, external_id, questions from activity'), [
    { title: 'Fête', external_id: 'Fête', questions: twins },
  ]);
  assert.equal(await db.query('select name, external_id from product order by external_id'), [
    { name: 'Thé', external_id: apart('Thé') },
    { name: 'Thé', external_id: 'Thé' },
  ]);
  assert.equal(
    await db.query(`select distinct rtrim(user_id, '0123456789') as id, name, answers from registration`),
    [{ id: apart('Zoë'), name: 'Zoë', answers }],
  );
});

test.run();

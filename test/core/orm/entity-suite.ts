/** Loaders from metadata. `npm test` runs this on MikroORM 6, and the package tests on 7 too. */
import * as assert from 'uvu/assert';
import { readsOf } from '../../../src/core/cache/loader.js';
import { entityLoader, trackSql } from '../../../src/adapters/index.js';
import { upgradeSql, SetupError, trackTableSql } from '../../../src/core/index.js';
import { findJsonLoss } from '../../../src/adapters/mikro-orm/json-loss.js';
import { createDatabase, onCleanup, suite } from '../../support/index.js';

const BIG = '9007199254740993';
const UUID = '0b8f6a52-7c1e-4d3a-9f10-5e2c8d4b6a70';

function defineEntities({ EntitySchema, Type, BigIntType }, version) {
  class Cents extends Type {
    getColumnType = () => 'int';
    convertToDatabaseValue = (price) => price && Math.round(price.amount * 100);
    convertToJSValue = (cents) => (typeof cents === 'number' ? { amount: cents / 100 } : cents);
  }
  class Person {
    get initial() {
      return this.name[0] + this.secret.length;
    }
  }
  const id = { type: 'integer', primary: true };
  const text = { type: 'text' };
  const optional = (type, more = {}) => ({ type, nullable: true, ...more });
  const to = (kind, entity, more = {}) => ({ kind, entity: () => all[entity], ...more });
  const entity = (name, properties, more = {}) => new EntitySchema({ name, properties, ...more });
  const all = {
    Shelf: entity(
      'Shelf',
      {
        id: { type: new BigIntType(), primary: true },
        shop: text,
        books: to('1:m', 'Book', { mappedBy: 'shelf' }),
      },
      { filters: { shop: { name: 'shop', cond: ({ shop }) => ({ shop }) } } },
    ),
    Book: entity('Book', {
      id,
      shelf: to('m:1', 'Shelf', { ref: true }),
      isbn: { ...text, unique: true },
      title: text,
      code: optional('uuid'),
      cost: optional('integer', { hidden: true }),
      cover: optional('blob'),
      copies: optional('bigint'),
      weight: optional('decimal'),
      inPrint: optional('boolean'),
      addedAt: optional('datetime'),
      published: optional('date'),
      tags: optional('string[]'),
      extra: optional('json'),
      price: optional(Cents),
      blurb: optional('text', { lazy: true, ref: true }),
      format: { enum: true, items: ['paper', 'audio'], nativeEnumName: 'format', nullable: true },
    }),
    Place: entity(
      'Place',
      { town: text, since: optional('datetime'), doorCode: optional('text', { hidden: true }) },
      { embeddable: true },
    ),
    Person: new EntitySchema({
      class: Person,
      properties: {
        id,
        name: text,
        secret: { ...text, hidden: true },
        initial: { ...text, persist: false, getter: true },
        loud: { ...text, formula: (table) => `upper(${table}.name)` },
        home: to('embedded', 'Place', { nullable: true }),
        past: to('embedded', 'Place', { array: true, nullable: true }),
        favourite: to('m:1', 'Book', { eager: true, nullable: true }),
        card: to('1:1', 'Card', { mappedBy: 'person', nullable: true }),
      },
    }),
    Card: entity('Card', { id, person: to('1:1', 'Person', { owner: true, inversedBy: 'card' }) }),
    Loan: entity('Loan', {
      book: to('m:1', 'Book', { primary: true }),
      person: to('m:1', 'Person', { primary: true }),
    }),
    Fine: entity('Fine', { id, loan: to('m:1', 'Loan') }),
    Pet: entity('Pet', { id, kind: text }, { discriminatorColumn: 'kind', discriminatorValue: 'pet' }),
    Total: entity('Total', { count: { type: 'integer' } }, { expression: 'select count(*) from book' }),
  };
  const chip = optional('text', { hidden: true });
  const ownerId = { type: 'integer', persist: false, fieldName: 'owner_id' };
  const owner = to('m:1', 'Person', { nullable: true });
  all.Cat = entity(
    'Cat',
    { owner, ownerId, chip },
    { extends: version === 6 ? 'Pet' : all.Pet, discriminatorValue: 'cat' },
  );
  return all;
}

const ROWS = `
  insert into shelf values (${BIG}, 'north'), (2, 'south');
  insert into book (id, shelf_id, isbn, title) values (3, ${BIG}, 'c', 'Twin'), (2, 2, 'b', 'Twin');
  insert into book (id, shelf_id, isbn, title, code, cost, cover, copies, weight, in_print, added_at, published,
      tags, extra, price, blurb, format)
    values (1, ${BIG}, 'a', 'Atlas', '${UUID}', 5, '\\x00ff', ${BIG}, 2, true, '2020-02-03 04:05:06.789999+02',
      '2019-12-31', '{x,"y z"}', '{"id": 1, "deep": [null]}', 1250, 'Maps', 'paper');
  insert into person (id, name, secret, home_town, home_door_code, past, favourite_id) values
    (1, 'Ada', 'abc', 'Leeds', '1234', '[{"town": "York", "since": "2001-01-01T00:00:00.000Z", "door_code": "9"}]', 1),
    (2, 'Bo', '', null, null, null, null);
  insert into card values (7, 1);
  insert into pet (id, kind, owner_id, chip) values (1, 'pet', null, null), (2, 'cat', 1, 'x');
  insert into loan (book_id, person_id) values (3, 1), (1, 1);
  insert into fine (id, loan_book_id, loan_person_id) values (1, 3, 1)`;

const ATLAS = {
  id: 1,
  shelf: BIG,
  isbn: 'a',
  title: 'Atlas',
  code: UUID,
  cover: 'AP8=',
  copies: BIG,
  weight: '2',
  inPrint: true,
  addedAt: '2020-02-03T02:05:06.789Z',
  published: '2019-12-31',
  tags: ['x', 'y z'],
  extra: { id: 1, deep: [null] },
  price: { amount: 12.5 },
  blurb: 'Maps',
  format: 'paper',
};

/** `load` gives the module `@mikro-orm/postgresql`. */
export function testEntityLoaders(version: 6 | 7, load: () => Promise<object>): void {
  const test = suite(`entityLoader and trackSql on MikroORM ${version}`);
  let mikro, database, client, orm, the;
  const sent: string[] = [];

  async function open(options = {}) {
    const entities = defineEntities(mikro, version);
    const onQuery = (statement) => (sent.push(statement), statement);
    const opened = await mikro.MikroORM.init({
      clientUrl: database.url,
      entities: Object.values(entities),
      onQuery,
      ...options,
    });
    onCleanup(() => opened.close(true));
    return [opened, entities];
  }

  test.before(async () => {
    mikro = await load();
    database = await createDatabase({ empty: true });
    [orm, the] = await open();
    await database.query(
      `${await orm.schema.getCreateSchemaSQL({ wrap: false })}; ${ROWS}; ${upgradeSql().join(';')}`,
    );
    await orm.em.fork().count(the.Book);
    client = await database.connect();
  });
  test.before.each(() => void sent.splice(0));

  /** The values in the order of the keys, as they arrive. */
  async function loaded(loader, keys, em = orm.em.fork(), from = orm) {
    const found = await loader
      .declare(from)
      .load(keys, em, async ({ text, values }) => (await client.query(text, values)).rows);
    const values = keys.map((key) => found.get(key) ?? null);
    assert.equal(JSON.parse(JSON.stringify(values)), values, 'JSON changes nothing');
    return values;
  }
  const ids = (lists) => lists.map((list) => list?.map(({ id }) => id) ?? null);

  /** A filter that hides nothing, and so makes the loader go through `em.find`. */
  function filtered(cond = { id: { $ne: 0 } }, entity = the.Book) {
    const em = orm.em.fork();
    if (version === 6) em.addFilter('some', cond, entity);
    else em.addFilter({ name: 'some', cond, entity });
    return em;
  }

  test('every kind of column arrives whole, and a hidden one does not', async () => {
    assert.equal(await loaded(entityLoader(the.Book), [1, 4, 2 ** 40]), [ATLAS, null, null]);
    assert.equal(sent, [], 'the ORM built no query');
  });

  test('the plain statement and em.find agree, for each type of key', async () => {
    for (const [property, keys, options] of [
      [undefined, [1, 2, 4, 2 ** 40]],
      ['isbn', ['a', 'A', `'"\\,{?}$1`]],
      ['title', ['Twin']],
      ['code', [UUID]],
      ['shelf', [BIG, '2', '9007199254740992'], { orderBy: { title: 'desc' } }],
      ['format', ['paper', 'stone']],
      ['format', ['stone']],
      ['cost', [5]],
    ]) {
      const loader = entityLoader(the.Book, property, options);
      const plain = await loaded(loader, keys);
      assert.is(sent.length, 0);
      assert.is(Boolean(plain[0]), keys[0] !== 'stone');
      assert.equal(await loaded(loader, keys, filtered()), plain);
      assert.is(sent.splice(0).length, 1);
    }
  });

  test('DateStyle and TimeZone change nothing', async () => {
    await client.query(`set datestyle = German; set timezone = 'Asia/Kathmandu'`);
    onCleanup(() => client.query('reset all'));
    assert.equal(await loaded(entityLoader(the.Book), [1]), [ATLAS]);
  });

  test('a unique property gives one row, and any other a list in a stable order', async () => {
    assert.equal(await loaded(entityLoader(the.Book, 'isbn'), ['a']), [ATLAS]);
    assert.equal(await loaded(entityLoader(the.Card, 'person'), [1]), [{ id: 7, person: 1 }]);
    assert.equal(ids(await loaded(entityLoader(the.Book, 'shelf'), [BIG, '2', '3'])), [[1, 3], [2], null]);
    assert.equal(ids(await loaded(entityLoader(the.Book, 'shelf', { orderBy: { title: 'DESC' } }), [BIG])), [
      [3, 1],
    ]);
    assert.equal(ids(await loaded(entityLoader(the.Book, 'isbn', { rows: 'many' }), ['a'])), [[1]]);
    const one = entityLoader(the.Book, 'title', { rows: 'one' });
    assert.equal(await loaded(one, ['Atlas']), [ATLAS]);
    assert.match(
      (await loaded(one, ['Twin']).catch((error) => error)).message,
      'found several with one title',
    );
  });

  test('embeddables, getters, formulas and both sides of a relation arrive, with no eager join', async () => {
    const loader = entityLoader(the.Person);
    assert.equal(await loaded(loader, [1, 2]), [
      {
        ...{ id: 1, name: 'Ada', initial: 'A3', loud: 'ADA', favourite: 1, card: 7 },
        home: { town: 'Leeds', since: null },
        past: [{ town: 'York', since: '2001-01-01T00:00:00.000Z' }],
      },
      { id: 2, name: 'Bo', initial: 'B0', loud: 'BO', home: null, past: null, favourite: null, card: null },
    ]);
    assert.equal(
      sent.filter((statement) => statement.includes('"book"')),
      [],
    );
    assert.equal(readsOf(loader.declare(orm)), [
      { table: 'person', by: 'id', key: 'integer' },
      { table: 'card', by: 'person_id', key: 'integer' },
    ]);
  });

  test('a subclass finds its own rows only, and a row has the properties of its class', async () => {
    const cat = { id: 2, kind: 'cat', owner: 1, ownerId: 1 };
    assert.equal(await loaded(entityLoader(the.Cat), [1, 2]), [null, cat]);
    assert.equal((await loaded(entityLoader(the.Pet), [2]))[0], cat);
  });

  // On 7, decorators are another package, and give the same metadata.
  if (version === 6) {
    test('a decorated class may be named before the ORM exists', async () => {
      class Volume {}
      mikro.PrimaryKey({ type: 'integer' })(Volume.prototype, 'id');
      mikro.Property({ type: 'text', fieldName: 'title' })(Volume.prototype, 'name');
      mikro.Entity({ tableName: 'book' })(Volume);
      const loader = entityLoader(Volume);
      const [decorated] = await open({ entities: [Volume] });
      assert.equal(await loaded(loader, [1], decorated.em.fork(), decorated), [{ id: 1, name: 'Atlas' }]);
    });
  }

  test('without an ORM, as in the test kit, keys are checked as far as the schema tells', () => {
    const { Book, Card } = defineEntities(mikro, version);
    const loaders = [
      [Book],
      [Book, 'code'],
      [Book, 'shelf'],
      [Book, 'isbn'],
      [Card, 'person'],
      [class Bare {}],
    ];
    assert.equal(
      loaders.map((args) => readsOf(entityLoader(...args).declare(undefined))[0].key),
      ['integer', 'uuid', 'bigint', 'text', 'integer', 'text'],
    );
  });

  test('a table with a composite key loads by one part, and a relation to it is a list of parts', async () => {
    assert.equal(await loaded(entityLoader(the.Loan, 'person'), [1]), [
      [
        { book: 1, person: 1 },
        { book: 3, person: 1 },
      ],
    ]);
    assert.equal(await loaded(entityLoader(the.Fine), [1]), [{ id: 1, loan: [3, 1] }]);
  });

  test("filters hide what they hide from em.find, also a parent's, whose table is then declared", async () => {
    assert.equal(ids(await loaded(entityLoader(the.Book, 'title'), ['Twin'], filtered({ isbn: 'b' }))), [
      [2],
    ]);

    const filters = { north: { cond: ({ shop }) => ({ shop }), entity: ['Shelf'], default: true } };
    const [tenants, { Book, Shelf }] = await open({ filters, resultCache: { global: 60_000 } });
    const em = tenants.em.fork();
    const books = entityLoader(Book, 'title');
    assert.match(
      (await loaded(books, ['Twin'], em, tenants).catch((error) => error)).message,
      'No arguments',
    );
    em.setFilterParams('north', { shop: 'north' });
    assert.equal(ids(await loaded(books, ['Twin'], em, tenants)), [[3]]);
    assert.equal(readsOf(books.declare(tenants)).slice(1), [{ table: 'shelf', any: true }]);

    const shelves = () => loaded(entityLoader(Shelf), [BIG, '2'], em, tenants);
    assert.equal(await shelves(), [{ id: BIG, shop: 'north' }, null]);
    await database.query(`update shelf set shop = 'north' where id = 2`);
    onCleanup(() => database.query(`update shelf set shop = 'south' where id = 2`));
    assert.equal((await shelves())[1], { id: '2', shop: 'north' }, "the ORM's result cache is passed by");
  });

  test('a hook that runs on load has its say', async () => {
    const [hooked, { Book }] = await open({
      subscribers: [{ onLoad: ({ entity }) => void (entity.title += '!') }],
    });
    assert.equal(await loaded(entityLoader(Book), [1], hooked.em.fork(), hooked), [
      { ...ATLAS, title: 'Atlas!' },
    ]);
  });

  test('its name says what it loads, and its version follows the shape', async () => {
    const [book, byTitle] = [entityLoader(the.Book), entityLoader(the.Book, 'title')];
    assert.equal([book.name, byTitle.name], ['Book', 'Book.title']);
    const [other, { Book }] = await open();
    const versionThere = () => entityLoader(Book).declare(other).version;
    assert.is(versionThere(), book.declare(orm).version);
    other.getMetadata().get(Book).properties.title.hidden = true;
    assert.is.not(versionThere(), book.declare(orm).version);
  });

  test('what cannot work is refused by name', () => {
    const Stranger = new mikro.EntitySchema({
      name: 'Stranger',
      properties: { id: { type: 'integer', primary: true } },
    });
    for (const [args, message] of [
      [[the.Loan], 'entityLoader(Loan): its primary key is composite (book, person)'],
      [[the.Fine, 'loan'], 'loan is a composite key (loan_book_id, loan_person_id)'],
      [[the.Total], 'it is a view'],
      [[the.Place], 'it has no table'],
      [[Stranger], "not among the ORM's entities"],
      [[undefined], 'got undefined'],
      [[the.Book, 'addedAt'], 'addedAt is of type timestamptz'],
      [[the.Book, 'tags'], 'tags is of type text[]'],
      [[the.Book, 'price'], 'price has a custom type'],
      [[the.Book, 'shelf_id'], 'shelf_id is not a property with a column. Expected one of: id, shelf,'],
      [[the.Shelf, 'books'], 'books is not a property with a column'],
      [[the.Book, 'title', { orderBy: { size: 'asc' } }], 'orderBy names size'],
      [[the.Book, 'title', { orderBy: { id: 'asc; drop' } }], "orderBy.id must be 'asc' or 'desc'"],
      [[the.Book, 'title', { rows: 1 }], "rows must be 'one' or 'many'"],
    ]) {
      assert.throws(
        () => entityLoader(...args).declare(orm),
        (error) => error instanceof SetupError && error.message.includes(message),
        message,
      );
    }
  });

  const reading = (reads) => ({ name: 'custom', reads, load: async () => new Map() });

  test('trackSql tracks just what the loaders read, once for each table', async () => {
    const loaders = {
      person: entityLoader(the.Person),
      books: entityLoader(the.Book, 'shelf'),
      book: entityLoader(the.Book, 'isbn'),
      untracked: reading({ cachedByTimeAlone: true }),
      joined: {
        ...reading([
          { table: 'book', list: ['title'] },
          { table: 'loan', any: true },
        ]),
        name: 'joined',
      },
    };
    assert.equal(trackSql(loaders, orm), [
      ...trackTableSql({ table: 'book', by: ['isbn', 'shelf_id'], list: ['id', 'title'] }),
      ...trackTableSql({ table: 'card', by: ['person_id'] }),
      ...trackTableSql({ table: 'loan', by: ['book_id'] }),
      ...trackTableSql({ table: 'person', by: ['id'] }),
    ]);
    assert.throws(
      () => trackSql({ pages: reading({ table: 'other', list: true }) }, orm),
      /lists other, which has no entity/,
    );
  });

  test('a list that names no columns is outdated by any of them', async () => {
    await database.query(trackSql({ pages: reading({ table: 'person', list: true }) }, orm).join(';'));
    await client.query('begin');
    onCleanup(() => client.query('rollback'));
    await client.query(`update person set home_town = 'Hull' where id = 1`);
    assert.equal((await client.query(`select tag from change_log where tag like 'person%'`)).rows, [
      { tag: 'person:list' },
    ]);
  });

  test('what JSON would drop or change in a hand-written loader is named', async () => {
    const find = (entity, where, options) => orm.em.fork().find(entity, where, options);
    const book = (...fields) => find(the.Book, 1, { fields });
    for (const [value, expected] of [
      [await book('title', 'addedAt', 'extra'), undefined],
      [await book('cost'), 'Book.cost is hidden'],
      [await book('cover'), 'Book.cover is bytes'],
      [await book('copies'), 'Book.copies is a bigint'],
      [{ books: await book('shelf') }, 'Book.shelf is a relation that is not populated'],
      [await find(the.Card, 7, { populate: ['person'] }), 'Person.secret is hidden'],
      [{ file: { data: Buffer.of(1) } }, 'file.data is bytes'],
      [[{ id: 1, at: new Date() }], undefined],
    ]) {
      assert.is(findJsonLoss(value)?.slice(0, expected?.length), expected);
    }
  });

  test.run();
}

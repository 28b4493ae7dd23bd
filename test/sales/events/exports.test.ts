import { once } from 'node:events';
import { get } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import * as assert from 'uvu/assert';
import { addActivity } from '../../server/support.js';
import {
  createDatabase,
  eventually,
  onCleanup,
  startInstance,
  suite,
  tokenFor,
} from '../../support/index.js';
import { addSku } from './support.js';

const test = suite('exports');
const UNKNOWN_ID = '7e57ab5e-0000-4000-8000-000000000000';
let db, api, token, large;

const pathOf = (activityId) => `/exports/registrations.csv?activityId=${activityId}`;
const ask = (activityId, keys) =>
  db.query('update activity set questions = $2 where id = $1', [
    activityId,
    JSON.stringify(keys.map((key) => ({ key, label: key, required: false, choices: [] }))),
  ]);

/** A download whose body nobody reads yet. */
async function begin(path) {
  const request = get(api.url + path, { agent: false, headers: { authorization: `Bearer ${token}` } });
  onCleanup(() => void request.destroy());
  return (
    await once(
      request.on('error', () => {}),
      'response',
    )
  )[0];
}

async function download(path) {
  const chunks = await (await begin(path)).toArray();
  return Buffer.concat(chunks).toString();
}

/** More than sockets hold, made without triggers. Three instants, so that pages end among equals. */
async function addLarge() {
  const id = await addActivity(db);
  await ask(id, ['essay']);
  await db.query(`begin; set local session_replication_role = replica;
    insert into registration (activity_id, user_id, status, created_at, answers)
    select '${id}', 'u' || n, case when n = 77 then 'CANCELLED' else 'CONFIRMED' end,
      timestamptz '2030-01-01Z' + n % 3 * interval '1 ms', (select jsonb_build_array(jsonb_build_object('key', 'essay', 'value', repeat('x', 4000))))
    from generate_series(1, 6000) n; commit`);
  return id;
}

test.before(async () => {
  db = await createDatabase();
  await db.query(`alter database ${db.name} set timezone = 'Asia/Kathmandu'`);
  await db.query(`alter database ${db.name} set datestyle = 'SQL, DMY'`);
  [api, token, large] = await Promise.all([
    startInstance({ DATABASE_URL: db.url }),
    tokenFor('admin', ['admin']),
    addLarge(),
  ]);
});

test("registrations have a column for each question, and a user's text stays text", async () => {
  const id = await addActivity(db);
  await ask(id, ['diet', 'email']);
  const rows = [
    [
      '=cmd',
      'Zoë "Z", 李',
      '+z@example.com',
      'CONFIRMED',
      [
        { key: 'email', value: 'a\nb' },
        { key: 'diet', value: ' =1+1' },
      ],
    ],
    [
      '@bo',
      '-2',
      null,
      'CANCELLED',
      [
        { key: 'dropped', value: 'x' },
        { key: 'diet', value: '\t=1' },
      ],
    ],
  ];
  const ids = [];
  for (const [index, [user, name, email, status, answers]] of rows.entries()) {
    const [made] = await db.query(
      `insert into registration (activity_id, user_id, name, email, status, answers, created_at, cancelled_at)
       values ($1, $2, $3, $4, $5, $6, $7, case when $5 = 'CANCELLED' then $7::timestamptz end) returning id`,
      [id, user, name, email, status, JSON.stringify(answers), `2030-01-0${index + 2}T10:00:00.5Z`],
    );
    ids.push(made.id);
  }
  const lines = [
    '\uFEFFid,userId,name,email,status,createdAt,cancelledAt,diet,email (email),dropped\r\n',
    `${ids[0]},'=cmd,"Zoë ""Z"", 李",'+z@example.com,CONFIRMED,2030-01-02T10:00:00.500Z,, '=1+1,"a\nb",\r\n`,
    `${ids[1]},'@bo,-2,,CANCELLED,2030-01-03T10:00:00.500Z,2030-01-03T10:00:00.500Z,"\t'=1",,x\r\n`,
  ];
  assert.is(await download(pathOf(id)), lines.join(''));
  assert.is(await download(`${pathOf(id.toUpperCase())}&status=+cancelled`), lines[0] + lines[2]);
  const { status, headers } = await api.request(pathOf(id), { token, method: 'HEAD' });
  assert.equal([status, headers['cache-control']], [200, 'no-store']);
  assert.match(headers['content-type'], 'text/csv; charset=utf-8');
});

/** Each registration's answers are given as an object. */
async function addAnswered(keys, each) {
  const id = await addActivity(db);
  await ask(id, keys);
  const answers = each.map((one) =>
    JSON.stringify(Object.entries(one).map(([key, value]) => ({ key, value }))),
  );
  await db.query(
    `insert into registration (activity_id, user_id, answers, created_at)
     select $1, 'u' || n, answers, timestamptz '2030-01-01Z' + n * interval '1 s'
     from unnest($2::jsonb[]) with ordinality as given (answers, n)`,
    [id, answers],
  );
  return id;
}

test('no cell is a formula, whichever separator the file is opened with, and a plain number stays one', async () => {
  const starts = ['', 'vegan;', 'a,', 'a\t', 'a|', 'a\n', 'a\r', 'a\u2028', 'a ', ';;'];
  const formulas = ['=1+2', '+A1', '-3+2', '@SUM(1)', '＝1'];
  const typed = starts.flatMap((start) =>
    ['', ' ', '"', '" ', '\u00a0', '\u200b'].flatMap((gap) => formulas.map((end) => start + gap + end)),
  );
  const plain = ['-3', '-0.5', 'well-done', 'a - b = c', 'a@example.com', 'call +44 20', 'size -3'];
  const key = 'diet;=1+2';
  const id = await addAnswered(
    [key],
    [...plain, ...typed].map((value) => ({ [key]: value })),
  );
  const file = await download(pathOf(id));

  // Quotes protect nothing under another separator, so this splits without regard to them.
  for (const separator of ',;\t|') {
    const cells = file.split(new RegExp(`[${separator}\r\n\u2028]`));
    const signed = cells.filter((cell) => /^[\s"\u200b]*[=+\-@＝]/.test(cell));
    assert.equal(signed, separator === ',' ? ['-3', '-0.5'] : []);
  }
  const words = file.split(/[ \r\n]/).filter((word) => /^["\u200b]*[=+\-@＝]./.test(word));
  assert.equal(words, ['+44', '-3']);

  const answers = Array.from(file.matchAll(/Z,,(.*?)\r\n/gs), ([, cell]) => cell);
  assert.equal(answers.splice(0, plain.length), plain);
  const unquoted = (cell) => cell.replace(/^"(.*)"$/s, '$1').replaceAll('""', '"');
  assert.equal(
    answers.map((cell) => unquoted(cell).replace("'", '')),
    typed,
  );
});

test('a question that was removed keeps its column, even if only the last of many rows answers it', async () => {
  const id = await addAnswered([], [{ size: 'M' }, ...Array(1200).fill({}), { name: 'Bo', age: '7' }]);
  const lines = (await download(pathOf(id))).trim().split('\r\n');
  assert.is(lines[0], 'id,userId,name,email,status,createdAt,cancelledAt,age,name (name),size');
  assert.equal(
    [lines.length, lines[1].split('Z')[1], lines.at(-1).split('Z')[1]],
    [1203, ',,,,M', ',,7,Bo,'],
  );
});

test('headings are labels in any script, told apart where they are alike, and a former question keeps its own', async () => {
  const id = await addAnswered([], [{ a: '1', b: '2', c: '3', d: '4', e: '5', old: '6' }]);
  const labelled = (labels) => JSON.stringify(Object.entries(labels).map(([key, label]) => ({ key, label })));
  await db.query('update activity set questions = $2, former_questions = $3 where id = $1', [
    id,
    labelled({ a: 'الحمية', b: '尺寸', c: '尺寸', d: 'Name', e: '尺寸 (b)' }),
    labelled({ unanswered: 'Never', old: '=Größe' }),
  ]);
  const [headings, row] = (await download(pathOf(id))).split('\r\n').map((line) => line.split(',').slice(7));
  assert.equal(headings, ['الحمية', '尺寸 (b 2)', '尺寸 (c)', 'Name (d)', '尺寸 (b)', "'=Größe"]);
  assert.equal(row, [...'123456']);
});

/** The wanted columns of each row, for a file that has no quoted cell. */
async function columnsOf(path, wanted) {
  const [headings, ...rows] = (await download(path))
    .trim()
    .split('\r\n')
    .map((line) => line.split(','));
  return rows.map((row) => wanted.map((name) => row[headings.indexOf(name)]).join());
}

test('a waitlist has its people in order of arrival, with their numbers in the line once it is drawn', async () => {
  const { skuId, productId } = await addSku(db);
  await db.query(`update product set questions = '[{"key": "size", "label": "Size"}]' where id = '${productId}';
    update sku set opens_at = now() + interval '1 day', paused = true where id = '${skuId}';
    insert into waitlist (sale_id, sku_id, mode, seed) values ('${skuId}', '${skuId}', 'DRAW', 'seed');
    insert into waitlist_entry (sale_id, user_id, name, ticket, early, status, removed, answers)
    select '${skuId}', 'u' || n, 'N' || n, n, n <= 600, case when n = 2 then 'LEFT' else 'WAITING' end, n = 2,
      jsonb_build_array(jsonb_build_object('key', 'size', 'value', n::text))
    from generate_series(1, 601) n`);
  const path = `/exports/waitlist.csv?saleId=${skuId}`;
  const wanted = ['userId', 'name', 'status', 'numberInLine', 'removed', 'Size'];
  const before = await columnsOf(path, wanted);
  assert.equal(
    [before.length, before[0], before[600]],
    [601, 'u1,N1,WAITING,,false,1', 'u601,N601,WAITING,,false,601'],
  );

  await db.query(`update sku set opens_at = now() where id = '${skuId}'`);
  await eventually(
    async () => (await db.query(`select from waitlist where sale_id = '${skuId}' and drawn`)).length > 0,
  );
  const drawn =
    await db.query(`select concat(user_id, ',', row_number() over (order by not early, sha256(convert_to('seed:' || id, 'UTF8')))) as line
    from waitlist_entry where sale_id = '${skuId}' and status = 'WAITING' order by ticket`);
  assert.equal(
    await columnsOf(`${path}&status=waiting`, ['userId', 'numberInLine']),
    drawn.map(({ line }) => line),
  );
  assert.equal(await columnsOf(`${path}&status=LEFT`, wanted), ['u2,N2,LEFT,,true,2']);
  assert.equal(await columnsOf(`/exports/waitlist.csv?saleId=${large}`, wanted), []);
});

test('large rows are read a few at a time', async () => {
  const keys = Array.from({ length: 20 }, (_, n) => `q${n}`);
  const id = await addAnswered(
    keys,
    Array(50).fill(Object.fromEntries(keys.map((key) => [key, '海'.repeat(1000)]))),
  );
  await db.statements.reset();
  assert.is((await download(pathOf(id))).match(/海{1000}/g).length, 50 * 20);
  assert.is(await db.statements.count(/recursive page/), 10 + 1);
});

test("orders are of all a product's SKUs, and a hold that has ended is EXPIRED before it is swept", async () => {
  const { skuId, productId } = await addSku(db);
  const [red] = await db.query(
    `insert into sku (product_id, name, price_cents) values ($1, 'Red', 1) returning id`,
    [productId],
  );
  const sweeper = await db.connect();
  await sweeper.query('begin; select from sku_stock for update');
  await db.query(`insert into sku_order (sku_id, user_id, status, quantity, unit_price_cents, expires_at, reference) values
    ('${red.id}', 'paid', 'CONFIRMED', 2, 700, null, 'pi_1'), ('${skuId}', 'late', 'HELD', 1, 500, now(), null)`);
  await db.query(`update product set questions = '[{"key": "diet", "label": "Diet"}]' where id = '${productId}';
    update sku_order set answers = '[{"key": "diet", "value": "Fish"}]' where sku_id = '${red.id}'`);
  const wanted = 'userId name status skuName quantity unitPriceCents reference expiresAt Diet'.split(' ');
  const read = (status) => columnsOf(`/exports/orders.csv?productId=${productId}&status=${status}`, wanted);
  assert.equal(await columnsOf(`/exports/orders.csv?skuId=${red.id}`, wanted), await read('CONFIRMED'));
  assert.equal(await read(''), ['late,,EXPIRED,Blue,1,500,,,', 'paid,,CONFIRMED,Red,2,700,pi_1,,Fish']);
  assert.equal([await read('HELD'), (await read('EXPIRED')).length], [[], 1]);
});

test('what cannot be exported says why', async () => {
  for (const [path, given, status, message] of [
    [pathOf(large), undefined, 401, /token/],
    [pathOf(large), 'nonsense', 401, /token/],
    [pathOf(large), await tokenFor('till', ['payments']), 403, /admin/],
    ['/exports/orders.csv', token, 400, /productId/],
    [`${pathOf(large)}&Status=CONFIRMED`, token, 400, /status/],
    [`${pathOf(large)}&status=CONFIRMED&status=CANCELLED`, token, 400, /once/],
    [`${pathOf(large)}&status=HELD`, token, 400, /CONFIRMED, CANCELLED/],
    [`/exports/orders.csv?productId=${UNKNOWN_ID}&skuId=${UNKNOWN_ID}`, token, 400, /productId or skuId/],
    [`/exports/waitlist.csv?saleId=${UNKNOWN_ID}`, token, 404, /No activity or SKU/],
    [pathOf('nonsense'), token, 404, /No activity/],
    [`/exports/orders.csv?productId=${UNKNOWN_ID}`, token, 404, /No product/],
  ]) {
    const reply = await api.request(path, { token: given });
    assert.is(reply.status, status, path);
    assert.match(reply.text, message);
  }
  const old = connect(Number(new URL(api.url).port), '127.0.0.1');
  old.write(`GET ${pathOf(large)} HTTP/1.0\r\nauthorization: Bearer ${token}\r\n\r\n`);
  assert.match(await text(old), /^HTTP\/1.1 505.*proxy_http_version/s);
});

test('a slow client holds no transaction and has little read ahead for it, and then gets every row once', async () => {
  await db.statements.reset();
  const reply = await begin(pathOf(large));
  await eventually(async () => (await db.statements.count(/recursive page/)) > 0);
  assert.is((await download(`${pathOf(large)}&status=CANCELLED`)).split('\r\n').length, 3);
  // That one took 95 pages, and the slow one's socket holds a few megabytes.
  assert.ok((await db.statements.count(/recursive page/)) <= 95 + 50);
  const open = `select from pg_stat_activity where datname = current_database() and state = 'idle in transaction'`;
  await eventually(async () => (await db.query(open)).length === 0);
  const users = (await text(reply)).match(/,u\d+,/g);
  assert.equal([users.length, new Set(users).size], [6000, 6000]);
});

test('only a few run at once, and one that its client leaves frees its place', async () => {
  const replies = await Promise.all([1, 2, 3, 4].map(() => begin(pathOf(large))));
  const statusOfNext = async () => (await api.request(pathOf(large), { token, method: 'HEAD' })).status;
  assert.is(await statusOfNext(), 503);
  replies[0].destroy();
  await eventually(async () => (await statusOfNext()) === 200);
});

test('one that fails part-way, or whose activity is deleted, ends in an error', async () => {
  for (const [fault, repair] of [
    ['alter table registration rename answers to gone', 'alter table registration rename gone to answers'],
    [`delete from activity where id = '${large}'`, 'select'],
  ]) {
    const reply = await begin(pathOf(large));
    assert.is(reply.statusCode, 200);
    await db.query(fault);
    assert.is(await text(reply).catch((error) => error.code), 'ECONNRESET');
    await db.query(repair);
  }
});

test.run();

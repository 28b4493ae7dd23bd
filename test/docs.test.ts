/** The docs' snippets run, or are excerpts of code that other tests run, and their links lead somewhere. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isExecutableDefinitionNode, parse, print } from 'graphql';
import * as assert from 'uvu/assert';
import { addSampleData, SAMPLE_ACTIVITY_ID } from '../src/sales/demo/sample-data.js';
import { auditOf, openOrm } from './sales/orm.js';
import { createDatabase, ROOT, startInstance, suite, tokenFor } from './support/index.js';

const test = suite('docs');
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const pages = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'examples')).map((name) => `examples/${name}/README.md`),
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? [`docs/${name}`] : [])),
];

/** Their operations need other data, and test/package runs them. */
const HAVE_OWN_TESTS = /^examples|^docs\/sales\.md$/;

function blocks(...languages) {
  const found = pages.flatMap((page) =>
    Array.from(
      read(page).matchAll(/(?:<!-- from: (\S+) -->\n)?^```(\w*)\n(.*?)^```/gms),
      ([, from, language, code]) => ({ page, from, language, code }),
    ),
  );
  const wanted = found.filter(
    ({ language, page }) =>
      languages.includes(language) && (language !== 'graphql' || !HAVE_OWN_TESTS.test(page)),
  );
  assert.ok(wanted.length > 0);
  return wanted;
}

let db, instance;

test.before(async () => {
  db = await createDatabase();
  await addSampleData(await openOrm(db.url));
  instance = await startInstance({ DATABASE_URL: db.url });
});

test('code is quoted from the file that it names', () => {
  const flat = (text) => text.replace(/^ +/gm, '').trim();
  for (const { page, from, code } of blocks('ts', 'js', 'graphqls', 'diff')) {
    assert.ok(from, `${page} has code that names no file:\n${code}`);
    assert.ok(flat(read(from)).includes(flat(code)), `${page} quotes what ${from} does not have:\n${code}`);
  }
});

test('the guide shows the whole change to the Apollo example', () => {
  const sorted = (text) => text.split('\n').sort();
  const shown = blocks('diff').map(({ code }) => code);
  assert.equal(sorted(shown.join('')), sorted(read('examples/apollo/change.diff')));
});

test('operations run against the sample data, and definitions match the schema', async () => {
  const token = await tokenFor('admin', ['admin']);
  const fieldsOf = (document) =>
    document.definitions.flatMap(({ name, fields = [] }) =>
      fields.map((field) => `${name.value}.${print({ ...field, description: undefined })}`),
    );
  const declared = fieldsOf(parse(read('schema.graphql')));
  for (const { page, code } of blocks('graphql')) {
    const document = parse(code);
    for (const field of fieldsOf(document)) assert.ok(declared.includes(field), `${page}: ${field}`);
    if (!document.definitions.some(isExecutableDefinitionNode)) continue;
    // Asked for as a stream, so that a subscription is read like the rest: by its first event.
    const response = await fetch(`${instance.url}/graphql`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${token}`,
        'content-type': 'application/json',
        accept: 'text/event-stream',
      },
      body: JSON.stringify({ query: code }),
    });
    let text = '';
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream()))
      if (/^data: .*\n/m.test((text += chunk))) break;
    const { data, errors } = JSON.parse(/^data: (.*)/m.exec(text)[1]);
    assert.equal(errors, undefined, `${page}: ${text}`);
    assert.not.match(JSON.stringify(data), /NOT_FOUND|^{"\w+":null/, `${page}: ${text}`);
  }
});

test('SQL runs, and leaves the counters right', async () => {
  const register = `mutation { register(idempotencyKey: "k", activityId: "${SAMPLE_ACTIVITY_ID}") { outcome } }`;
  await instance.gql(register, {}, { token: await tokenFor('ada') });
  for (const { code } of blocks('sql')) await db.query(code);
  assert.equal(await db.query(`select status from registration where user_id = 'ada'`), [
    { status: 'CANCELLED' },
  ]);
  assert.equal(await auditOf(db.url), []);
});

test('links lead to files and headings that exist', () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  for (const page of pages) {
    for (const [link, file, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(join(ROOT, target)), `${page}: ${link}`);
      if (!anchor) continue;
      const headings = Array.from(read(target).matchAll(/^#+ (.*)/gm), ([, heading]) => anchorOf(heading));
      assert.ok(headings.includes(anchor), `${page}: ${link}`);
    }
  }
});

test.run();

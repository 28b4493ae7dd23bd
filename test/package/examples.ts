/** The examples, as their tests start and try them, wherever they are installed. */
import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createClient } from 'graphql-sse';
import * as assert from 'uvu/assert';
import {
  createDatabase,
  eventually,
  httpClient,
  JWT_SECRET,
  onCleanup,
  ROOT,
  sharedRedis,
  spawnNode,
  tokenFor,
} from '../support/index.js';

export function copyExamples(folder: string, names: string[]): void {
  const filter = (path: string) => !/examples\/\w+\/(node_modules|dist)/.test(path);
  for (const name of names)
    cpSync(join(ROOT, 'examples', name), join(folder, name), { recursive: true, filter });
}

/** `args` run an example's main module. */
async function start(args: string[], { empty, redis }: { empty: boolean; redis: boolean }) {
  const database = await createDatabase({ empty });
  const env = {
    PORT: '0',
    WARM_UP_SECONDS: '0',
    JWT_SECRET,
    DATABASE_URL: database.url,
    REDIS_PREFIX: database.name,
  };
  // MikroORM compares the versions of the packages that it finds from the working folder.
  const cwd = dirname(args.at(-1)!);
  const child = spawnNode(args, { cwd, env: { ...env, REDIS_URL: redis ? sharedRedis().url : undefined } });
  const url = (await child.line(/^Listening at/)).split(' ').at(-1)!;
  return { ...child, ...httpClient(url), url, database };
}

type Example = Awaited<ReturnType<typeof start>>;

/** No example calls `process.exit`, so it ends only if nothing is left running. */
const assertStops = async (example: Example) => assert.equal(await example.stop(), { code: 0, signal: null });

async function assertCached({ database, gql }: Example, query: string, tables: RegExp): Promise<void> {
  // A load that raced the last write is made once more.
  await eventually(async () => {
    await database.statements.reset();
    assert.not((await gql(query)).errors);
    assert.is(await database.statements.count(tables), 0, 'the page is cached');
  });
}

/** The events before and after a change by plain SQL. */
async function watch({ url, database }: Example, query: string, change: string) {
  const sse = createClient({ url, retryAttempts: 0 });
  onCleanup(() => sse.dispose());
  const events = sse.iterate({ query });
  const before = (await events.next()).value.data;
  await database.query(change);
  const after = (await events.next()).value.data;
  await events.return!();
  return [before, after];
}

async function tryPlugin(args: string[]): Promise<void> {
  const notes = await start(args, { empty: true, redis: true });
  const ADD = 'mutation { addNote(idempotencyKey: "a", text: "Hello") { id replayed } }';
  const NOTE = '{ note(id: 1) { text author } }';
  const add = async () => (await notes.gql(ADD, {}, { headers: { 'x-user': 'ada' } })).data.addNote;

  assert.equal(await notes.gql(NOTE), { data: { note: null } });
  assert.equal(await add(), { id: '1', replayed: false });
  assert.equal(await add(), { id: '1', replayed: true });
  assert.equal(await notes.gql(NOTE), { data: { note: { text: 'Hello', author: 'ada' } } });
  await assertCached(notes, NOTE, /from "note"/);
  assert.equal(
    await watch(notes, 'subscription { noteChanged(id: 1) { text } }', `update note set text = 'Edited'`),
    [{ noteChanged: { text: 'Hello' } }, { noteChanged: { text: 'Edited' } }],
  );
  await assertStops(notes);
}

const PUBLISH = `mutation ($key: String!, $slug: String!) {
  publish(idempotencyKey: $key, slug: $slug, title: "Hello") { outcome replayed post { id slug author } }
}`;
const COMMENT = `mutation ($slug: String!) {
  comment(idempotencyKey: "c", slug: $slug, text: "First?") { outcome post { comments { text } } }
}`;
const FRONT = `{ posts { title comments { text } } postBySlug(slug: " Hello") { id } post(id: "01") { slug } }`;

/** Uses every loader and mutation. */
async function tryBlog(args: string[]): Promise<void> {
  const blog = await start(args, { empty: true, redis: false });
  const { database } = blog;
  const ada = { token: await tokenFor('ada') };
  const publish = async (key, slug) => (await blog.gql(PUBLISH, { key, slug }, ada)).data.publish;
  const comment = async (slug) => (await blog.gql(COMMENT, { slug }, ada)).data.comment;
  assert.equal(await blog.gql(FRONT), { data: { posts: [], postBySlug: null, post: null } });

  const post = { id: '1', slug: 'hello', author: 'ada' };
  assert.equal(await publish('a', 'Hello'), { outcome: 'OK', replayed: false, post });
  assert.equal(await publish('a', 'Hello'), { outcome: 'OK', replayed: true, post });
  assert.equal(await publish('b', 'hello'), { outcome: 'SLUG_TAKEN', replayed: false, post: null });
  assert.equal(await comment('missing'), { outcome: 'NOT_FOUND', post: null });
  const comments = [{ text: 'First?' }];
  assert.equal(await comment('hello'), { outcome: 'OK', post: { comments } });
  assert.equal(await comment('hello'), { outcome: 'OK', post: { comments } });

  assert.equal(await blog.gql(FRONT), {
    data: { posts: [{ title: 'Hello', comments }], postBySlug: { id: '1' }, post: { slug: 'hello' } },
  });
  assert.equal(await blog.gql('{ commentCount }'), { data: { commentCount: 1 } });

  await assertCached(blog, FRONT, /from "(post|comment)"/);
  assert.is((await blog.gql('{ posts(first: 101) { id } }')).errors[0].message, 'first must be 1 to 100.');

  await database.query(`update post set title = 'Edited', slug = 'moved'`);
  await eventually(async () =>
    assert.equal(await blog.gql(FRONT), {
      data: { posts: [{ title: 'Edited', comments }], postBySlug: null, post: { slug: 'moved' } },
    }),
  );
  assert.equal(
    await watch(blog, 'subscription { postChanged(id: 1) { comments { text } } }', 'delete from comment'),
    [{ postChanged: { comments } }, { postChanged: { comments: [] } }],
  );
  await assertStops(blog);
}

const CREATE =
  'mutation Create { createProduct(idempotencyKey: "p", input: { name: "Kettle" }) { product { id } } }';
const REVIEW = `mutation Review($key: String!, $id: ID!) {
  addReview(idempotencyKey: $key, productId: $id, stars: 5) { outcome replayed review { id product { name } } }
}`;
const PRODUCTS = '{ products { nodes { reviews { stars } } } }';

/** On a database that has only the sales so far. */
async function tryReviews(args: string[]): Promise<void> {
  const shop = await start(args, { empty: false, redis: true });
  const ada = { token: await tokenFor('ada', ['admin']), headers: { 'x-client': 'app' } };
  const { id } = (await shop.gql(CREATE, {}, ada)).data.createProduct.product;
  const add = async (key, id) => (await shop.gql(REVIEW, { key, id }, ada)).data.addReview;
  const listed = async () => (await shop.gql(PRODUCTS)).data.products.nodes[0].reviews;
  assert.equal(await listed(), []);

  const { review, ...first } = await add('a', id);
  assert.equal([first, review.product], [{ outcome: 'OK', replayed: false }, { name: 'Kettle' }]);
  assert.equal(await add('a', id), { outcome: 'OK', replayed: true, review });
  assert.equal(await add('b', id), { outcome: 'ALREADY_REVIEWED', replayed: false, review: null });
  for (const absent of [review.id, 'no id']) assert.is((await add('c', absent)).outcome, 'NOT_FOUND');

  const NODE = `{ node(id: "${review.id}") { ... on Review { stars } } }`;
  assert.equal(await shop.gql(NODE), { data: { node: { stars: 5 } } });
  assert.equal(await listed(), [{ stars: 5 }]);
  await assertCached(shop, PRODUCTS, /from "?review/);
  await shop.database.query('update review set stars = 2');
  await eventually(async () => assert.equal(await listed(), [{ stars: 2 }]));

  await shop.gql(`mutation Delete { deleteProduct(idempotencyKey: "d", id: "${id}") { outcome } }`, {}, ada);
  assert.equal(await shop.gql(NODE), { data: { node: null } });

  await assertStops(shop);
  assert.equal(
    shop.logs.filter((line) => line.includes('"msg":"mutation"')).map((line) => JSON.parse(line)),
    ['Create', ...Array(5).fill('Review'), 'Delete'].map((name) => ({
      msg: 'mutation',
      name,
      client: 'app',
    })),
  );
}

/** By folder. Each takes the arguments with which Node runs that example. */
export const EXAMPLES = { plugin: tryPlugin, blog: tryBlog, reviews: tryReviews };

const UNIT_TESTS = { blog: 3, reviews: 2, rentals: 2 };

/** Runs these examples' own tests, all in one process. `fileOf` finds one from its path without an extension. */
export async function tryUnitTests(
  names: string[],
  flags: string[],
  fileOf: (path: string) => string,
): Promise<void> {
  const tested = names.filter((name) => name in UNIT_TESTS);
  const [main, ...others] = tested.map((name) => fileOf(`${name}/src/${name}.test`));
  const child = spawnNode([
    ...flags,
    '--test-reporter=tap',
    ...others.flatMap((file) => ['--import', file]),
    main!,
  ]);
  assert.is((await child.exited()).code, 0);
  assert.ok(child.logs.includes(`# pass ${tested.reduce((sum, name) => sum + UNIT_TESTS[name], 0)}`));
}

/** The example app, as its tests start and try it, wherever it is installed. */
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { type Database, eventually, httpClient, ROOT, spawnNode } from '../support/index.js';

export function copyBlog(folder: string): void {
  const filter = (path: string) => !/examples\/blog\/(node_modules|dist)/.test(path);
  cpSync(join(ROOT, 'examples', 'blog'), folder, { recursive: true, filter });
}

export async function startBlog(cwd: string, args: string[], env: NodeJS.ProcessEnv) {
  const child = spawnNode(args, { cwd, env: { PORT: '0', ...env } });
  const url = (await child.line(/The blog is at/)).split(' ').at(-1)!;
  return { ...child, ...httpClient(url), url };
}

type Blog = Awaited<ReturnType<typeof startBlog>>;

const ADA = { headers: { 'x-user': 'ada' } };
const NO_CACHE = { headers: { 'cache-control': 'no-cache' } };
const PUBLISH = `mutation ($key: String!, $slug: String!) {
  publish(idempotencyKey: $key, slug: $slug, title: "Hello") { outcome replayed post { id slug author } }
}`;
const COMMENT = `mutation ($slug: String!) {
  comment(idempotencyKey: "c", slug: $slug, text: "First?") { outcome post { comments { text } } }
}`;
const FRONT = `{ posts { title comments { text } } postBySlug(slug: " Hello") { id } post(id: "01") { slug } }`;

/** Uses every loader and mutation, on an empty blog. `reader` may be another instance than `writer`. */
export async function tryBlog(database: Database, writer: Blog, reader = writer): Promise<void> {
  const publish = async (key, slug) => (await writer.gql(PUBLISH, { key, slug }, ADA)).data.publish;
  const comment = async (slug) => (await writer.gql(COMMENT, { slug }, ADA)).data.comment;
  assert.equal(await reader.gql(FRONT), { data: { posts: [], postBySlug: null, post: null } });

  const post = { id: '1', slug: 'hello', author: 'ada' };
  assert.equal(await publish('a', 'Hello'), { outcome: 'OK', replayed: false, post });
  assert.equal(await publish('a', 'Hello'), { outcome: 'OK', replayed: true, post });
  assert.equal(await publish('b', 'hello'), { outcome: 'SLUG_TAKEN', replayed: false, post: null });
  assert.equal(await comment('missing'), { outcome: 'NOT_FOUND', post: null });
  const comments = [{ text: 'First?' }];
  assert.equal(await comment('hello'), { outcome: 'OK', post: { comments } });
  assert.equal(await comment('hello'), { outcome: 'OK', post: { comments } });

  assert.equal(await reader.gql(FRONT, {}, NO_CACHE), {
    data: { posts: [{ title: 'Hello', comments }], postBySlug: { id: '1' }, post: { slug: 'hello' } },
  });
  assert.equal(await reader.gql('{ commentCount }'), { data: { commentCount: 1 } });

  await database.statements.reset();
  await reader.gql(FRONT);
  assert.is(await database.statements.count(/from "(post|comment)"/), 0, 'the page is cached');

  await database.query(`update post set title = 'Edited', slug = 'moved'`);
  await eventually(async () =>
    assert.equal(await reader.gql(FRONT), {
      data: { posts: [{ title: 'Edited', comments }], postBySlug: null, post: { slug: 'moved' } },
    }),
  );
}

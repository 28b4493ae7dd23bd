import { defineLoader, indexBy } from 'breakwater';
import { Comment, Post } from './entities.js';

const post = defineLoader({
  name: 'post',
  reads: { table: 'post', by: 'id', key: 'integer' },
  load: async (ids, em) => indexBy(await em.find(Post, { id: ids }), (post) => post.id),
});

const postBySlug = defineLoader({
  name: 'postBySlug',
  reads: { table: 'post', by: 'slug', key: 'text' },
  load: async (slugs, em) => indexBy(await em.find(Post, { slug: slugs }), (post) => post.slug),
});

/** Ids only: a list is outdated when posts come and go, not when one is edited. */
const newestPostIds = defineLoader({
  name: 'newestPostIds',
  reads: { table: 'post', list: true },
  async load(counts: number[], em) {
    const posts = await em.findAll(Post, {
      fields: ['id'],
      orderBy: { id: 'desc' },
      limit: Math.max(...counts),
    });
    return new Map(counts.map((count) => [count, posts.slice(0, count).map((post) => post.id)]));
  },
});

interface CommentPage {
  postId: number;
  limit: number;
}

const newestComments = defineLoader({
  name: 'newestComments',
  reads: { table: 'comment', by: 'post_id', key: 'integer', of: (page: CommentPage) => page.postId },
  async load(pages: CommentPage[], em) {
    const found = new Map<CommentPage, Comment[]>();
    for (const page of pages) {
      found.set(
        page,
        await em.find(Comment, { postId: page.postId }, { orderBy: { id: 'desc' }, limit: page.limit }),
      );
    }
    return found;
  },
});

/** Every comment would outdate this, and nobody minds if it is a minute behind. */
const commentCount = defineLoader({
  name: 'commentCount',
  reads: { cachedByTimeAlone: true },
  load: async (_keys: 'all'[], em) => new Map([['all' as const, await em.count(Comment)]]),
});

export const loaders = { post, postBySlug, newestPostIds, newestComments, commentCount };

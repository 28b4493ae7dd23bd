import { badInput, type BreakwaterContext, directiveTypeDefs, isStorableText, live } from 'breakwater';
import { createSchema } from 'graphql-yoga';
import { Comment, Post } from './entities.js';
import type { loaders } from './loaders.js';

type Context = BreakwaterContext<typeof loaders>;

const typeDefs = /* GraphQL */ `
  type Query {
    post(id: ID!): Post @cache(ttlSeconds: 3600, bloom: true)
    postBySlug(slug: String!): Post @cache(ttlSeconds: 3600, bloom: true)
    posts(first: Int! = 10): [Post!]! @cache(ttlSeconds: 300)
    commentCount: Int! @cache(ttlSeconds: 60)
  }

  type Mutation {
    publish(idempotencyKey: String!, slug: String!, title: String!): PostPayload @idempotent
    comment(idempotencyKey: String!, slug: String!, text: String!): PostPayload
      @idempotent
      @rateLimit(max: 10, windowSeconds: 60)
  }

  type Subscription {
    postChanged(id: ID!): Post @cache(ttlSeconds: 3600)
  }

  type Post {
    id: ID!
    slug: String!
    title: String!
    author: String!
    comments(first: Int! = 10): [Comment!]! @cache(ttlSeconds: 300)
  }

  type Comment {
    id: ID!
    text: String!
    author: String!
  }

  enum Outcome {
    OK
    NOT_FOUND
    SLUG_TAKEN
  }

  type PostPayload {
    outcome: Outcome!
    replayed: Boolean!
    post: Post @cache(ttlSeconds: 3600)
  }
`;

function checkedText(name: string, text: string): string {
  if (text.trim() && text.length <= 500 && isStorableText(text)) return text.trim();
  throw badInput(`${name} must be 1 to 500 characters of text.`);
}

function checkedCount(first: number): number {
  if (first >= 1 && first <= 100) return first;
  throw badInput('first must be 1 to 100.');
}

// Breakwater compares text keys exactly, as Postgres does.
const slugOf = (text: string): string => checkedText('slug', text).toLowerCase();

const post = (_: unknown, { id }: { id: string }, { loaders }: Context) => loaders.post.load(id);

export const schema = createSchema<Context>({
  typeDefs: [directiveTypeDefs, typeDefs],
  resolvers: {
    Query: {
      post,
      postBySlug: (_, { slug }, { loaders }) => loaders.postBySlug.load(slugOf(slug)),
      async posts(_, { first }, { loaders }) {
        const ids = await loaders.newestPostIds.load(checkedCount(first));
        // A post may be deleted between the two loads.
        return (await loaders.post.loadMany(ids ?? [])).filter(Boolean);
      },
      commentCount: (_, _args, { loaders }) => loaders.commentCount.load('all'),
    },

    Post: {
      comments: ({ id }: Post, { first }, { loaders }) =>
        loaders.newestComments.load({ postId: id, limit: checkedCount(first) }),
    },

    Mutation: {
      async publish(_, { slug, title }, { em, caller }) {
        const row = { slug: slugOf(slug), title: checkedText('title', title), author: caller()!.id };
        const { row: inserted } = await em.qb(Post).insert(row).onConflict('slug').ignore().execute('run');
        return inserted ? { outcome: 'OK', postId: inserted.id } : { outcome: 'SLUG_TAKEN' };
      },
      async comment(_, { slug, text }, { em, caller }) {
        const post = await em.findOne(Post, { slug: slugOf(slug) });
        if (!post) return { outcome: 'NOT_FOUND' };
        em.create(Comment, { postId: post.id, text: checkedText('text', text), author: caller()!.id });
        return { outcome: 'OK', postId: post.id };
      },
    },

    // Runs after the commit, for the first call and for each replay.
    PostPayload: {
      post: ({ postId }: { postId?: number }, _, { loaders }) => (postId ? loaders.post.load(postId) : null),
    },

    Subscription: { postChanged: live(post) },
  },
});

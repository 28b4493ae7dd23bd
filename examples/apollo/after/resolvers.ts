import { GraphQLError } from 'graphql';
import { db, reviews } from './db.js';
import type { Context } from './loaders.js';

type NewReview = { filmId: number; text: string };

export const resolvers = {
  Query: {
    film: (_: unknown, { id }: { id: number }, { loaders }: Context) => loaders.film.load(id),
  },
  Mutation: {
    async addReview(_: unknown, { filmId, text }: NewReview, { userId, loaders }: Context) {
      if (!userId) throw new GraphQLError('Sign in first.');
      if (!(await loaders.film.load(filmId))) throw new GraphQLError('There is no such film.');
      const [review] = await db.insert(reviews).values({ filmId, text, author: userId }).returning();
      loaders.reviews.clear(filmId);
      return review;
    },
  },
  Film: {
    reviews: ({ id }: { id: number }, _: unknown, { loaders }: Context) => loaders.reviews.load(id),
  },
  Review: {
    film: ({ filmId }: NewReview, _: unknown, { loaders }: Context) => loaders.film.load(filmId),
  },
};

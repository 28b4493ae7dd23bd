import { defineFeature } from 'breakwater/server';
import * as commands from './commands.js';
import * as loaders from './loaders.js';
import { type Context, resolvers } from './resolvers.js';
import { typeDefs } from './schema.js';
import { CreateReviews, Review } from './table.js';

export const reviews = defineFeature({
  name: 'reviews',
  typeDefs,
  resolvers,
  loaders,
  commands,
  entities: [Review],
  migrations: [{ name: 'reviews-0001-initial', class: CreateReviews }],
  nodes: { Review: (id, { loaders }: Context) => loaders.review.load(id) },
  // Its resolvers learn the user from caller() alone, and write through context.em alone.
  finishedResponses: true,
  transactionContext: false,
});

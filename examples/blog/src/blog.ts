import { defineFeature } from 'breakwater/server';
import { Comment, Post } from './entities.js';
import { loaders } from './loaders.js';
import { CreateBlog } from './migration.js';
import { resolvers } from './resolvers.js';
import { typeDefs } from './schema.js';

export const blog = defineFeature({
  name: 'blog',
  typeDefs,
  resolvers,
  loaders,
  entities: [Post, Comment],
  migrations: [{ name: 'blog-0001-initial', class: CreateBlog }],
  warmUp: ['{ posts { title } }'],
  graphiqlTabs: { 'Front page': { query: '{ posts { slug title } }' } },
  // Its resolvers learn the user from caller() alone, and write through context.em alone.
  finishedResponses: true,
  transactionContext: false,
});

// `wrapSchema`, in the place of Apollo's response cache in ../peers/apollo.js.
import { ApolloServerPluginCacheControlDisabled } from '@apollo/server/plugin/disabled';
import { serveApollo } from '../peers/shared/apollo.js';
import { breakwater, schema } from './app.js';

await serveApollo({
  schema: breakwater.wrapSchema(schema),
  context: (req) => ({ req }),
  // Apollo's cache hints serve its own cache, and neither server sends their header.
  plugins: [breakwater.apolloPlugin, ApolloServerPluginCacheControlDisabled()],
});

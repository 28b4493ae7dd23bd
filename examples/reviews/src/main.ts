import { sales } from 'breakwater/sales';
import { startServer } from 'breakwater/server';
import { useMutationLog } from './mutation-log.js';
import { reviews } from './reviews.js';

const server = await startServer({
  features: [...sales, reviews],
  plugins: [useMutationLog(console.log)],
  // The plugin checks no access, so a kept answer may skip it.
  finishedResponses: true,
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void server.stop());
console.log(`Listening at ${server.url}/graphql`);

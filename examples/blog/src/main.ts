import { startServer } from 'breakwater/server';
import { blog } from './blog.js';

const server = await startServer({ features: [blog] });
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void server.stop());
console.log(`Listening at ${server.url}/graphql`);

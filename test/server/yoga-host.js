// Like `breakwater serve`, with a plugin that does nothing but put a Yoga in front.
import { sales } from '../../dist/sales/index.js';
import { startServer } from '../../dist/server/public.js';

const server = await startServer({ features: sales, plugins: [{}], finishedResponses: true });
process.on('SIGTERM', () => void server.stop());
console.log(JSON.stringify({ msg: 'listening', url: server.url }));

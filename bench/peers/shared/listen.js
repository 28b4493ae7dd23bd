import { createServer } from 'node:http';

/** The same line that `breakwater serve` logs, so that one launcher starts them all. */
export function announce(server) {
  console.log(JSON.stringify({ msg: 'listening', url: `http://127.0.0.1:${server.address().port}` }));
}

export function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1', () => announce(server));
}

/** For the servers that bring no HTTP layer of their own. */
export const withBody = (handler) => (request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => handler(request, response, chunks));
};

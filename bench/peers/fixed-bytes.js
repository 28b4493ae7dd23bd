// What Node's HTTP server and the load generator cost by themselves.
import { listen, withBody } from './shared/listen.js';

const answer = Buffer.from(process.env.FIXED_ANSWER);
const headers = { 'content-type': 'application/json; charset=utf-8', 'content-length': answer.length };

listen(withBody((_request, response) => response.writeHead(200, headers).end(answer)));

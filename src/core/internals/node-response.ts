import type { ServerResponse } from 'node:http';
import { postgresNow } from '../support/clock.js';

const STATUS_LINES: Record<number, string | undefined> = {
  200: 'HTTP/1.1 200 OK\r\n',
  304: 'HTTP/1.1 304 Not Modified\r\n',
  503: 'HTTP/1.1 503 Service Unavailable\r\n',
};

let ending = { second: 0, date: '', text: '' };

/** The headers that Node adds to a response, and the empty line. Pages count down by `Date`, so it is Postgres's. */
function endOfHead(): typeof ending {
  const second = Math.floor(postgresNow() / 1000);
  if (second !== ending.second) {
    const date = new Date(second * 1000).toUTCString();
    ending = { second, date, text: `Date: ${date}\r\nConnection: keep-alive\r\n\r\n` };
  }
  return ending;
}

/**
 * Sends the bytes of `writeHead(status, headers).end(body, encoding)` with one write to the socket. Node checks
 * each header and writes in two pieces, which was a fifth of a cached read. Node still reads the requests and
 * keeps the connection, and it writes any response that must wait its turn or end the connection. A tracing agent
 * that wraps `response.end` does not see it, but `finish` and `close` are emitted as usual.
 *
 * `headers` has lower-case names and values in turn. Nothing checks them here, so a client's text must have been.
 */
export function writeWhole(
  response: ServerResponse,
  status: number,
  headers: string[],
  body = '',
  encoding: 'latin1' | 'utf8' = 'latin1',
): void {
  const { socket } = response;
  const line = STATUS_LINES[status];
  if (!line || !socket?.writable || !response.shouldKeepAlive || response.hasHeader('connection')) {
    response.writeHead(status, [...headers, 'Date', endOfHead().date]).end(body, encoding);
    return;
  }
  let start = line;
  for (const name of response.getHeaderNames()) {
    const replaced = headers.some((given, index) => index % 2 === 0 && given === name);
    if (!replaced) start += `${name}: ${String(response.getHeader(name))}\r\n`;
  }
  // It is on `finish` that the server gives the socket to the next response.
  socket.write(textOf(start, headers, body), encoding, (error) => error || response.emit('finish'));
}

/** A longer response is not remembered, so that it is freed once it has been sent. */
const MAX_REMEMBERED_LENGTH = 16 * 1024;

let last = { start: '', headers: [] as string[], end: '', head: '', body: '', text: '' };

/** A crowd gets one response again and again, or at least one head. To compare the pieces costs less than to join them. */
function textOf(start: string, headers: string[], body: string): string {
  const end = endOfHead().text;
  let isSameHead = start === last.start && end === last.end && headers.length === last.headers.length;
  for (let index = headers.length - 1; isSameHead && index >= 0; index--)
    isSameHead = headers[index] === last.headers[index];
  if (isSameHead && body === last.body) return last.text;

  let { head } = last;
  if (!isSameHead) {
    head = start;
    for (let index = 0; index < headers.length; index += 2)
      head += `${headers[index]}: ${headers[index + 1]}\r\n`;
    head += end;
  }
  const text = head + body;
  if (text.length <= MAX_REMEMBERED_LENGTH) last = { start, headers, end, head, body, text };
  return text;
}

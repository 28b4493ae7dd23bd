// Writes the response that Yoga and the plugins have made, within the bounds on what waits for a slow client.
import { type ServerResponse, validateHeaderName, validateHeaderValue } from 'node:http';
import { postgresNow } from '../../core/index.js';
import type { Parts } from '../graphql/front-end.js';
import { openEvents } from '../http/events.js';
import type { GraphQLResponse } from '../http/response.js';
import { withinDeadline } from '../limits/deadline.js';
import { maxOf } from '../limits/limits.js';
import type { Unread } from '../limits/unread.js';
import type { Exchange } from './exchange.js';

/** An operation's own deadline comes first, and gives the better answer. */
export const GRACE_MS = 1000;
/** More than the parts of any answer. A plugin's own stream may never end. */
const MAX_HELD_BYTES = 6 * maxOf('answer');

type Head = Record<string, string | string[]>;

/** It throws for a header that cannot be sent, while that can still be answered with an error. */
export function headOf({ headers }: Response): Head {
  const head: Head = { 'cache-control': 'no-store' };
  headers.forEach((value, given) => {
    const name = given.toLowerCase();
    validateHeaderName(name);
    validateHeaderValue(name, value);
    // Node frames the body, and knows whether the connection can stay open.
    if (!/^(connection|content-length|transfer-encoding)$/.test(name))
      head[name] = name === 'set-cookie' ? headers.getSetCookie() : value;
  });
  return head;
}

export const bodyOf = async (response: Response): Promise<Buffer> =>
  response.body ? Buffer.from(await response.arrayBuffer()) : Buffer.alloc(0);

export async function writable(
  { settings, unread }: Parts,
  { request, response: ours }: Exchange,
  response: Response,
): Promise<GraphQLResponse> {
  const { outgoing } = request;
  const { status } = response;
  if (!(status >= 200 && status <= 599)) throw new RangeError(`A response's status cannot be ${status}.`);
  const head = {
    'x-request-id': request.id!,
    date: new Date(postgresNow()).toUTCString(),
    ...headOf(response),
  };
  const facts = {
    body: '',
    byteLength: 0,
    cacheControl: '',
    status,
    refused: ours?.refused,
    isShed: ours?.isShed,
  };

  const stream =
    status === 200 &&
    !response.body &&
    response.headers.get('content-type') === 'text/event-stream' &&
    ours?.stream;
  if (stream) {
    return {
      ...facts,
      write() {
        openEvents(outgoing, head);
        stream();
      },
    };
  }
  if (!response.body || response.headers.has('content-length')) {
    const body = await bodyOf(response);
    const length = status === 204 || status === 304 ? {} : { 'content-length': body.byteLength };
    return {
      ...facts,
      byteLength: body.byteLength,
      write: () => outgoing.writeHead(status, { ...head, ...length }).end(body),
    };
  }

  let write!: () => void;
  const ended = new Promise<void>((resolve) => (write = resolve))
    .then(() => {
      // A later part may read the caller. `no-transform` keeps a proxy from holding parts back to compress them.
      const cacheControl = ours ? {} : { 'cache-control': 'private, no-store, no-transform' };
      outgoing.writeHead(status, { ...head, ...cacheControl, 'x-accel-buffering': 'no' });
      return withinDeadline(pipe(response.body!, outgoing, unread), settings, GRACE_MS);
    })
    .catch(() => void outgoing.destroy());
  return { ...facts, write, ended };
}

/** It does not wait for the client, who could otherwise keep the operation's permit in admission by not reading. */
async function pipe(
  chunks: AsyncIterable<Uint8Array>,
  outgoing: ServerResponse,
  unread: Unread,
): Promise<void> {
  const held: Uint8Array[] = [];
  let heldBytes = 0;
  const flush = (): void => {
    if (held.length > 0) unread.writeEvent(outgoing, Buffer.concat(held.splice(0)));
    heldBytes = 0;
  };
  outgoing.on('drain', flush);
  for await (const chunk of chunks) {
    held.push(chunk);
    if (outgoing.destroyed || (heldBytes += chunk.byteLength) > MAX_HELD_BYTES)
      return void outgoing.destroy();
    if (!outgoing.writableNeedDrain) flush();
  }
  flush();
  outgoing.end();
}

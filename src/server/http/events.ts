// Server-sent events, in graphql-sse's "distinct connections" form. Yoga's writer puts two buffered streams in
// between, which costs memory for each subscriber and gives a slow one a backlog.
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';

const PING_INTERVAL_MS = 12_000;
const PING = ':\n\n';
const COMPLETE = 'event: complete\ndata:\n\n';

export const eventOf = (json: string): string => `event: next\ndata: ${json}\n\n`;

function ping(outgoing: ServerResponse): void {
  if (!outgoing.writableNeedDrain && !outgoing.writableEnded) outgoing.write(PING);
}

export const EVENT_HEADERS = ['content-type', 'text/event-stream', 'x-accel-buffering', 'no'];

/** The comment makes Node send the head at once. */
export const openEvents = (outgoing: ServerResponse, headers: string[] | OutgoingHttpHeaders): void =>
  ping(outgoing.writeHead(200, headers));

/** A whole stream of one event. */
export const onlyEventOf = (json: string): string => PING + eventOf(json) + COMPLETE;

/** Until the response closes, which it must not have done yet. */
export function keepPinging(outgoing: ServerResponse): void {
  const pings = setInterval(ping, PING_INTERVAL_MS, outgoing);
  outgoing.on('close', () => clearInterval(pings));
}

export function endEvents(outgoing: ServerResponse, last = ''): void {
  outgoing.end(last + COMPLETE);
}

import { postgresNow, untilChange, writeWhole } from '../../core/index.js';
import { JSON_TYPE } from './accept.js';
import { atEndOfTick } from './end-of-tick.js';
import { EVENT_HEADERS, onlyEventOf, openEvents } from './events.js';
import type { GraphQLRequest } from './request.js';
import type { GraphQLResponse } from './response.js';

/** A response in the media type that its request accepts. */
interface Reply {
  status: number;
  /** Lower-case names and values in turn. They go over the response's own `headers`. */
  headers: string[];
  body: string;
  byteLength: number;
}

/** Writes every response of /graphql. */
export const respond = atEndOfTick((request: GraphQLRequest, response: GraphQLResponse): void => {
  if (response.write) return response.write();
  const { outgoing } = request;
  const { status, headers, body, byteLength } = replyOf(request, response);
  for (const name in response.headers) outgoing.setHeader(name, response.headers[name]!);
  if (response.stream) {
    openEvents(outgoing, headers);
    return response.stream();
  }
  // Text with as many bytes as characters is ASCII, which Node copies as latin1 without encoding it.
  writeWhole(outgoing, status, headers, body, byteLength === body.length ? 'latin1' : 'utf8');
});

export function replyOf(request: GraphQLRequest, response: GraphQLResponse): Reply {
  const { incoming, accept, settings, id } = request;
  const { etag, status = 200 } = response;
  // A client of events or parts reads a refusal's status, and then its body as JSON.
  const json = response.stream ? undefined : (accept.json ?? (response.refused ? JSON_TYPE : undefined));
  const asEvents = !json && accept.events;
  let { body, byteLength, cacheControl } = response;
  // A stream's later events may read the caller. `no-transform` keeps a proxy from holding them back to compress.
  if (asEvents) cacheControl = `${request.token ? 'private, ' : ''}no-store, no-transform`;

  const headers: string[] = [];
  if (response.changesAt !== undefined && cacheControl.startsWith('public')) {
    cacheControl = untilChange(cacheControl, response.changesAt, postgresNow());
    // `s-maxage` cannot name part of a second, so the whole crowd would come through just before an opening. nginx also
    // takes the last second in which it may serve an answer. Before 1.23, it reads this only ahead of `Cache-Control`.
    if (cacheControl.includes('s-maxage=0'))
      headers.push('x-accel-expires', `@${Math.ceil(response.changesAt / 1000) - 1}`);
  }
  const vary = settings.CORS_ORIGINS.length > 0 ? 'Accept, Origin' : 'Accept';
  headers.push(
    'cache-control',
    cacheControl,
    'vary',
    cacheControl.startsWith('private') ? `${vary}, Authorization` : vary,
  );
  if (id !== undefined) headers.push('x-request-id', id);
  if (status !== 200) headers.push('x-content-type-options', 'nosniff');
  if (asEvents) {
    headers.push(...EVENT_HEADERS);
    if (response.stream) return { status: 200, headers, body: '', byteLength: 0 };
    body = onlyEventOf(body);
    byteLength = Buffer.byteLength(body);
    headers.push('content-length', String(byteLength));
    return { status: 200, headers, body, byteLength };
  }

  if (etag) {
    headers.push('etag', etag);
    if (incoming.method === 'GET' && matches(incoming.headers['if-none-match'], etag))
      return { status: 304, headers, body: '', byteLength: 0 };
  }
  if (!json) {
    body = `\r\n---\r\nContent-Type: ${JSON_TYPE}\r\nContent-Length: ${byteLength}\r\n\r\n${body}\r\n-----\r\n`;
    byteLength = Buffer.byteLength(body);
  }
  headers.push('content-type', json ?? 'multipart/mixed; boundary="-"', 'content-length', String(byteLength));
  return { status, headers, body, byteLength };
}

const strong = (etag: string): string => etag.trim().replace(/^W\//, '');

// A proxy that compresses the body weakens its ETag, so the comparison is the weak one.
export const matches = (header: string | undefined, etag: string): boolean =>
  header !== undefined && (header === '*' || header.split(',').some((tag) => strong(tag) === strong(etag)));

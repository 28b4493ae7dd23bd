import { LRUCache } from 'lru-cache';
import Negotiator from 'negotiator';

export const JSON_TYPE = 'application/json; charset=utf-8';
const JSON_TYPES = [JSON_TYPE, 'application/graphql-response+json; charset=utf-8'];

/** The media types that a client accepts. A single result is sent as the first of these that is set. */
export interface Accepted {
  /** The `Content-Type` that it likes best. */
  json: string | undefined;
  events: boolean;
  multipart: boolean;
  /** Asked for by name, as a browser does. */
  html: boolean;
}

const seen = new LRUCache<string, Accepted>({ max: 100 });

export function accepted(header: string | undefined): Accepted {
  header ||= '*/*';
  const known = seen.get(header);
  if (known) return known;

  // A range with a parameter that we do not know, such as Apollo's `deferSpec`, would match nothing.
  const accept = header.toLowerCase().replace(/;(?!\s*(q|charset)=)[^;,]*/g, '');
  const negotiator = new Negotiator({ headers: { accept } });
  const result = {
    json: negotiator.mediaType(JSON_TYPES),
    events: Boolean(negotiator.mediaType(['text/event-stream; charset=utf-8'])),
    multipart: Boolean(negotiator.mediaType(['multipart/mixed; charset=utf-8'])),
    html: negotiator.mediaTypes().includes('text/html'),
  };
  seen.set(header, result);
  return result;
}

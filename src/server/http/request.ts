import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { asksForNoCache, type DivertibleRequest, type Span, TRACE_HEADER } from '../../core/index.js';
import type { VerifiedToken } from '../auth/tokens.js';
import type { Permit } from '../limits/permit.js';
import type { Settings } from '../settings.js';
import { type Accepted, accepted } from './accept.js';
import { addressOf } from './address.js';

const REQUEST_ID = /^[\w.:=+/@-]{1,128}$/;

type BodyType = 'json' | 'graphql' | 'form';

function bodyTypeOf(contentType = ''): BodyType | undefined {
  if (contentType === 'application/json') return 'json';
  if (/^application\/(graphql\+)?json\s*([;,]|$)/i.test(contentType)) return 'json';
  if (/^application\/graphql\s*([;,]|$)/i.test(contentType)) return 'graphql';
  return /^application\/x-www-form-urlencoded\s*([;,]|$)/i.test(contentType) ? 'form' : undefined;
}

/** A request to /graphql. Every field is set here, so that all have one shape and the code that reads them is fast. */
export class GraphQLRequest {
  readonly startedAtMs = performance.now();
  readonly accept: Accepted;
  readonly address: string;
  /** Undefined but for a POST of a type that we read. */
  readonly bodyType: BodyType | undefined;
  readonly noCache: boolean;
  readonly wantsTrace: boolean;
  body = '';
  /** The text that decides its answer, or nothing if no kept answer can be it. */
  responseKey = '';
  token: VerifiedToken | undefined = undefined;
  /** Its token was known, so its user has been here before. */
  returns = false;
  /** It is the one request that makes a hot finished response anew, so it must not be given the old one. */
  remakes = false;
  id: string | undefined = undefined;
  permit: Permit | undefined = undefined;
  span: Span | undefined = undefined;
  /** Made when a resolver or `partition` first looks at `context.request`. */
  asFetchRequest: Request | undefined = undefined;
  isBatch = false;
  /** Of its operations so far. */
  cost = 0;
  /** One of its operations is a mutation that has begun. */
  mutates = false;

  constructor(
    readonly incoming: DivertibleRequest,
    readonly outgoing: ServerResponse,
    readonly settings: Settings,
  ) {
    const { method, headers } = incoming;
    this.accept = accepted(headers.accept);
    this.address = addressOf(incoming, settings.TRUST_PROXY);
    this.bodyType = method === 'POST' ? bodyTypeOf(headers['content-type']) : undefined;
    this.noCache = asksForNoCache(headers['cache-control']);
    this.wantsTrace = headers[TRACE_HEADER] !== undefined;
  }

  /** Roughly, with what each costs to keep. */
  get headersLength(): number {
    return this.incoming.rawHeaders.reduce((length, text) => length + text.length + 20, 0);
  }

  /** No kept answer will do. */
  get wantsExecution(): boolean {
    return this.noCache || this.wantsTrace;
  }

  /** A URL starts with `/` and a JSON operation with `{`, so no key can pass for another. */
  received(body: string): void {
    this.body = body;
    if (this.incoming.method === 'GET') this.responseKey = this.incoming.url!;
    else if (this.bodyType !== 'json') this.responseKey = this.bodyType ? `${this.bodyType} ${body}` : '';
    else if (body[0] === '{') this.responseKey = body;
    else this.isBatch = /^\s*\[/.test(body);
  }

  /** Gives it an id, which is the proxy's if that sent one. */
  identify(): void {
    const given = this.incoming.headers['x-request-id'];
    this.id ??= typeof given === 'string' && REQUEST_ID.test(given) ? given : randomUUID();
  }
}

import type { GraphQLError } from 'graphql';
import { maxOf, overLimit } from '../limits/limits.js';
import type { Admission } from './admission.js';
import { badRequest } from '../http/bad-request.js';
import type { GraphQLRequest } from '../http/request.js';

/** A body up to this size is read even when the budget is spent, so large uploads cannot lock others out. */
const SMALL_BYTES = 4096;

// By default, decoding replaces what is not UTF-8, which would change a user's text without telling them.
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** A buffer decodes itself faster. Only a replaced character or a byte order mark needs the strict decoder. */
function textOf(body: Buffer): string {
  const text = body.toString();
  return text.includes('\uFFFD') || text.startsWith('\uFEFF') ? utf8.decode(body) : text;
}

/** What the head of a request says that rules it out. */
function refusalFor({
  incoming: { method, headers },
  accept,
  bodyType,
}: GraphQLRequest): GraphQLError | undefined {
  if (method !== 'GET' && method !== 'POST')
    return badRequest(405, 'GraphQL only supports GET and POST requests.', { allow: 'GET, POST' });
  if (!accept.json && !accept.events && !accept.multipart)
    return badRequest(
      406,
      'Accept must allow application/json, application/graphql-response+json or text/event-stream.',
    );
  if (method === 'GET') return undefined;
  if (Number(headers['content-length']) > maxOf('body')) return overLimit('body');
  // Node undoes `chunked`, and no other transfer coding.
  const codings = `${headers['content-encoding'] ?? ''},${headers['transfer-encoding'] ?? ''}`;
  const coding = codings.length > 1 && /\b(?!(?:identity|chunked)\b)\w[\w-]{0,30}/i.exec(codings)?.[0];
  if (coding)
    return badRequest(415, `The body's encoding is ${coding}. Send it uncompressed.`, {
      'accept-encoding': 'identity',
    });
  return bodyType ? undefined : badRequest(415, 'The body needs "Content-Type: application/json".');
}

/**
 * Calls `done` once the request has its body, or with a refusal, or never if the client leaves. It uses callbacks because it
 * is on the path of a cached read. After a refusal the rest is read and dropped, or the client, still
 * sending, might never see the answer; the server's request timeout bounds that.
 */
export function readBody(
  request: GraphQLRequest,
  admission: Admission,
  done: (refusal?: GraphQLError) => void,
): void {
  const { incoming } = request;
  const refused = refusalFor(request);
  if (refused || incoming.method === 'GET') {
    incoming.divert();
    request.received('');
    return done(refused);
  }

  let chunks: Buffer[] | undefined = [];
  let bytes = 0;
  let heldBytes = 0;
  const release = (): void => {
    admission.releaseBytes(heldBytes);
    heldBytes = 0;
    chunks = undefined;
  };
  const finish = (refusal?: GraphQLError): void => {
    release();
    done(refusal);
  };
  const decode = (body: Buffer): GraphQLError | undefined => {
    try {
      return void request.received(textOf(body));
    } catch {
      return badRequest(400, 'The body must be UTF-8.');
    }
  };

  incoming.divert((chunk) => {
    if (!chunks) return;
    if (chunk === null) return finish(decode(chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks)));
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes <= SMALL_BYTES) return;
    if (bytes > maxOf('body')) return finish(overLimit('body'));
    const refusal = admission.holdBytes(chunk.length);
    if (refusal) return finish(refusal);
    if (heldBytes === 0) incoming.once('close', release);
    heldBytes += chunk.length;
  });
}

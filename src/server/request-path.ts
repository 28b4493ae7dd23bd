// request → who is asking → rate limit → a kept answer? ────────────────────────┐
//                                        └ admit → our own front end, or Yoga ──┴→ respond
import type { ServerResponse } from 'node:http';
import { type DivertibleRequest, postgresNow } from '../core/index.js';
import { digestOf } from './auth/token-cache.js';
import type { Tokens } from './auth/tokens.js';
import { mask, type Report } from './graphql/errors.js';
import type { FrontEnd } from './graphql/front-end.js';
import type { KeptAnswers } from './graphql/kept-answers.js';
import { readBody } from './admission/body.js';
import { GraphQLRequest } from './http/request.js';
import { respond } from './http/respond.js';
import { type GraphQLResponse, refusalOf } from './http/response.js';
import type { Admission } from './admission/admission.js';
import { outOfMemory } from './limits/memory.js';
import { createRateLimit } from './admission/rate-limit.js';
import type { Unread } from './limits/unread.js';
import type { Tracing } from './observe/tracing.js';
import type { Traffic } from './observe/traffic.js';
import type { Settings } from './settings.js';

interface Parts {
  settings: Settings;
  tokens: Tokens;
  keptAnswers: KeptAnswers;
  admission: Admission;
  unread: Unread;
  frontEnd: FrontEnd;
  traffic: Traffic;
  report: Report;
  tracing: Tracing | undefined;
}

export interface RequestPath {
  receive(incoming: DivertibleRequest, outgoing: ServerResponse): void;
}

export function createRequestPath(parts: Parts): RequestPath {
  const { settings, tokens, keptAnswers, admission, frontEnd, traffic, report, tracing, unread } = parts;
  const rateLimit = createRateLimit(settings);

  /** A kept answer for a known token makes no promise and parses nothing on its way through. */
  function receive(incoming: DivertibleRequest, outgoing: ServerResponse): void {
    const request = new GraphQLRequest(incoming, outgoing, settings);
    request.span = tracing?.beginRequest(incoming);
    readBody(request, admission, (refusal) => {
      if (refusal) return finish(request, refuse(request, refusal));
      // Who is asking. To verify a new token is work, so that waits to be admitted.
      const { authorization } = incoming.headers;
      if (authorization) {
        const digest = digestOf(authorization);
        request.token = tokens.known(digest, postgresNow());
        if (!request.token && !tokens.isKnownGuest(digest, postgresNow()))
          return admit(request, () => verifyAndAnswer(request, digest));
      }
      request.returns = true;
      const response = limitOrKept(request);
      if (response) finish(request, response);
      else admit(request, answer);
    });
  }

  async function verifyAndAnswer(request: GraphQLRequest, digest: string): Promise<GraphQLResponse> {
    try {
      const token = tokens.identify(request.incoming.headers.authorization!, digest);
      request.permit!.awaitsToken = token instanceof Promise;
      request.token = token instanceof Promise ? await token : token;
    } catch (error) {
      throw rateLimit(request) ?? error;
    }
    return limitOrKept(request) ?? (await answer(request));
  }

  function limitOrKept(request: GraphQLRequest): GraphQLResponse | undefined {
    const refusal = rateLimit(request);
    return refusal ? refuse(request, refusal) : keptAnswers.find(request);
  }

  function admit(request: GraphQLRequest, work: typeof answer): void {
    const refused = (error: unknown): void => finish(request, refuse(request, error));
    const answered = (response: GraphQLResponse): Promise<void> | undefined => {
      if (response.isShed) admission.refusals.add(request, () => finish(request, response));
      else finish(request, response);
      return response.ended;
    };
    admission.submit(request, refused, (permit) => {
      request.permit = permit;
      return work(request).then(answered, refused);
    });
  }

  async function answer(request: GraphQLRequest): Promise<GraphQLResponse> {
    // In a burst on one page, the first of those that waited has often made the answer for the rest.
    const awaited = keptAnswers.wait(request);
    const kept = awaited instanceof Promise ? await awaited : awaited;
    if (kept) return kept;
    request.identify();
    return await frontEnd.answer(request);
  }

  function refuse(request: GraphQLRequest, error: unknown): GraphQLResponse {
    request.identify();
    return refusalOf(report(mask({ errors: [error as never] }), request));
  }

  function finish(request: GraphQLRequest, given: GraphQLResponse): void {
    const fits = unread.holdAnswer(request.outgoing, given.byteLength, request.mutates);
    const response = fits ? given : refuse(request, outOfMemory('answers'));
    respond(request, response);
    // A request gets an id only when it is not given a kept answer.
    const answeredBy = response.refused ? 'refused' : request.id ? 'executed' : 'finished';
    traffic.requests[answeredBy].record(performance.now() - request.startedAtMs);
    if (request.span) tracing!.endRequest(request.span, response.status ?? 200, answeredBy);
  }

  return { receive };
}

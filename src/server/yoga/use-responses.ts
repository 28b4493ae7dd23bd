import { mapAsyncIterator } from '@whatwg-node/promise-helpers';
import type { ExecutionResult } from 'graphql';
import { isAsyncIterable } from 'graphql-yoga';
import type { Results } from '../graphql/context.js';
import { mask } from '../graphql/errors.js';
import { badRequest } from '../http/bad-request.js';
import { conclude, type Parts } from '../graphql/front-end.js';
import type { GraphQLRequest } from '../http/request.js';
import { replyOf } from '../http/respond.js';
import { batchOf, type GraphQLResponse, responseOf, streamOf } from '../http/response.js';
import { type Around, EXCHANGE, type Exchange, keepNone, type PendingOperation } from './exchange.js';
import type { Part } from './metering.js';

const NO_STORE = { cacheControl: 'no-store' };

interface Answer {
  result: ExecutionResult;
  response: GraphQLResponse;
}

/** Masks and reports the results, keeps those that may be kept, and gives them the response that our own front end would. */
export function useResponses(
  parts: Parts,
  newResponse: (body: string | null, init: ResponseInit) => Response,
): Around {
  const { subscriptions, report } = parts;

  /** Never throws: in a batch, one operation's failure must not hide that another has committed. */
  function answerOf(request: GraphQLRequest, operation: PendingOperation, raw: Results): Answer {
    const answer = (given: ExecutionResult): Answer => {
      const result = conclude(parts, given, operation.context);
      // An execution that a plugin has cancelled has neither data nor errors.
      const publication = result.data ? operation.keep?.(result) : keepNone(operation);
      return { result, response: responseOf(request, result, publication ?? NO_STORE) };
    };
    try {
      if (!isAsyncIterable(raw)) return answer(raw);
      throw badRequest(
        406,
        'An answer in parts must be asked for alone, with "Accept: multipart/mixed" or "text/event-stream".',
      );
    } catch (error) {
      return answer({ errors: [error as never] });
    }
  }

  /** Yoga masks only a part's own errors. */
  const concluded = (
    { incremental, ...part }: Part,
    { context }: PendingOperation,
    request: GraphQLRequest,
  ): Part => ({
    ...(incremental && { incremental: incremental.map((each) => report(mask(each), request)) }),
    ...conclude(parts, part, context),
  });

  function fetchResponseOf({ request, response }: Exchange): Response {
    const { status, headers: pairs, body } = replyOf(request, response!);
    const headers = { ...response!.headers };
    for (let index = 0; index < pairs.length; index += 2) headers[pairs[index]!] = pairs[index + 1]!;
    return newResponse(body || null, { status, headers });
  }

  return {
    before: {
      // A plugin may put its own in place of this.
      onResultProcess({ result, serverContext, setResultProcessor }) {
        const exchange = serverContext[EXCHANGE];
        if (exchange && !isAsyncIterable(result))
          setResultProcessor((exchange.write = () => fetchResponseOf(exchange)), '*/*');
      },
    },
    after: {
      onResultProcess({ result, resultProcessor, serverContext, setResult, setResultProcessor }) {
        const exchange = serverContext[EXCHANGE];
        if (!exchange) return;
        const { request } = exchange;
        const operations = exchange.operations.splice(0);
        const [only] = operations;
        const respond = (response: GraphQLResponse, force: boolean): void => {
          exchange.response = response;
          if (force) setResultProcessor(() => fetchResponseOf(exchange), '*/*');
        };

        if (Array.isArray(result)) {
          const answers = result.map((each, index) => answerOf(request, operations[index]!, each));
          setResult(answers.map((answer) => answer.result));
          return respond(batchOf(answers.map(({ response }) => response)), false);
        }
        if (!only) {
          const refusal = report(mask(result as ExecutionResult), request);
          setResult(refusal);
          return respond({ ...responseOf(request, refusal, NO_STORE), refused: true }, false);
        }
        if (isAsyncIterable(result) && subscriptions.has(only.context)) {
          keepNone(only);
          // We write the events, so that subscribers can share them and a slow one is bounded.
          return respond(streamOf(subscriptions.attach(only.context, result)), true);
        }
        if (isAsyncIterable(result) && resultProcessor && resultProcessor !== exchange.write) {
          keepNone(only);
          return setResult(mapAsyncIterator(result, (part) => concluded(part, only, request)));
        }
        const answer = answerOf(request, only, result);
        setResult(answer.result);
        respond(answer.response, !resultProcessor);
      },
    },
  };
}

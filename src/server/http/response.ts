import { validateHeaderName, validateHeaderValue } from 'node:http';
import type { ExecutionResult, GraphQLError } from 'graphql';
import { type Publication, TOO_BUSY } from '../../core/index.js';
import { JSON_TYPE } from './accept.js';
import type { GraphQLRequest } from './request.js';

export const STATUS_BY_CODE: Record<string, number> = {
  BAD_USER_INPUT: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  RATE_LIMITED: 429,
  UNAVAILABLE: 503,
};

/** What to say to a request, in whichever media type it accepts. A finished response is one as it stands. */
export interface GraphQLResponse {
  /** JSON. */
  readonly body: string;
  readonly byteLength: number;
  readonly cacheControl: string;
  /** When the clock makes it wrong, which ends a shared cache's copy. */
  readonly changesAt?: number;
  readonly etag?: string;
  /** 200 when missing. */
  readonly status?: number;
  readonly headers?: Record<string, string>;
  /** The request never reached execution. */
  readonly refused?: boolean;
  /** It ran, and found a queue for the database full. */
  readonly isShed?: boolean;
  /** In place of a body: starts a subscription's events, once the head has been written. */
  readonly stream?: () => void;
  /** In place of all the above: writes a response that Yoga has made, with its head. */
  readonly write?: () => void;
  /** It is written in parts as they are made, and keeps its permit in admission until this resolves. */
  readonly ended?: Promise<void>;
}

/** Yoga's convention, by which an error or a plugin has a say in the HTTP response. */
interface Http {
  status?: number;
  headers?: Record<string, string>;
  /** The status is not for a client that takes only application/json, which gets a 200. */
  spec?: boolean;
}

/** Without what is there for the server alone. */
function shown({ http: _, unexpected: __, ...rest }: Record<string, unknown> = {}): object | undefined {
  return Object.keys(rest).length > 0 ? rest : undefined;
}

export const textOf = ({ errors, data, extensions }: ExecutionResult): string =>
  JSON.stringify({
    errors: errors?.map((error) => ({ ...error.toJSON(), extensions: shown(error.extensions) })),
    data,
    extensions: extensions && shown(extensions),
  });

const plain = (body: string, cacheControl: string, changesAt?: number): GraphQLResponse => ({
  body,
  byteLength: Buffer.byteLength(body),
  cacheControl,
  changesAt,
});

function withHttp(
  result: ExecutionResult,
  cacheControl: string,
  usual: number,
  lenient: boolean,
): GraphQLResponse {
  const errors = result.errors ?? [];
  const asked = [result, ...errors].flatMap(({ extensions }) => (extensions?.http as Http | undefined) ?? []);
  const status =
    Math.max(0, ...asked.map((http) => (lenient && http.spec ? 0 : (http.status ?? 0)))) || usual;
  if (status < 200 || status > 599) throw new RangeError(`extensions.http.status cannot be ${status}.`);

  const headers: Record<string, string> = {};
  if (status === 429 || status === 503)
    headers['retry-after'] = String(Math.max(1, ...errors.map(waitSeconds)));
  if (status === 401) headers['www-authenticate'] = 'Bearer error="invalid_token"';
  for (const [name, value] of asked.flatMap((http) => Object.entries(http.headers ?? {}))) {
    // Now, while a mistake can still be answered with an error.
    validateHeaderName(name);
    validateHeaderValue(name, value);
    if (!/^(content-length|transfer-encoding)$/i.test(name)) headers[name.toLowerCase()] = value;
  }
  const isShed = errors[0]?.message === TOO_BUSY;
  return { ...plain(textOf(result), headers['cache-control'] ?? cacheControl), status, headers, isShed };
}

const waitSeconds = ({ extensions }: GraphQLError): number =>
  Math.ceil(Number(extensions.retryAfterMs) / 1000) || 0;

export function responseOf(
  { accept }: GraphQLRequest,
  result: ExecutionResult,
  { cacheControl, changesAt, finished }: Publication,
): GraphQLResponse {
  if (!result.errors && !result.extensions) return finished ?? plain(textOf(result), cacheControl, changesAt);
  const failed = !('data' in result) && result.errors?.some(({ extensions }) => extensions.unexpected);
  const lenient = (accept.json ?? JSON_TYPE) === JSON_TYPE;
  return { ...withHttp(result, cacheControl, failed ? 500 : 200, lenient), changesAt };
}

const preparedRefusals = new WeakMap<GraphQLError, GraphQLResponse>();

/** For a result with one error. */
export function refusalOf(result: ExecutionResult): GraphQLResponse {
  const error = result.errors![0]!;
  const status = STATUS_BY_CODE[String(error.extensions.code)] ?? 500;
  return preparedRefusals.get(error) ?? { ...withHttp(result, 'no-store', status, false), refused: true };
}

/** For an error that a flood of requests is refused with: its response is made once. */
export function prepareRefusal(error: GraphQLError): GraphQLError {
  preparedRefusals.set(error, refusalOf({ errors: [error] }));
  return error;
}

/** Always a 200: a client that saw an error's status would not look for what the other operations did. */
export const batchOf = (responses: GraphQLResponse[]): GraphQLResponse =>
  plain(
    `[${responses.map(({ body }) => body).join()}]`,
    responses.some(({ cacheControl }) => cacheControl.startsWith('private'))
      ? 'private, no-store'
      : 'no-store',
  );

export const streamOf = (stream: () => void): GraphQLResponse => ({ ...plain('', 'no-store'), stream });

import type { GraphQLParams } from 'graphql-yoga';
import { badRequest } from './bad-request.js';
import { enforce } from '../limits/limits.js';
import { checkVariables } from '../limits/variables.js';
import type { GraphQLRequest } from './request.js';

/** A request's operation, or its batch, as yet unchecked. */
export function readParams(
  { bodyType }: GraphQLRequest,
  url: string,
  body: string,
): GraphQLParams | GraphQLParams[] {
  if (bodyType === 'graphql') return { query: body };
  if (bodyType === 'json') {
    const params = parseJson(body, 'POST body sent invalid JSON.') as GraphQLParams | GraphQLParams[];
    if (Array.isArray(params)) enforce('batch', params.length);
    return params;
  }
  const params = inForm(bodyType ? body : url.slice(url.indexOf('?') + 1));
  if (bodyType && params.query === undefined)
    throw badRequest(400, 'The form has no "query". To send JSON, add "Content-Type: application/json".');
  return params as GraphQLParams;
}

function parseJson(text: string, complaint: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw badRequest(400, complaint);
  }
}

function inForm(text: string): Record<keyof GraphQLParams, unknown> {
  const form = new URLSearchParams(text);
  const json = (name: string): unknown =>
    form.get(name) ? parseJson(form.get(name)!, '"variables" and "extensions" must be JSON.') : undefined;
  return {
    query: form.get('query') || undefined,
    operationName: form.get('operationName') || undefined,
    variables: json('variables'),
    extensions: json('extensions'),
  };
}

const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function checked(value: unknown): GraphQLParams {
  if (!isObject(value)) throw badRequest(400, 'An operation must be a JSON object.');
  for (const name in value) {
    const given = (value as Record<string, unknown>)[name];
    const isText = name === 'query' || name === 'operationName';
    // GraphQL over HTTP has a server ignore the properties that it does not know.
    if (given == null || (!isText && name !== 'variables' && name !== 'extensions')) continue;
    if (isText ? typeof given !== 'string' : !isObject(given))
      throw badRequest(400, `"${name}" must be ${isText ? 'a string' : 'an object'}.`);
    checkVariables(given);
  }
  return value;
}

/** The query is asked for late, because a persisted query's hash or a plugin may supply it. */
export function queryOf({ query }: GraphQLParams): string {
  if (query != null) return query;
  throw badRequest(400, 'Must provide query string.', { allow: 'GET, POST' });
}

/** A page on another site can send anything but a JSON POST without a preflight. */
export function checkMayMutate({ bodyType }: GraphQLRequest): void {
  if (!bodyType)
    throw badRequest(405, 'Can only perform a mutation operation from a POST request.', { allow: 'POST' });
  if (bodyType !== 'json') throw badRequest(415, 'A mutation must be sent by POST, as application/json.');
}

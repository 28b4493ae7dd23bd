// Requests to /graphql. Each gives `{ data, errors }` whatever the HTTP status, and throws when no such answer comes.
import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
import { setClockBy } from './clock.js';

const ENDPOINT = '/graphql';
const TIMEOUT_MS = 10_000;
/** The server pings a stream every 12 seconds, so one that is silent for this long is dead. */
const SILENCE_MS = 30_000;

/** An operation's text with its types, from a page's generated.ts. */
export type Operation<Data, Variables> = DocumentTypeDecoration<Data, Variables> & { toString(): string };

export interface Answer<Data> {
  data?: Data | null;
  errors?: { message: string; extensions?: { code?: string; retryAfterMs?: number } }[];
  extensions?: { cache?: { stale?: boolean } };
}

/** Where tokens come from. A `Session` is one. */
export interface Credentials {
  token(): Promise<string | undefined>;
  /** The server has refused this token. Resolves to whether there is now another. */
  replace(token: string, reason: string): Promise<boolean>;
}

export interface Options {
  /** Left out for what is public, so that everyone shares one answer. */
  as?: Credentials;
  /** Sees all that was committed before it, on any instance, or fails. */
  fresh?: boolean;
  signal?: AbortSignal;
}

export const codeOf = ({ errors }: Answer<unknown>): string | undefined => errors?.[0]?.extensions?.code;

export const mapAnswer = <From, To>(answer: Answer<From>, map: (data: From) => To): Answer<To> => ({
  ...answer,
  data: answer.data ? map(answer.data) : undefined,
});

const bearer = (token?: string): Record<string, string> =>
  token ? { authorization: `Bearer ${token}` } : {};

const search = (operation: Operation<unknown, never>, variables: unknown): string =>
  new URLSearchParams({
    query: operation.toString().replace(/\s+/g, ' ').trim(),
    variables: JSON.stringify(variables),
  }).toString();

/** `fetch` with the token, which is renewed once if the server refuses it. */
export async function fetchAs(
  as: Credentials | undefined,
  url: string,
  init: RequestInit & { headers?: Record<string, string> } = {},
): Promise<Response> {
  for (let renewed = false; ; renewed = true) {
    const token = await as?.token();
    // Asked without a token, "have I a place?" would be answered with a false no.
    if (as && !token) throw new Error('You are signed out.');
    const response = await fetch(url, { ...init, headers: { ...init.headers, ...bearer(token) } });
    setClockBy(response);
    if (response.status !== 401 || !as || renewed) return response;
    // GraphQL refuses in JSON, and the other routes in plain text.
    const reason = response.headers.get('content-type')?.includes('json')
      ? (((await response.clone().json()) as Answer<unknown>).errors?.[0]?.message ?? '')
      : (await response.clone().text()).trim();
    if (!(await as.replace(token!, reason))) return response;
  }
}

async function answerOf<Data>(response: Response): Promise<Answer<Data>> {
  const answer = (await response.json()) as Answer<Data>;
  // A proxy's own error may be JSON too.
  if (!answer.data && !answer.errors) throw new Error(`The server answered ${response.status}.`);
  return answer;
}

const limited = (signal?: AbortSignal): AbortSignal =>
  AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]);

/** By GET, so that an unchanged public answer is a 304. */
export async function query<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: Variables,
  { as, fresh, signal }: Options = {},
): Promise<Answer<Data>> {
  const headers = { accept: 'application/json', ...(fresh && { 'cache-control': 'no-cache' }) };
  const url = `${ENDPOINT}?${search(operation, variables)}`;
  return answerOf(await fetchAs(as, url, { headers, signal: limited(signal) }));
}

/** One attempt. `Clicks` adds the key and the retries. */
export async function post<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: Variables,
  as: Credentials,
): Promise<Answer<Data>> {
  const body = JSON.stringify({ query: operation.toString(), variables });
  const headers = { 'content-type': 'application/json' };
  return answerOf(await fetchAs(as, ENDPOINT, { method: 'POST', headers, body, signal: limited() }));
}

/**
 * One connection's events. A refusal is an event with `errors`. Not EventSource, which cannot send a token, and
 * whose "Cache-Control: no-cache" asks for an error in place of a stale answer.
 */
export async function* subscribe<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: Variables,
  { as, signal }: Options = {},
): AsyncGenerator<Answer<Data>> {
  const connection = new AbortController();
  let silence = setTimeout(() => connection.abort(), TIMEOUT_MS);
  try {
    // By POST: a browser makes a GET wait for another tab's of the same address, which never ends.
    const response = await fetchAs(as, ENDPOINT, {
      method: 'POST',
      headers: { 'content-type': 'application/json', accept: 'text/event-stream' },
      body: JSON.stringify({ query: operation.toString(), variables }),
      signal: AbortSignal.any([connection.signal, ...(signal ? [signal] : [])]),
    });
    if (!response.headers.get('content-type')?.startsWith('text/event-stream')) {
      yield await answerOf<Data>(response);
      return;
    }
    const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = '';
    for (let chunk; !(chunk = await reader.read()).done;) {
      clearTimeout(silence);
      silence = setTimeout(() => connection.abort(), SILENCE_MS);
      const lines = (unfinished + chunk.value).split('\n');
      unfinished = lines.pop()!;
      for (const line of lines)
        if (line.startsWith('data: {')) yield JSON.parse(line.slice(6)) as Answer<Data>;
    }
  } finally {
    clearTimeout(silence);
    connection.abort();
  }
}

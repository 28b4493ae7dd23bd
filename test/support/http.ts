/** A keep-alive client, light enough to send 1,000 requests at once. */
import { Agent, request, type IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { onCleanup } from './cleanup.js';

const TIMEOUT_MS = 60_000;

export interface RequestOptions {
  method?: string;
  body?: string | Buffer;
  token?: string;
  headers?: Record<string, string>;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- each test reads the shape that it asked for
export type Json = any;

export function httpClient(url: string) {
  // The agent drops an idle socket ahead of the server's announced limit only if it has a timeout itself.
  const agent = new Agent({ keepAlive: true, maxSockets: 1024, maxFreeSockets: 1024, timeout: TIMEOUT_MS });
  onCleanup(() => agent.destroy());

  const send = (path: string, { method, body, token, headers }: RequestOptions = {}) =>
    new Promise<Reply>((resolve, reject) => {
      const sent = request(new URL(path, url), {
        agent,
        method: method ?? (body === undefined ? 'GET' : 'POST'),
        headers: {
          ...(body !== undefined && { 'content-type': 'application/json' }),
          ...(token && { authorization: `Bearer ${token}` }),
          ...headers,
        },
      });
      sent.on('error', reject).on('timeout', () => sent.destroy(new Error(`No answer in ${TIMEOUT_MS} ms`)));
      sent.on('response', (reply) => {
        text(reply).then(
          (body) => resolve({ status: reply.statusCode!, headers: reply.headers, text: body }),
          reject,
        );
      });
      sent.end(body);
    });

  return {
    /** Any request, with its status and headers. A body makes it a JSON POST. */
    request: send,
    /** The parsed body, whatever the status. Rejects if the connection is lost. */
    async gql(
      query: string,
      variables?: object,
      options?: Pick<RequestOptions, 'token' | 'headers'>,
    ): Promise<Json> {
      return JSON.parse(
        (await send('/graphql', { ...options, body: JSON.stringify({ query, variables }) })).text,
      );
    },
  };
}

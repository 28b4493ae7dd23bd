import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { type Json, onCleanup } from '../../support/index.js';

/** Opens a subscription, and gives `onEvent` each result, or the refusal. Returns the function that closes it. */
export function view(url: string, body: object, onEvent: (result: Json) => void, token?: string): () => void {
  const headers = {
    accept: 'text/event-stream',
    'content-type': 'application/json',
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const sent = request(`${url}/graphql`, { method: 'POST', agent: false, headers }, (reply) =>
    createInterface({ input: reply })
      .on('error', () => {})
      .on('line', (line) => /^(data: )?\{/.test(line) && onEvent(JSON.parse(line.slice(line.indexOf('{'))))),
  );
  sent.on('error', () => {}).end(JSON.stringify(body));
  return () => void sent.destroy();
}

/** For as long as the test lasts. */
export function viewUntilCleanup(...args: Parameters<typeof view>): () => void {
  const close = view(...args);
  onCleanup(close);
  return close;
}

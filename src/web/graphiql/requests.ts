import { type Credentials, fetchAs } from '../shared/api.js';

export interface Operation {
  query: string;
  variables?: object;
  operationName?: string | null;
}

export const problem = (message: string): object => ({ errors: [{ message }] });

/** Yields the answer, or each event of a subscription. An Authorization header in `typed` takes the place of `as`. */
export async function* answersTo(
  { query, variables, operationName }: Operation,
  typed: Record<string, string> = {},
  as?: Credentials,
  signal?: AbortSignal,
): AsyncGenerator<object> {
  const headers = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream;q=0.9',
    ...Object.fromEntries(new Headers(typed)),
  } as Record<string, string>;
  const credentials = 'authorization' in headers ? undefined : as;
  if (!headers.authorization) delete headers.authorization;
  // For a moment after an edit or a change of tab, GraphiQL still names the operation that was there before.
  const name = query.split(/\W+/).includes(operationName ?? ' ') ? operationName : undefined;
  const body = JSON.stringify({ query, variables, operationName: name });
  const response = await fetchAs(credentials, '/graphql', { method: 'POST', headers, body, signal });

  if (!response.headers.get('content-type')?.startsWith('text/event-stream')) {
    yield (await response
      .json()
      .catch(() => problem(`HTTP ${response.status}, with no GraphQL answer.`))) as object;
    return;
  }
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let [unfinished, last] = ['', {}];
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop()!;
    for (const line of lines)
      if (line.startsWith('data: {')) yield (last = JSON.parse(line.slice(6)) as object);
  }
  yield { ended: 'The server has ended this subscription.', ...last };
}

const ENDPOINT = '/graphql';
const TIMEOUT_MS = 10_000;

let clockOffsetMs = 0;

/** The server's time, to about a second. The visitor's own clock may be hours out. */
export const serverNow = () => Date.now() + clockOffsetMs;

/** Resolves to `{ data, errors }` whatever the status, and throws when no such answer comes. */
export async function request(query, variables, token) {
  const response = await fetch(ENDPOINT, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
    body: JSON.stringify({ query, variables }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  // The header is rounded down to a second, so the middle of that second is the best guess.
  const date = Date.parse(response.headers.get('date'));
  if (date) clockOffsetMs = date + 500 - Date.now();
  return response.json();
}

/** Follows a public subscription for the life of the page. Each connection starts with the current state. */
export function subscribe(query, variables, { onResult, onLost }) {
  const url = `${ENDPOINT}?${new URLSearchParams({ query, variables: JSON.stringify(variables) })}`;
  let source, timer;
  let failures = 0;

  function connect() {
    source?.close();
    clearTimeout(timer);
    // Over HTTP/1.1 a browser has six connections to a host, for all its tabs together.
    if (document.hidden) return;
    source = new EventSource(url);
    source.addEventListener('next', (event) => {
      const result = JSON.parse(event.data);
      if (result.errors) return reconnect();
      failures = 0;
      onResult(result);
    });
    source.addEventListener('complete', reconnect);
    source.addEventListener('error', reconnect);
  }

  // EventSource alone gives up at a proxy's 503, and otherwise brings a whole crowd back at once.
  function reconnect() {
    source.close();
    onLost();
    timer = setTimeout(connect, (0.5 + Math.random()) * Math.min(500 * 2 ** failures++, 10_000));
  }

  document.addEventListener('visibilitychange', connect);
  connect();
}

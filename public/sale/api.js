const ENDPOINT = '/graphql';
const TIMEOUT_MS = 10_000;
/** The server pings a stream every 12 seconds, so one that is silent for this long is dead. */
const SILENCE_MS = 30_000;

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

// Not EventSource: it sends "Cache-Control: no-cache", which asks for an error in place of a stale answer.
async function* results(query, variables, connection) {
  let silence = setTimeout(() => connection.abort(), TIMEOUT_MS);
  const response = await fetch(ENDPOINT, {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'text/event-stream' },
    body: JSON.stringify({ query, variables }),
    signal: connection.signal,
  });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk; !(chunk = await reader.read()).done;) {
    clearTimeout(silence);
    silence = setTimeout(() => connection.abort(), SILENCE_MS);
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop();
    for (const line of lines) if (line.startsWith('data: {')) yield JSON.parse(line.slice(6));
  }
}

/** Follows a public subscription for the life of the page. Each connection starts with the current state. */
export function subscribe(query, variables, { onResult, onLost }) {
  let current, timer;
  let failures = 0;

  async function connect() {
    clearTimeout(timer);
    current?.abort();
    const connection = (current = new AbortController());
    // Over HTTP/1.1 a browser has six connections to a host, for all its tabs together.
    if (document.hidden) return;
    try {
      for await (const result of results(query, variables, connection)) {
        if (result.errors) break;
        failures = 0;
        onResult(result);
      }
    } catch (error) {
      if (!connection.signal.aborted) console.warn(error);
    }
    if (connection !== current) return;
    onLost();
    // The random part keeps a crowd that was cut off together from coming back together.
    timer = setTimeout(connect, (0.5 + Math.random()) * Math.min(500 * 2 ** failures++, 10_000));
  }

  document.addEventListener('visibilitychange', connect);
  connect();
}

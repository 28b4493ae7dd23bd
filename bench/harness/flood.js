// Requests that arrive at a fixed rate, far above what the server can answer. wrk sends one only after an answer.
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from './client.js';
import { percentile } from './statistics.js';
import { hangUp, openMany, openSocket, parseResponse } from './wire.js';

/** Longer than Breakwater lets a request wait, in admission and then in a counter's queue. */
const DRAIN_MS = 15_000;
const LOOK_EVERY_MS = 20;
/** Well within the kernel's queue of connections that a server has not yet accepted. */
const OPENED_AT_ONCE = 2000;
/** Arrivals sent in one turn of the event loop. Without a bound, a driver that is behind would stop reading. */
const MOST_AT_ONCE = 500;

/** A refusal is in order if it tells the client to come back. */
const isRefusal = ({ status, head, body }) =>
  body.includes('"UNAVAILABLE"') &&
  (status === '200' || (status === '503' && head.includes('\r\nretry-after:')));

/**
 * Sends `request(n)` for `n` from 0, `perSecond`, each on an idle connection. One that finds none idle is not sent,
 * which shows in `sentPerSecond`. The rate served leaves out the first `settleSeconds`, in which queues fill.
 * `around` is given the sending to run, without the opening of connections before it and the wait for answers after.
 */
export async function flood(
  origin,
  { request, isRight, perSecond, seconds, settleSeconds, connections, around },
) {
  const tally = { sent: 0, users: 0, right: 0, refusals: {}, wrong: 0, failed: 0 };
  const all = new Set();
  const idle = [];
  const servedMs = [];
  /** Requests that were refused before they ran. They are sent again, as a crowd does, before any new one. */
  const retries = [];
  let [waiting, counting, ended] = [0, false, false];

  function fault(kind, sample) {
    tally[kind]++;
    tally.sample ??= sample.slice(0, 400);
  }

  function count(response, tookMs) {
    const { status, body } = response;
    if (status === '200' && isRight(body.trimEnd())) {
      tally.right++;
      if (counting) servedMs.push(tookMs);
    } else if (isRefusal(response)) {
      const [, reason] = /"message":"([^"]*)/.exec(body);
      tally.refusals[reason] = (tally.refusals[reason] ?? 0) + 1;
    } else fault(status === '200' && !body.includes('"errors"') ? 'wrong' : 'failed', `${status} ${body}`);
  }

  /** Resolves once the connection is open, or has failed. One that the server closes is replaced. */
  const open = () =>
    new Promise((resolve) => {
      const connection = { unread: '' };
      function onText(text) {
        const response = parseResponse((connection.unread += text));
        if (!response) return;
        if (response.status === '503') retries.push(connection.text);
        count(response, performance.now() - connection.sentAt);
        Object.assign(connection, { unread: '', sentAt: undefined });
        waiting--;
        if (!response.head.includes('\r\nconnection: close')) idle.push(connection);
      }
      function onClose(error) {
        all.delete(connection);
        resolve();
        if (ended) return;
        if (connection.sentAt !== undefined) waiting--;
        if (connection.sentAt !== undefined || !connection.opened)
          fault('failed', error?.message ?? 'The server hung up.');
        else open();
      }
      connection.socket = openSocket(origin, { onText, onClose }).on('connect', () => {
        connection.opened = true;
        idle.push(connection);
        resolve();
      });
      all.add(connection);
    });

  function send() {
    while (idle.at(-1)?.socket.destroyed) idle.pop();
    const connection = idle.pop();
    if (!connection) return;
    connection.sentAt = performance.now();
    connection.text = retries.pop() ?? request(tally.users++);
    connection.socket.write(connection.text, 'latin1');
    tally.sent++;
    waiting++;
  }

  for (let opened = 0; opened < connections; opened += OPENED_AT_ONCE) {
    await openMany(Math.min(OPENED_AT_ONCE, connections - opened), open);
    // Connections are accepted in order, so this is answered only when all of those have been.
    const last = createClient(origin);
    await last.post('{"query":"{__typename}"}').finally(last.close);
  }
  let began, countedFrom, stoppedAt;
  await around(async () => {
    countedFrom = began = performance.now();
    for (let now = began, arrived = 0; now < began + seconds * 1000; now = performance.now()) {
      if (!counting && now >= began + settleSeconds * 1000) [counting, countedFrom] = [true, now];
      const due = Math.floor(((now - began) * perSecond) / 1000);
      for (let turn = 0; arrived < due && turn < MOST_AT_ONCE; arrived++, turn++) send();
      await sleep(1);
    }
    counting = false;
    stoppedAt = performance.now();
  });

  while (waiting > 0 && performance.now() < stoppedAt + DRAIN_MS) await sleep(LOOK_EVERY_MS);
  for (; waiting > 0; waiting--) fault('failed', `No answer ${DRAIN_MS} ms after the last request.`);
  ended = true;
  for (const { socket } of all) hangUp(socket);
  return {
    ...tally,
    sentPerSecond: (tally.sent * 1000) / (stoppedAt - began),
    servedPerSecond: (servedMs.length * 1000) / (stoppedAt - countedFrom),
    p99Ms: percentile(servedMs, 0.99),
  };
}

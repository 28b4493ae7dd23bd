// The viewers' floor: what it costs to write the same bytes to every stream, with no GraphQL and no database.
import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { listen, withBody } from './shared/listen.js';

/** Streams written in one turn of the event loop, so that a sign-up never waits for a whole round. */
const SLICE = 100;

const watching = new Set();
const ownStreams = new Map();
/** The streams that also select `viewerRegistration`, by user, and the registrations of those who have one. */
const pageStreams = new Map();
const registered = new Map();
const activity = { id: process.env.ACTIVITY_ID, remaining: Number(process.env.PLACES), status: 'OPEN' };
let broadcasting = false;

const event = (data) => Buffer.from(`event: next\ndata: ${JSON.stringify({ data })}\n\n`);
const stateEvent = (viewerRegistration = pageStreams.size > 0 ? null : undefined) =>
  event({ activityChanged: { ...activity, viewerRegistration } });
const ownEvent = (userId, nodes) => event({ viewerChanged: { userId, registrations: { nodes } } });
const userOf = ({ headers }) => JSON.parse(Buffer.from(headers.authorization.split('.')[1], 'base64url')).sub;

/** Rounds of the newest state. It rests as long as each took, so they get half of the time at most. */
async function broadcast() {
  broadcasting = true;
  for (let sent; sent !== activity.remaining;) {
    sent = activity.remaining;
    const [bytes, began] = [stateEvent(), performance.now()];
    let written = 0;
    for (const response of watching) {
      response.write(registered.has(response) ? stateEvent(registered.get(response)) : bytes);
      if (++written % SLICE === 0) await nextTurn();
    }
    await sleep(performance.now() - began);
  }
  broadcasting = false;
}

function subscribe(request, response, query) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (query.includes('viewerChanged')) {
    ownStreams.set(userOf(request), response);
    response.write(ownEvent(userOf(request), []));
  } else {
    watching.add(response.on('close', () => watching.delete(response)));
    if (query.includes('viewerRegistration')) pageStreams.set(userOf(request), response);
    response.write(stateEvent());
  }
}

function register(request, response) {
  const [userId, registration] = [userOf(request), { id: randomUUID() }];
  activity.remaining--;
  response.end(JSON.stringify({ data: { register: { outcome: 'OK', replayed: false, registration } } }));
  ownStreams.get(userId)?.write(ownEvent(userId, [registration]));
  if (pageStreams.has(userId)) registered.set(pageStreams.get(userId), registration);
  if (!broadcasting) broadcast();
}

listen(
  withBody((request, response, chunks) => {
    const { query } = JSON.parse(Buffer.concat(chunks));
    if (query.startsWith('subscription')) subscribe(request, response, query);
    else register(request, response);
  }),
);

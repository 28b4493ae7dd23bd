// Holds the streams of audience.js, and checks every event on them. Each message calls one of `commands`.
import { setTimeout as sleep } from 'node:timers/promises';
import { WATCH_OWN_BODY, watchBody, watchPageBody } from './documents.js';
import { hangUp, openMany, openSocket, postText } from './wire.js';

const OPEN_TIMEOUT_MS = 90_000;
const TOLD_TIMEOUT_MS = 15_000;
const LOOK_EVERY_MS = 2;
/** The framing of chunks lies between events, as long as a server writes each event in one piece. */
const DATA = /^data: ?(.*)\n\n/gm;

const streams = [];
const tally = { events: 0, wrong: 0, failed: 0 };
let activityId;
/** The places left, by the text of the event that says so. Thousands of streams get each text. */
const knownStates = new Map();

function fault(kind, sample) {
  tally[kind]++;
  tally.sample ??= sample.slice(0, 400);
}

function remainingIn(text, stream) {
  const remaining = Number(/"remaining":(\d+)/.exec(text)?.[1]);
  const activityChanged = { id: activityId, remaining, status: remaining ? 'OPEN' : 'SOLD_OUT' };
  const ownId = /"viewerRegistration":\{"id":"([^"]+)"/.exec(text)?.[1];
  if (stream.withOwnField) activityChanged.viewerRegistration = ownId ? { id: ownId } : null;
  if (text !== JSON.stringify({ data: { activityChanged } })) return undefined;
  if (ownId) stream.registrationId = ownId;
  else knownStates.set(text, remaining);
  return remaining;
}

/** Each of these takes an event, and says whether it is right. Places only ever go, so a higher count is stale. */
function takePublic(stream, text) {
  const remaining = knownStates.get(text) ?? remainingIn(text, stream);
  if (!(remaining <= stream.remaining)) return false;
  stream.remaining = remaining;
  return true;
}

function takeOwn(stream, text) {
  stream.registrationId = /"nodes":\[\{"id":"([^"]+)"/.exec(text)?.[1];
  const nodes = stream.registrationId ? [{ id: stream.registrationId }] : [];
  return (
    text === JSON.stringify({ data: { viewerChanged: { userId: stream.userId, registrations: { nodes } } } })
  );
}

/** Resolves with the stream's first event, or its end. */
const openStream = ({ origin, token, userId, own, withOwnField }) =>
  new Promise((resolve) => {
    const stream = { userId, own, withOwnField, remaining: Infinity, live: false };
    let unread = '';

    function end(kind, sample) {
      if (!stream.ended) fault(kind, sample);
      Object.assign(stream, { ended: true, live: false });
      hangUp(stream.socket);
      resolve();
    }

    function onText(text) {
      unread += text;
      if (!stream.live && /^HTTP\/1.1 [^2]/.test(unread))
        return end('failed', unread.replace(/\r\n[^]*\r\n\r\n/, ' '));
      let read = 0;
      for (let match; (match = DATA.exec(unread)); read = DATA.lastIndex) {
        const data = match[1];
        if (!(own ? takeOwn : takePublic)(stream, data)) {
          DATA.lastIndex = 0;
          return end(
            data === '' || data.includes('"errors"') ? 'failed' : 'wrong',
            data || 'A stream was completed.',
          );
        }
        tally.events++;
        if (!stream.live) resolve();
        stream.live = true;
      }
      unread = unread.slice(read);
    }

    const onClose = (error) => end('failed', error?.message ?? 'A stream was closed.');
    stream.socket = openSocket(origin, { onText, onClose });
    const body = own ? WATCH_OWN_BODY : (withOwnField ? watchPageBody : watchBody)(activityId);
    stream.socket.write(postText(body, token, 'text/event-stream'));
    streams.push(stream);
  });

/** Waits until no live stream `isBehind`. Those that still are at the end have failed, and are left out from then on. */
async function catchUp(isBehind, what) {
  const deadline = performance.now() + TOLD_TIMEOUT_MS;
  for (const stream of streams) {
    while (stream.live && isBehind(stream) && performance.now() < deadline) await sleep(LOOK_EVERY_MS);
    if (!stream.live || !isBehind(stream)) continue;
    fault('failed', `A viewer was not told of ${what} within ${TOLD_TIMEOUT_MS} ms.`);
    Object.assign(stream, { ended: true, live: false });
    hangUp(stream.socket);
  }
}

const commands = {
  async open(id, viewers) {
    activityId = id;
    const opened = openMany(viewers.length, (index) => openStream(viewers[index]));
    if (await Promise.race([opened, sleep(OPEN_TIMEOUT_MS, 'late')]))
      throw new Error(`Only ${streams.length} streams were opened in ${OPEN_TIMEOUT_MS} ms.`);
  },

  async told(remaining) {
    await catchUp((stream) => !stream.own && stream.remaining > remaining, `${remaining} places`);
  },

  async toldOwn(userId, registrationId) {
    await catchUp(
      (stream) => stream.userId === userId && stream.registrationId !== registrationId,
      'their place',
    );
    for (const stream of streams)
      if (stream.registrationId && stream.userId !== userId)
        fault('wrong', `${stream.userId} has another's place.`);
  },

  events: () => tally.events,

  close(remaining) {
    const live = streams.filter((stream) => stream.live);
    for (const stream of live)
      if (!stream.own && stream.remaining < remaining)
        fault('wrong', `${stream.remaining} places, not ${remaining}.`);
    const result = { ...tally, held: live.length };
    for (const { socket } of streams) hangUp(socket);
    return result;
  },
};

process.on('message', async ({ command, args }) =>
  process.send({ result: await commands[command](...args) }),
);
process.on('disconnect', () => process.exit());

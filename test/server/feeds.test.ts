/** Subscriptions that ask the same share one execution, for as long as their answer is public. */
import { once } from 'node:events';
import { get } from 'node:http';
import { createInterface } from 'node:readline';
import * as assert from 'uvu/assert';
import { defineFeature } from '../../src/server/index.js';
import { eventually, onCleanup, suite, tokenFor } from '../support/index.js';
import { frontEnd } from './front-end.js';
import { serveHere } from './in-process.js';
import { addActivity, pathFor } from './support.js';

const test = suite('shared subscriptions');
const counts = { executions: 0, subscribes: 0 };
let served;

const greeting = defineFeature({
  name: 'greeting',
  typeDefs: `
    extend type Activity { greeting: String @cache(ttlSeconds: 60) }
    extend type Subscription { countdown: Int @cache(ttlSeconds: 60) }`,
  resolvers: {
    Activity: {
      greeting({ title }, _, { caller }) {
        counts.executions++;
        return title.startsWith('Dear') ? `${title} ${caller()?.id ?? 'guest'}` : title;
      },
    },
    Subscription: {
      countdown: {
        async *subscribe() {
          for (const countdown of [3, 2, 1]) yield { countdown };
        },
      },
    },
  },
});
const options = {
  features: [greeting],
  plugins: frontEnd.isYoga ? [{ onSubscribe: () => void counts.subscribes++ }] : [],
};

test.before(async () => void (served = await serveHere(options)));

async function subscribe(field, user, { api } = served) {
  const headers = { accept: 'text/event-stream', 'cache-control': 'no-cache' };
  if (user) headers.authorization = `Bearer ${await tokenFor(user)}`;
  const request = get(api.url + pathFor({ query: `subscription { it: ${field} }` }), {
    agent: false,
    headers,
  });
  const close = () => void request.destroy();
  onCleanup(close);
  const [response] = await once(request, 'response');
  const events = [];
  createInterface({ input: response })
    .on('error', () => {})
    .on('line', (line) => {
      if (!line.startsWith('data: {')) return;
      const { data, errors } = JSON.parse(line.slice('data: '.length));
      events.push(errors?.[0].extensions ?? data.it.greeting ?? data.it);
    });
  await eventually(() => events.length > 0);
  return { events, response, close, reaches: (last) => eventually(() => assert.equal(events.at(-1), last)) };
}

const USERS = ['ada', 'bob', undefined];

async function gather({ where = served, padding = '' } = {}) {
  const id = await addActivity(where.db, 'First');
  const viewers = [];
  for (const user of USERS)
    viewers.push(await subscribe(`activityChanged(id: "${id}") { greeting ${padding} }`, user, where));
  /** Gives how many executions it took to tell these viewers. */
  async function rename(title, those = viewers) {
    const before = counts.executions;
    await where.db.query('update activity set title = $2 where id = $1', [id, title]);
    for (const viewer of those) await eventually(() => viewer.events.at(-1).startsWith(title));
    return counts.executions - before;
  }
  return { id, viewers, rename };
}

test('signed in or not they share one execution, and each passes onSubscribe', async () => {
  const before = counts.subscribes;
  const { viewers, rename } = await gather();
  assert.equal([await rename('Second'), counts.subscribes - before], [1, frontEnd.isYoga ? USERS.length : 0]);
  for (const { events } of viewers) assert.equal(events, ['First', 'Second']);
});

test('a document that turns private after a change is answered for each alone, and shared again later', async () => {
  const { viewers, rename } = await gather();
  await rename('Dear');
  await rename('Public');
  assert.is(await rename('Shared'), 1);
  assert.equal(
    viewers.map(({ events }) => events),
    USERS.map((user) => ['First', `Dear ${user ?? 'guest'}`, 'Public', 'Shared']),
  );
});

test('when the one whose execution they share leaves, the rest go on, and hear nothing twice', async () => {
  const { viewers, rename } = await gather();
  await rename('Second');
  const before = counts.executions;
  viewers.shift().close();
  await eventually(() => counts.executions > before);
  assert.is(await rename('Third'), 1);
  for (const { events } of viewers) assert.equal(events, ['First', 'Second', 'Third']);
});

test('a viewer that stops reading holds up nobody, even as the leader, and then gets the last state', async () => {
  // Events of 3.5 MB, so that the sockets' own buffers hold only a few.
  const padding = Array.from({ length: 35 }, (_, index) => `d${index}: description`).join(' ');
  const { id, viewers, rename } = await gather({ padding });
  const [slow, quick, leaving] = viewers;
  leaving.close();
  slow.response.pause();
  await served.db.query(`update activity set description = repeat('x', 100000) where id = $1`, [id]);
  for (let change = 1; change <= 12; change++) await rename(`Title ${change}.`, [quick]);
  slow.response.resume();
  await slow.reaches('Title 12.');
  assert.ok(slow.events.length <= 8, `got ${slow.events.length} events`);
});

test('a stream that is not live is neither shared nor thinned', async () => {
  for (const { events } of await Promise.all(USERS.map((user) => subscribe('countdown', user)))) {
    await eventually(() => assert.equal(events, [3, 2, 1]));
  }
});

test("nor is an event that an undeclared feature's resolver had a part in", async () => {
  const where = await serveHere({ features: [greeting], plugins: [], finishedResponses: undefined });
  assert.is(await (await gather({ where })).rename('Second'), USERS.length);
});

test('without finishedResponses nothing is shared, and a stop tells each when to come back', async () => {
  const where = await serveHere({ ...options, finishedResponses: false });
  const { viewers, rename } = await gather({ where });
  assert.is(await rename('Second'), USERS.length);
  await where.stop();
  for (const { events } of viewers) await eventually(() => events.at(-1).retryAfterMs > 0);
});

test.run();

/** Two instances behind nginx with TLS, on the configuration and the settings that docs/operations.md gives. */
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { addActivity, pathFor, registerMutation, titleQuery } from '../server/support.js';
import { createDatabase, eventually, onCleanup, startInstance, suite, tokenFor } from '../support/index.js';
import { documentedSettings, startNginx } from '../support/nginx.js';

const test = suite('behind nginx');

const PLACES = 100_000;

test('queries, sign-ups and subscriptions go on through a rolling restart', async () => {
  const db = await createDatabase();
  const id = await addActivity(db);
  await db.query('update activity_seats set capacity = $1, remaining = $1', [PLACES]);
  const start = (PORT: string) =>
    startInstance({
      ...documentedSettings,
      HOST: '127.0.0.1',
      PORT,
      DATABASE_URL: db.url,
      METRICS_TOKEN: 'scraper',
    });
  const instances = await Promise.all([start('0'), start('0')]);
  const ports = instances.map(({ url }) => new URL(url).port);
  const { browser, logs } = await startNginx(ports);

  const send = await browser();
  for (const path of ['/metrics', '/metrics/', '//metrics', '/%6Detrics'])
    assert.is((await send(path)).status, 404, path);

  let running = true;
  onCleanup(() => (running = false));
  const failures: unknown[] = [];
  const answered = { reads: 0, signUps: 0 };
  async function repeat(
    kind: keyof typeof answered,
    ask: (send, round: number) => Promise<unknown>,
    expected: RegExp,
  ) {
    let send;
    for (let round = 0; running; round++) {
      // nginx ends a connection after 1,000 requests, and Node does not open the next by itself.
      if (round % 500 === 0) send = await browser();
      const { status, stream } = await ask(send, round);
      const body = await text(stream);
      if (status === 200 && expected.test(body)) answered[kind]++;
      else failures.push([status, body]);
      await sleep(2);
    }
  }
  const query = titleQuery(id);
  const title = /^{"data":{"activity":{"title":"Night run"}}}$/;
  const signUp = (lane: number) => async (send, round: number) =>
    send(
      '/graphql',
      { authorization: `Bearer ${await tokenFor(`user-${lane}-${round}`)}` },
      JSON.stringify({ query: registerMutation(id) }),
    );
  const callers = [
    repeat('reads', (send) => send(pathFor({ query })), title),
    repeat('reads', (send) => send('/graphql', {}, JSON.stringify({ query })), title),
    ...[1, 2, 3].map((lane) => repeat('signUps', signUp(lane), /^{"data":{"register":{"outcome":"OK"/)),
  ].map((caller) => caller.catch((error) => failures.push(error)));

  // An instance that stops tells its viewers to subscribe again. Any other end of a stream is a failure.
  const viewers = Array.from({ length: 6 }, () => ({ remaining: undefined, moves: 0 }));
  async function watch(viewer) {
    const path = pathFor({ query: `subscription { activityChanged(id: "${id}") { remaining } }` });
    for (;;) {
      const { status, stream } = await send(path, { accept: 'text/event-stream' });
      let last;
      for await (const line of createInterface({ input: stream.on('error', () => {}) })) {
        if (!line.startsWith('data: ')) continue;
        last = JSON.parse(line.slice('data: '.length));
        if (!last.errors) viewer.remaining = last.data.activityChanged.remaining;
        else assert.match(last.errors[0].message, 'Subscribe again');
      }
      assert.ok(status === 200 && last?.errors, 'a stream was cut');
      viewer.moves++;
      await sleep(50);
    }
  }
  for (const viewer of viewers) watch(viewer).catch((error) => failures.push(error));

  async function allIsServed() {
    const { reads, signUps } = answered;
    await eventually(() => answered.reads > reads + 50 && answered.signUps > signUps + 20);
    await eventually(() => viewers.every(({ remaining }) => remaining < PLACES - signUps));
    for (const instance of instances)
      await eventually(async () => (await instance.metrics()).value('breakwater_requests_total') > 0);
  }
  await allIsServed();
  for (const [index, port] of ports.entries()) {
    assert.is((await instances[index]!.stop()).code, 0);
    instances[index] = await start(port);
    await allIsServed();
  }
  running = false;
  await Promise.all(callers);

  assert.equal(failures, []);
  const [{ count }] = await db.query('select count(*)::int from registration');
  assert.is(count, answered.signUps);
  await eventually(() => viewers.every(({ remaining }) => remaining === PLACES - count));
  assert.ok(viewers.every(({ moves }) => moves > 0));
  for (const port of ports) assert.match(logs.join('\n'), new RegExp(`Connection refused.*:${port}/`));
  console.log(`${answered.reads} reads and ${count} sign-ups, with no error`);
});

const POLLERS = 20;
const POLL_EVERY_MS = 50;

test('with its cache, a crowd that polls through an opening hardly reaches the origin, and sees it open', async () => {
  const db = await createDatabase();
  const settings = {
    HOST: '127.0.0.1',
    DATABASE_URL: db.url,
    METRICS_TOKEN: 'scraper',
    CDN_MAX_AGE_SECONDS: '5',
  };
  const instance = await startInstance({ ...documentedSettings, ...settings });
  const { browser } = await startNginx([new URL(instance.url).port], undefined, { caches: true });
  const [send, ...crowd] = await Promise.all(Array.from({ length: POLLERS + 1 }, browser));
  const atOrigin = async () => (await instance.metrics()).value('breakwater_requests_total');
  const ask = async (query: string, headers = {}, by = send) =>
    JSON.parse(await text((await by(pathFor({ query }), headers)).stream)).data.activity;
  const fresh = { 'cache-control': 'no-cache' };

  // Each crowd arrives so long before its opening. In the last second, `s-maxage` alone would let them all through.
  for (const [earlyMs, fractionMs] of [
    [2500, 0],
    [800, 0],
    [1500, 600],
  ]) {
    const id = await addActivity(db);
    const opensAt = Math.ceil((Date.now() + earlyMs + 200 - fractionMs) / 1000) * 1000 + fractionMs;
    await db.query('update activity set opens_at = $2 where id = $1', [id, new Date(opensAt)]);
    const query = `{ activity(id: "${id}") { status } }`;
    await sleep(opensAt - earlyMs - Date.now());
    assert.equal(await ask(query, fresh), { status: 'UPCOMING' });

    const before = await atOrigin();
    const polls: { sentAt: number; status: string }[] = [];
    async function poll(poller, index: number) {
      await sleep((index * POLL_EVERY_MS) / POLLERS);
      for (let sentAt; (sentAt = Date.now()) < opensAt + 1200; await sleep(POLL_EVERY_MS))
        polls.push({ sentAt, status: (await ask(query, {}, poller)).status });
    }
    await Promise.all(crowd.map(poll));

    // nginx counts whole seconds, by a clock that it reads once for each round of its loop.
    const dueAt = Math.ceil(opensAt / 1000) * 1000 + 20;
    const late = polls.filter(({ sentAt }) => sentAt > dueAt).map(({ status }) => status);
    assert.equal([...new Set(late)], ['OPEN']);
    // When a copy ends, those who ask before the next has come all get through: each poller once, at worst.
    const reached = (await atOrigin()) - before;
    console.log(`${reached} of ${polls.length} polls reached the origin`);
    assert.ok(reached <= POLLERS * (fractionMs ? 2 : 1) && polls.length > 5 * POLLERS);

    await db.query('update activity set paused = true where id = $1', [id]);
    assert.equal(await ask(query, fresh), { status: 'PAUSED' });
  }

  const id = await addActivity(db);
  const [ada, bob] = await Promise.all(
    ['ada', 'bob'].map(async (user) => ({ authorization: `Bearer ${await tokenFor(user)}` })),
  );
  await text((await send('/graphql', ada, JSON.stringify({ query: registerMutation(id) }))).stream);
  const page = `{ activity(id: "${id}") { viewerRegistration { userId } } }`;
  for (const [headers, viewerRegistration] of [
    [{}, null],
    [ada, { userId: 'ada' }],
    [bob, null],
    [{}, null],
  ])
    assert.equal(await ask(page, headers), { viewerRegistration });
});

test('with its cap, nginx refuses further POSTs as an instance would, and passes the rest', async () => {
  const db = await createDatabase();
  const id = await addActivity(db);
  const instance = await startInstance({ ...documentedSettings, HOST: '127.0.0.1', DATABASE_URL: db.url });
  const { browser } = await startNginx([new URL(instance.url).port], undefined, { mostPosts: 2 });
  const send = await browser();
  const signUp = async (user: string) =>
    send(
      '/graphql',
      { authorization: `Bearer ${await tokenFor(user)}` },
      JSON.stringify({ query: registerMutation(id) }),
    );

  const blocker = await db.connect();
  await blocker.query('begin; select from activity_seats for update');
  const signUps = ['ada', 'bob', 'cy'].map(signUp);
  const refused = await Promise.race(signUps);
  assert.is(refused.status, 503);
  assert.equal(JSON.parse(await text(refused.stream)).errors[0].extensions, {
    code: 'UNAVAILABLE',
    retryAfterMs: 1000,
  });

  assert.is((await send(pathFor({ query: titleQuery(id) }))).status, 200);
  const watch = JSON.stringify({ query: `subscription { activityChanged(id: "${id}") { remaining } }` });
  const viewer = await send('/graphql', { accept: 'text/event-stream' }, watch);
  assert.is(viewer.status, 200);
  viewer.stream.close();

  await blocker.query('rollback');
  assert.equal((await Promise.all(signUps)).map(({ status }) => status).sort(), [200, 200, 503]);
});

test.run();

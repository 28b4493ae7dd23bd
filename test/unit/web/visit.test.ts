/** The sale page's own state code, through lost replies, reloads and repeated clicks. */
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { cancelPlace, hold, release, signUp } from '../../../src/web/sale/actions.js';
import { readOrders, readPlace } from '../../../src/web/sale/own.js';
import { placeMessageOf, shopMessageOf } from '../../../src/web/sale/standing.js';
import { READING_MS, Visit } from '../../../src/web/sale/visit.js';
import { Clicks } from '../../../src/web/shared/clicks.js';
import { dataOf } from '../../../src/web/shared/live.js';
import { ACTIVITY, saleServer, SKU } from './sale-server.js';
import { fakeTimers } from './support.js';

const timers = fakeTimers(test);
const real = { fetch, now: Date.now, random: Math.random };
let nowMs = 0;
const pass = (ms: number) => ((nowMs += ms), timers.pass(ms));

function newBrowser(fetch) {
  const stored = new Map();
  const sessionStorage = {
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, value) => stored.set(key, value),
    removeItem: (key) => stored.delete(key),
  };
  Object.assign(globalThis, { fetch, window: { sessionStorage } });
  nowMs = 1e12;
  Date.now = () => nowMs;
  Math.random = () => 0.5;
}
test.after.each(() => {
  [globalThis.fetch, Date.now, Math.random] = [real.fetch, real.now, real.random];
  delete globalThis.window;
});

function openPage(server, id: 'activity' | 'product') {
  const tab = new AbortController();
  // A page that is gone sends nothing more.
  const as = { token: async () => (tab.signal.aborted ? undefined : 'token'), replace: async () => false };
  const [read, messageOf] = id === 'activity' ? [readPlace, placeMessageOf] : [readOrders, shopMessageOf];
  const visit = new Visit({ userId: 'ada', id, read, as, changes: server.changes, retries: { attempts: 2 } });
  visit.own.run(tab.signal);
  const says = () => messageOf(visit.own.value, visit.click.kind === 'underWay', undefined).text;
  return { visit, says, close: () => tab.abort() };
}

const some = fc.constantFrom;
const STEP = fc.oneof(
  { weight: 5, arbitrary: fc.record({ click: some('take', 'take', 'give up'), times: some(1, 1, 3) }) },
  {
    weight: 3,
    arbitrary: fc.record({ writes: some('pass', 'lose', 'lose', 'fail'), readable: fc.boolean() }),
  },
  { weight: 3, arbitrary: fc.record({ waitMs: some(300, 3000, 20_000) }) },
  {
    weight: 2,
    arbitrary: fc.record({ elsewhere: some('CANCELLED', 'CANCELLED', 'EXPIRED', 'CONFIRMED', 'pause') }),
  },
  { weight: 2, arbitrary: fc.constant({ reload: true }) },
);

/** For each thing that the page can say, whether it is so. */
function truthOf(server): Record<string, boolean> {
  const has = (status) => server.orders.some((order) => order.status === status);
  const none = !has('HELD') && !has('CONFIRMED');
  return {
    'You have a place.': Boolean(server.place()),
    'You are not signed up.': !server.place(),
    'Nothing is held for you.': server.orders.length === 0,
    'Your order is held.': has('HELD') && !has('CONFIRMED'),
    'Your order is paid for.': has('CONFIRMED') && !has('HELD'),
    'Part of your order is held.': has('HELD') && (has('EXPIRED') || has('CANCELLED')),
    'Part of your order is paid for.':
      has('CONFIRMED') && server.orders.some(({ status }) => status !== 'CONFIRMED'),
    'Your order has expired.': none && server.orders[0]?.status === 'EXPIRED',
    'Your order was cancelled.': none && server.orders[0]?.status === 'CANCELLED',
  };
}

async function play(id: 'activity' | 'product', steps, heard: Set<string>) {
  const server = saleServer();
  newBrowser(server.fetch);
  /** What the page says in the instant that a click ends, before it has read anything again. */
  const notices: string[] = [];
  function load() {
    const loaded = openPage(server, id);
    loaded.visit.clicks.listen(() => loaded.visit.notice && notices.push(loaded.visit.notice));
    return loaded;
  }
  let page = load();
  const onceTrue = new Set<string>();
  let effectsAtClick = 0;
  /** The number of orders when the visitor asked for one, until the page has told them how that ended. */
  let ordersAtIntent: number | undefined;

  function click(what: string) {
    const { visit } = page;
    const own = dataOf(visit.own.value);
    if (what === 'give up') {
      const held = own?.orders.find(({ status }) => status === 'HELD');
      if (held) ordersAtIntent = undefined;
      return own?.registrationId ? cancelPlace(visit, own.registrationId) : held && release(visit, held.id);
    }
    if (id === 'activity') return own?.registrationId ? undefined : signUp(visit, ACTIVITY, {});
    // Someone who has not been told how it ended fills the cart again if need be, and presses again.
    ordersAtIntent ??= server.orders.length;
    visit.draft.set({ cart: { [SKU.id]: 1 }, typed: {} });
    return hold(visit, [{ sku: SKU, quantity: 1 }], () => ({}));
  }

  function judge() {
    const [text, { notice, draft }, truth] = [page.says(), page.visit, truthOf(server)];
    // When nothing else can be read, the page speaks of the cart that the last answer showed.
    const ofCart = page.visit.click.payload?.orders?.length
      ? truthOf({ ...server, orders: page.visit.click.payload.orders })
      : {};
    for (const claim in truth) if (truth[claim] || ofCart[claim]) onceTrue.add(claim);
    const dated = /^(.*), as of/.exec(text)?.[1];
    const sure = !dated && !/^(Waiting|Checking|We cannot tell)/.test(text);
    heard.add(dated ? 'as of' : text).add(notice ?? '');
    if (dated) assert.ok(onceTrue.has(`${dated}.`), `never so: ${text}`);
    if (sure) assert.ok(truth[text], `untrue: ${text}`);
    for (const said of [notice, ...notices.splice(0)])
      if (said) assert.is(server.effects, effectsAtClick, `untrue: ${said}`);
    if (ordersAtIntent === undefined) return;
    assert.ok(server.orders.length <= ordersAtIntent + 1, 'one cart was held twice');
    if (!sure && !['done', 'refused'].includes(page.visit.click.kind)) return;
    assert.is(
      !draft.value.cart[SKU.id],
      server.orders.length > ordersAtIntent,
      'the cart is empty just if held',
    );
    ordersAtIntent = undefined;
  }

  await pass(0);
  for (const step of steps) {
    const idle = page.visit.click.kind !== 'underWay';
    if (step.click && idle) {
      const effects = server.effects;
      const asked = Array.from({ length: step.times }, () => click(step.click))[0];
      if (asked) effectsAtClick = effects;
      await pass(0);
      if (asked && id === 'activity' && step.click === 'take' && server.writes !== 'fail' && !server.paused)
        assert.ok(server.place(), 'a sign-up reached the server, and did nothing');
    } else if (step.writes) {
      Object.assign(server, step);
    } else if (step.elsewhere === 'pause') {
      server.paused = !server.paused;
    } else if (step.elsewhere) {
      const [place, held] = [server.place(), server.orders.find(({ status }) => status === 'HELD')];
      if (place) place.status = 'CANCELLED';
      if (held) held.status = step.elsewhere;
    } else if (step.reload) {
      page.close();
      await pass(2000);
      page = load();
    }
    if (step.writes || step.elsewhere) server.tell();
    // Without a stream the page hears of others' changes at its next poll.
    await pass(step.waitMs ?? (step.elsewhere && !server.isStreaming() ? 3000 : 1));
    judge();
  }
  page.close();
}

for (const id of ['activity', 'product'] as const) {
  test(`the page of one ${id} says nothing untrue, whatever is lost, reloaded or clicked again`, async () => {
    const heard = new Set<string>();
    const steps = fc.array(STEP, { minLength: 1, maxLength: 40, size: 'max' });
    await fc.assert(
      fc.asyncProperty(steps, (list) => play(id, list, heard)),
      { seed: 23, numRuns: Number(process.env.RUNS ?? 100), includeErrorInReport: true },
    );
    // A page that only ever hedged would pass too.
    const plain =
      id === 'activity' ? ['You have a place.', 'not signed up'] : ['is held.', 'has expired', 'Part of'];
    for (const words of [...plain, 'as of', 'cannot tell', 'as far as we can tell', 'was paused'])
      assert.match([...heard].join('\n'), words);
  });
}

test('a refusal stays while its cause does, and then goes for good', async () => {
  const server = Object.assign(saleServer(), { paused: true });
  newBrowser(server.fetch);
  const { visit, close } = openPage(server, 'activity');
  const after = (status) => (visit.review(() => status), visit.click.kind);
  await pass(0);
  await signUp(visit, ACTIVITY, {});
  assert.equal(['OPEN', 'PAUSED'].map(after), ['refused', 'refused']);
  await pass(READING_MS);
  assert.equal(['PAUSED', 'OPEN', 'PAUSED'].map(after), ['refused', 'none', 'none']);
  close();
});

test('a click that adds keeps its key until it is answered, for half a day, and only for the same request', async () => {
  const failure = (code) => ({ errors: [{ message: 'No.', extensions: { code } }] });
  const OK = { data: { result: { outcome: 'OK' } } };
  const keys: string[] = [];
  let answer;
  newBrowser(async (_url, { body }) => {
    keys.push(JSON.parse(body).variables.key);
    return { status: 200, headers: new Map(), json: async () => answer ?? JSON.parse('<html>') };
  });
  /** Each is made after a reload. */
  async function press(given, delta = 100) {
    answer = given;
    const clicks = new Clicks('stock', { token: async () => 't' }, { attempts: 1 });
    const { kind } = await clicks.press('mutation', { delta }, { effect: 'adds', note: null });
    return `${keys.at(-1) === keys.at(-2) ? 'same' : 'new'} key, ${kind}`;
  }
  assert.is(await press(failure('FORBIDDEN')), 'new key, refused');
  assert.is(await press(undefined), 'new key, lost');
  assert.is(await press(failure('FORBIDDEN')), 'same key, lost');
  assert.is(await press({ ...OK, ...failure('UNAVAILABLE') }), 'same key, lost');
  assert.is(await press(OK), 'same key, done');
  assert.is(await press(failure('INTERNAL_SERVER_ERROR')), 'new key, lost');
  assert.is(await press(failure('BAD_USER_INPUT'), 50), 'new key, refused');
  assert.is(await press(undefined), 'new key, lost');
  await pass(12 * 3600_000);
  assert.is(await press(OK), 'new key, done');
});

test.run();

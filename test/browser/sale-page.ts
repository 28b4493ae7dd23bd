/** The sale page on a bad day, on a phone. Each browser has a file that runs these. */
import { randomUUID } from 'node:crypto';
import * as assert from 'uvu/assert';
import {
  createDatabase,
  eventually,
  gate,
  onCleanup,
  startInstance,
  startProxy,
  suite,
  tokenFor,
} from '../support/index.js';
import { startNetwork } from './network.js';
import { type Kind, startTabs, type Tab } from './tabs.js';

const MARKUP = `<script>throw 1</script><img src=x>${'W'.repeat(40)}`;

export function testSalePage(kind: Kind) {
  const test = suite(`the sale page in ${kind}`);
  let db, postgres, api, network, openTab, admin: string, tab: Tab;

  test.before(async () => {
    db = await createDatabase();
    postgres = await startProxy(db.url);
    api = await startInstance({ DATABASE_URL: postgres.url, SALE_PAGE: 'on' });
    network = await startNetwork(api.url);
    admin = await tokenFor('boss', ['admin']);
    openTab = await startTabs(kind, network.port);
    tab = await openTab();
    await visit('?mine');
    await tab.shows('main', 'Token');
    await tab.page.type('input', `Bearer ${await tokenFor('ada', [], { name: MARKUP })}`);
    await tab.press('Sign in');
    await tab.shows('footer', MARKUP);
  });

  test.before.each(() => {
    postgres.restore();
    Object.assign(network, { fate: () => 'pass', keys: [] });
  });
  test.after.each(() => assert.equal(tab.errors, []));

  const visit = (search: string, on = tab) => on.page.goto(`${network.url}/sale${search}`);

  /** The page reads the visitor's state once more when its stream opens. That read must not see a later click. */
  async function visitSettled(id: string) {
    await tab.page.goto('about:blank');
    network.answered = [];
    await visit(`?activity=${id}`);
    await eventually(() => network.answered.filter((name) => name === 'OwnPlace').length >= 2);
    await tab.shows('main', /Live[^]*You are not signed up/);
  }

  async function mutate(field: string, args: string, selection = 'outcome', token = admin) {
    const mutation = `mutation { it: ${field}(idempotencyKey: "${randomUUID()}", ${args}) { ${selection} } }`;
    const { data, errors } = await eventually(async () => {
      const answer = await api.gql(mutation, {}, { token });
      return answer.errors?.[0].extensions.code !== 'UNAVAILABLE' && answer;
    });
    assert.equal(errors, undefined);
    return data.it;
  }
  const create = async (input = 'capacity: 1', title = 'Regatta'): Promise<string> =>
    (
      await mutate(
        'createActivity',
        `input: { title: ${JSON.stringify(title)}, ${input} }`,
        'activity { id }',
      )
    ).activity.id;
  const placesIn = (id: string) =>
    db.query(`select id from registration where activity_id = $1 and status = 'CONFIRMED'`, [id]);
  const cancelElsewhere = async (id: string) =>
    mutate(
      'cancelRegistration',
      `id: "${(await eventually(async () => (await placesIn(id))[0] ?? false)).id}"`,
    );
  const assertFits = async () =>
    assert.ok(await tab.on('html', '(html) => html.scrollWidth <= innerWidth'), 'scrolls sideways');

  test('a first load that fails is retried, its message goes, and markup stays text', async () => {
    const text = JSON.stringify(MARKUP);
    const id = await create(
      `capacity: 2, description: ${text}, questions: [{ key: "a", label: ${text}, choices: [${text}] }]`,
      MARKUP,
    );
    network.fate = (name) => (/^\/(sale|assets)/.test(name) ? 'pass' : 'fail');
    await visit(`?activity=${id}`);
    await tab.shows('main', /No answer[^]*cannot be reached/);
    network.fate = () => 'pass';
    await tab.shows('main', /Live[^]*2 of 2 places left[^]*You are not signed up/);
    assert.not.match(await tab.text('main'), /No answer|cannot/);
    for (const part of ['h1', '.description', 'label', 'nav']) await tab.shows(part, MARKUP);
    assert.is(await tab.on('body :is(script, img[src=x])', '(element) => element'), null);
    await assertFits();

    await tab.press('Sign up', 2);
    await tab.shows('main', /1 of 2 places left[^]*You have a place\./);
    assert.is(new Set(network.keys).size, 1);
  });

  test('the winner of the last place is told so: with the answer lost, in a second tab, and in an outage', async () => {
    const id = await create();
    await visitSettled(id);
    network.fate = (name) => (name === 'Register' ? 'lose' : name === 'OwnPlace' ? 'fail' : 'pass');
    await tab.press('Sign up');
    await tab.shows('main', /0 of 1 place left[^]*Waiting for the answer/);
    assert.not.match(await tab.text('main'), /Sold out|not signed up/);
    await eventually(() => network.keys.length > 1);
    network.fate = (name) => (name === 'Register' ? 'lose' : 'pass');
    await tab.shows('#message', 'You have a place.');
    assert.is(new Set(network.keys).size, 1);

    const second = await openTab();
    onCleanup(async () => (await second.page.close(), tab.page.bringToFront()));
    await visit(`?activity=${id}`, second);
    await second.shows('#message', 'You have a place.');
    // The first tab is hidden now.
    await eventually(() => assert.is(network.streams().length, 2));

    postgres.refuse();
    await second.shows('#connection', 'May be out of date');
    await second.page.reload();
    await second.shows('#message', /You have a place, as of[^]*cannot tell/);
    assert.not.match(await second.text('main'), 'Sold out');
    await second.page.evaluate("localStorage.removeItem('breakwater:own')");
    await second.page.reload();
    await second.shows('#message', 'We cannot tell right now whether you have a place');
    postgres.restore();
    await second.shows('main', /Live[^]*You have a place\./);
  });

  test('a cancellation elsewhere, its replayed sign-up and a deletion all show the true state', async () => {
    const id = await create();
    await visitSettled(id);
    const cancelled = gate();
    // With its own state out of reach, only the replay could make the page claim a place.
    network.fate = (name) => {
      if (name !== 'Register') return name === 'OwnPlace' ? 'fail' : 'pass';
      return network.keys.length === 1 ? 'lose' : cancelled.then(() => 'pass');
    };
    await tab.press('Sign up');
    await cancelElsewhere(id);
    cancelled.open();
    await tab.shows('#message', 'We cannot tell right now whether you have a place');
    network.fate = () => 'pass';
    await tab.shows('#message', 'You are not signed up');
    assert.equal([new Set(network.keys).size, await placesIn(id)], [1, []]);

    await tab.press('Sign up');
    await tab.shows('#message', 'You have a place');
    await cancelElsewhere(id);
    await tab.shows('#message', 'You are not signed up');
    await mutate('deleteActivity', `id: "${id}"`);
    await tab.shows('main', /^There is no such activity\s*$/);
  });

  test('with its streams refused it polls, and a refusal goes when the sale opens', async () => {
    const id = await create();
    const paused = gate();
    network.fate = (name) =>
      name.endsWith('Changed') ? 'busy' : name === 'Register' ? paused.then(() => 'pass') : 'pass';
    await visit(`?activity=${id}`);
    await tab.press('Sign up');
    await mutate('updateActivity', `id: "${id}", input: { paused: true }`);
    paused.open();
    await tab.shows('main', /it was paused[^]*Paused/);
    await mutate('updateActivity', `id: "${id}", input: { paused: false }`);
    await tab.shows('form button', 'Sign up');
    await tab.shows('#message', /^You are not signed up\.\s*$/);
  });

  test("a paused sale's countdown shows, fits a phone, and goes by the server's clock", async () => {
    const id = await create(
      `capacity: 1, opensAt: "${new Date(Date.now() + 365.5 * 86_400_000).toISOString()}"`,
    );
    await mutate('updateActivity', `id: "${id}", input: { paused: true }`);
    const { identifier } = await tab.page.evaluateOnNewDocument(
      '{ const now = Date.now; Date.now = () => now() + 5 * 3600000; }',
    );
    onCleanup(() => tab.page.removeScriptToEvaluateOnNewDocument(identifier));
    await visit(`?activity=${id}`);
    await tab.shows('main', /Opens in\s+365d (11:5\d|12:00):\d\d[^]*Paused/);
    const [spareWidth, height] = await tab.on(
      '[role=timer] b',
      '(it) => [it.clientWidth - it.scrollWidth, it.clientHeight]',
    );
    assert.ok(spareWidth >= 0 && height < 40, `${-spareWidth} pixels too wide, ${height} high`);
    await assertFits();
  });

  test('the sale is named in the address, and the list pages and follows', async () => {
    const ids = [];
    for (let n = 1; n <= 7; n++) ids.push(await create('capacity: 1', `Heat ${n}`));
    await visit('');
    await tab.shows('h1', 'Heat 7');
    assert.is(await tab.page.evaluate('location.search'), `?activity=${ids[6]}`);
    await create('capacity: 1', 'Heat 8');
    await tab.page.reload();
    await tab.shows('nav', 'Heat 8');
    await tab.shows('h1', 'Heat 7');
    await tab.press('Next');
    await tab.shows('nav', /Heat 2[^]*Heat 1/);
    await mutate('updateActivity', `id: "${ids[0]}", input: { title: "Final" }`);
    await tab.shows('nav', 'Final');
  });

  test.run();
}

/** What runs for whom when an answer has holes, and the limits on it. */
import * as assert from 'uvu/assert';
import { maxOf } from '../../../src/server/limits/limits.js';
import { createDatabase, eventually, startProxy, suite, tokenFor } from '../../support/index.js';
import { serveShelf } from './support.js';

const test = suite('holes');
const VALUES = maxOf('values');
let served;

test.before(async () => void (served = await serveShelf({ env: { RATE_LIMIT: 'on' } })));

const itemOf = ({ text }) => JSON.parse(text).data.item;

/** Asks as each user in turn. The first executes in full, the second makes the template, and the rest only fill it. */
async function inTurn(selection, users = ['ada', 'bob', 'cy', undefined], where = served) {
  const replies = [];
  for (const user of users)
    replies.push(await where.ask(`{ item(id: 1) ${selection} }`, { user, headers: { 'x-name': `${user}` } }));
  return replies;
}

async function counting(work, { runs } = served) {
  const before = { ...runs };
  await work();
  return { units: runs.units - before.units, note: runs.note - before.note };
}

test('a hit runs only the holes, and a change runs the public fields once for a crowd', async () => {
  const page = '{ units note { text } }';
  await inTurn(page);
  assert.equal(await counting(() => inTurn(page, ['di', 'ed', undefined])), { units: 0, note: 3 });
  await served.db.query('update stock set units = 7 where id = 1');
  await served.catchUp();
  const crowd = () => Promise.all(Array.from({ length: 20 }, (_, user) => inTurn(page, [`user ${user}`])));
  assert.equal(await counting(crowd), { units: 1, note: 20 });
  const [reply] = await inTurn(page, ['ada']);
  assert.equal(itemOf(reply), { units: 7, note: { text: '<north>~ada~' } });
  assert.equal([reply.headers['cache-control'], reply.headers.etag], ['private, no-cache', undefined]);
});

test("a returning token's holes run again only when what they read, or their parent, has changed", async () => {
  const page = '{ units label note { text } }';
  const afterChange = async (statement) => {
    await served.db.query(statement);
    await served.catchUp();
    // This one makes the template anew if it must.
    await inTurn(page, [undefined]);
    let replies;
    const { note } = await counting(async () => (replies = await inTurn(page, ['ada', 'cy', 'ada', 'cy'])));
    return [note, itemOf(replies[2]).units, itemOf(replies[2]).note.text, itemOf(replies[3]).note.text];
  };
  await inTurn(page, ['ada', 'cy', 'ada', 'cy']);
  const [ada, cy] = ['<north>~ada~', '<north>~cy~'];
  assert.equal(await afterChange('update stock set units = 5 where id = 1'), [0, 5, ada, cy]);
  assert.equal(await afterChange(`update item set label = 'Other' where id = 1`), [2, 5, ada, cy]);
  const edit = `update note set text = 'edited' where user_id = 'cy' and item_id = 1`;
  assert.equal(await afterChange(edit), [1, 5, ada, 'edited']);
});

test("nor are they kept for the user's other token, or if they looked at the request", async () => {
  const secretFor = async (roles) => {
    const token = await tokenFor('ada', roles);
    return (await served.api.gql('{ item(id: 3) { units secret } }', {}, { token })).data.item.secret;
  };
  for (let count = 0; count < 4; count++) assert.ok(await secretFor(['admin']));
  for (let count = 0; count < 2; count++) assert.is(await secretFor([]), null);
  for (const name of ['a', 'b', 'c', 'd']) {
    const reply = await served.ask('{ item(id: 3) { fromHeader note { text } } }', {
      user: 'ada',
      headers: { 'x-name': name },
    });
    assert.is(itemOf(reply).fromHeader, name);
  }
});

test('what a hole remembers in the context never reaches a public field', async () => {
  const [, ...later] = await inTurn('{ remembered whoRemembered }');
  assert.equal(later.map(itemOf), [
    { remembered: '~bob~', whoRemembered: null },
    { remembered: '~cy~', whoRemembered: null },
    { remembered: '~~', whoRemembered: null },
  ]);
});

test('a field that looks at the request is a hole', async () => {
  const replies = await inTurn('{ units fromHeader note { text } }');
  assert.equal(
    replies.map((reply) => itemOf(reply).fromHeader),
    ['ada', 'bob', 'cy', 'undefined'],
  );
});

test('a hole finds what a public field has left for it in the context', async () => {
  // Outside production, a field's first run gets a context of its own, which shows whether it loads anything.
  const [, ...replies] = await inTurn('{ leavesWord { findsWord } }');
  assert.equal(
    replies.map((reply) => itemOf(reply).leavesWord.findsWord),
    ['left ~bob~', 'left ~cy~', 'left ~~'],
  );
});

test('@rateLimit counts each request once, also one whose other hole fails', async () => {
  const replies = await inTurn('{ units counted secret }', Array(6).fill('ada'));
  assert.equal(
    replies.map((reply) => itemOf(reply).counted),
    [1, 1, 1, 1, 1, null],
  );
});

test('the public values and those of the holes have one limit together', async () => {
  const codes = async (count) => {
    const replies = await inTurn(`{ manyPublic(count: ${count}) many(count: ${count}) }`, [
      'ada',
      'bob',
      'cy',
    ]);
    return replies.map(({ text }) => JSON.parse(text).errors?.[0].extensions.code);
  };
  assert.equal(await codes(VALUES * 0.4), [undefined, undefined, undefined]);
  assert.equal(await codes(VALUES * 0.6), Array(3).fill('BAD_USER_INPUT'));
});

test('in an outage a template is served with its holes, marked stale', async () => {
  const db = await createDatabase();
  const proxy = await startProxy(db.url);
  const where = await serveShelf({ env: { DATABASE_URL: proxy.url } });
  const page = '{ units note { text } }';
  await inTurn(page, ['ada', 'ada', 'ada'], where);
  proxy.refuse();
  const reply = await eventually(async () => {
    const [last] = await inTurn(page, ['ada'], where);
    return last.text.includes('stale') && last;
  });
  assert.equal(JSON.parse(reply.text), {
    data: { item: { units: 1, note: { text: '<north>~ada~' } } },
    extensions: { cache: { stale: true } },
  });
  assert.is(reply.headers['cache-control'], 'private, no-store');
  const { data, errors } = JSON.parse((await inTurn(page, ['cy'], where))[0].text);
  assert.equal([data.item, errors[0].extensions.code], [{ units: 1, note: null }, 'UNAVAILABLE']);
});

test("a feed runs the public fields once, and a viewer's holes only when those or their parent change", async () => {
  const viewers = [];
  for (const user of ['ada', 'bob', 'cy'])
    viewers.push(await served.subscribe('subscription { item(id: 2) { units note { text } } }', { user }));
  const told = (statement, those) =>
    counting(async () => {
      const before = those.map(({ events }) => events.length);
      await served.db.query(statement);
      await eventually(() => those.every(({ events }, index) => events.length > before[index]));
    });
  const [ada, bob] = viewers;
  assert.equal(await told('update stock set units = 8 where id = 2', viewers), { units: 1, note: 0 });
  assert.equal(await told(`update note set text = 'new' where user_id = 'ada'`, [ada]), {
    units: 0,
    note: 1,
  });
  assert.equal(await told(`update item set label = 'Renamed' where id = 2`, viewers), { units: 1, note: 3 });
  const signUp = `update stock set units = 9 where id = 2; insert into note values ('north', 'bob', 2, 'in')`;
  assert.equal(await told(signUp, viewers), { units: 1, note: 1 });
  assert.equal(
    bob.events.map((text) => Object.values(itemOf({ text }))),
    [
      [2, null],
      [8, null],
      [8, null],
      [9, { text: 'in' }],
    ],
  );
  assert.equal(itemOf({ text: ada.events.at(-1) }), { units: 9, note: { text: 'new' } });
});

test.run();

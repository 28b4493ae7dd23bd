/** A poll that outdates a hot answer counts only once that answer has been made anew. */
import { setImmediate as endOfTick } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { FinishedResponses } from '../../../src/core/cache/finished-responses.js';
import { Follower } from '../../../src/core/freshness/follower.js';
import { parseSnapshot } from '../../../src/core/freshness/snapshot.js';
import { onCleanup, suite } from '../../support/index.js';

const test = suite('hot answers');

async function setUp(hits: number) {
  const time = { ms: 0 };
  const clock = { now: () => time.ms, monotonic: () => time.ms };
  const log = { xid: 10, tags: [] as string[] };
  const horizon = parseSnapshot('epoch', '1:1:');
  const read = async () => ({
    snapshot: parseSnapshot('epoch', `1:${log.xid}:`),
    horizon,
    changes: new Map(log.tags.splice(0).map((tag) => [tag, [log.xid - 1]])),
    overflowed: false,
  });
  const follower = new Follower(read, clock, Infinity, Infinity);
  onCleanup(() => follower.stop());
  const responses = new FinishedResponses(follower.changes, clock, { isDue: () => false } as never, 1e6);
  follower.hold = (before) => responses.holdPoll(before);
  await follower.catchUp({ urgent: true });

  const keep = (body: string) => {
    const { snapshot: stamp } = follower.changes;
    responses.keep('page', body, '', { stamp, tags: ['seats'], expiresAt: 1e9, changesAt: 1e9, served: [] });
  };
  keep('old');
  for (let count = 0; count < hits; count++) responses.find('page');

  /** Commits a change and waits for a poll, as a mutation does. Resolves once that poll's changes are known. */
  async function write(tag = 'seats') {
    log.xid++;
    log.tags.push(tag);
    const writer = { isAnswered: false, answered: follower.catchUp({ urgent: true }) };
    void writer.answered.then(() => (writer.isAnswered = true));
    await new Promise((resolve) => follower.once('polled', resolve));
    await endOfTick();
    return writer;
  }
  return { time, follower, responses, keep, write, page: () => responses.find('page')?.body };
}

test('one request remakes it, the others get the old one, and the writer waits for the new', async () => {
  const { responses, keep, write, page } = await setUp(100);
  const writer = await write();
  assert.equal([page(), responses.claim('page'), responses.claim('page')], [undefined, true, false]);
  assert.equal([page(), writer.isAnswered], ['old', false]);
  keep('new');
  await endOfTick();
  assert.equal([page(), writer.isAnswered], ['new', true]);
});

test('if no new one comes, the old one is gone before the writer is answered', async () => {
  const { responses, write, page } = await setUp(100);
  const writer = await write();
  responses.claim('page');
  await writer.answered;
  assert.is(page(), undefined);
  // It has missed a poll that counts, so the next one must not bring it back.
  const next = await write();
  assert.equal([responses.claim('page'), page(), next.isAnswered], [false, undefined, true]);
});

test('the window runs from the poll before the one that is held', async () => {
  const { time, follower, write } = await setUp(100);
  time.ms = 100;
  const writer = await write();
  time.ms = 250;
  assert.not(follower.isConfirmed);
  await writer.answered;
  assert.ok(follower.isConfirmed);
});

test('no writer waits for an answer that is not hot, has cooled, or is not changed', async () => {
  for (const [hits, laterMs, tag] of [
    [10, 0, 'seats'],
    [100, 200, 'seats'],
    [100, 0, 'other'],
    [100, 0, '*'],
  ] as const) {
    const { time, responses, write } = await setUp(hits);
    time.ms = laterMs;
    assert.equal([(await write(tag)).isAnswered, responses.claim('page')], [true, false]);
  }
});

test.run();

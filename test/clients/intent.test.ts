import * as assert from 'uvu/assert';
import { intent } from '../../public/retry.js';
import { suite } from '../support/suite.js';

const test = suite('intent');

const refusal = (code, retryAfterMs) => ({ errors: [{ message: code, extensions: { code, retryAfterMs } }] });

/** Gives each answer in turn, and the last one from then on. An Error is thrown. */
function scripted(answers, options?) {
  const keys = [];
  const waits = [];
  const send = async (key) => {
    const answer = answers[keys.push(key) - 1] ?? answers.at(-1);
    if (answer instanceof Error) throw answer;
    return answer;
  };
  const onRetry = ({ waitMs }) => waits.push(waitMs);
  return { keys, waits, call: intent(send, { firstWaitMs: 1, onRetry, ...options }) };
}

test('keeps one key through every kind of retry, and waits at least as long as advised', async () => {
  const done = { data: {} };
  const { call, keys, waits } = scripted([
    new Error('offline'),
    refusal('UNAVAILABLE', 20),
    refusal('RATE_LIMITED', 30),
    done,
  ]);
  assert.is(await call(), done);
  assert.equal([keys.length, new Set(keys).size], [4, 1]);
  assert.ok(waits[1] >= 20 && waits[2] >= 30);

  const other = scripted([done]);
  await other.call();
  assert.is.not(other.keys[0], keys[0]);
});

test('gives up with the last answer or error, and keeps its key for another try', async () => {
  const busy = scripted([refusal('UNAVAILABLE', 1)], { attempts: 3 });
  assert.equal(await busy.call(), refusal('UNAVAILABLE', 1));
  assert.is(busy.keys.length, 3);

  const offline = scripted([new Error('offline')], { attempts: 2 });
  for (const _ of [1, 2]) assert.is(await offline.call().catch(({ message }) => message), 'offline');
  assert.equal([offline.keys.length, new Set(offline.keys).size], [4, 1]);
});

test('does not retry other errors, or a wait longer than its limit', async () => {
  for (const answer of [
    refusal('BAD_USER_INPUT'),
    { errors: [{ message: 'no code' }] },
    refusal('RATE_LIMITED', 60_000),
  ]) {
    const { call, keys } = scripted([answer]);
    assert.is(await call(), answer);
    assert.is(keys.length, 1);
  }
});

test.run();

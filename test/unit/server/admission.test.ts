import { setImmediate as nextTick } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { Admission } from '../../../src/server/admission/admission.js';
import { refusalOf } from '../../../src/server/http/response.js';
import { Meter } from '../../../src/server/limits/meter.js';
import { readSettings } from '../../../src/server/settings.js';
import { suite } from '../../support/suite.js';

const test = suite('admission');

const admissionWith = (env = {}) => new Admission(readSettings(env), new AbortController().signal);
const write = () => ({
  body: 'mutation',
  headersLength: 100,
  startedAtMs: performance.now(),
  incoming: { url: '/graphql', socket: {} },
});

test('a burst of writes starts in order, at most 100 in a tick', async () => {
  const admission = admissionWith();
  const started: number[] = [];
  for (let index = 0; index < 300; index++)
    admission.submit(write(), assert.unreachable, async (permit) => {
      permit.noteKept();
      started.push(index);
    });
  while (started.length < 300) {
    const before = started.length;
    await nextTick();
    assert.ok(started.length - before <= 100, `${started.length - before} in one tick`);
  }
  assert.equal(started, [...started.keys()]);
});

test('requests that wait for their token start a bounded weight in a tick, however quick each is to start', async () => {
  const admission = admissionWith();
  let started = 0;
  for (let index = 0; index < 50; index++)
    admission.submit({ ...write(), body: '{'.repeat(10_000) }, assert.unreachable, async (permit) => {
      permit.awaitsToken = true;
      started++;
    });
  while (started < 50) {
    const before = started;
    await nextTick();
    assert.ok(started - before <= 10, `${started - before} in one tick`);
  }
});

test('neither requests nor large operations go on while connections are being accepted', async () => {
  const admission = admissionWith();
  const ran: string[] = [];
  const meter = new Meter();
  meter.afterPause(() => ran.push('large'));
  admission.heavy.enter(meter, 0);
  admission.heavy.ask(meter);
  admission.submit(write(), assert.unreachable, async () => void ran.push('request'));
  for (let tick = 0; tick < 2; tick++) {
    admission.accepting.noteConnection();
    await nextTick();
  }
  assert.equal(ran, []);
  await nextTick();
  assert.equal(ran, ['large', 'request']);
});

test('refusals in a flood are 503s that spread the retries, and each is counted', () => {
  const admission = admissionWith({ MAX_WAITING_REQUESTS: '1' });
  const responses = [];
  for (let index = 0; index < 9; index++)
    admission.submit(
      write(),
      (error) => responses.push(refusalOf({ errors: [error] })),
      async () => {},
    );
  const waitsMs = responses.map(({ status, headers, body }) => {
    const { code, retryAfterMs } = JSON.parse(body).errors[0].extensions;
    assert.equal(
      [status, code, headers['retry-after']],
      [503, 'UNAVAILABLE', `${Math.ceil(retryAfterMs / 1000)}`],
    );
    return retryAfterMs;
  });
  assert.is(admission.shed, 8);
  assert.ok(new Set(waitsMs).size > 4);
});

test.run();

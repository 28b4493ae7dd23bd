import * as assert from 'uvu/assert';
import { shared } from '../support/environment.js';
import { runCommand, suite } from '../support/index.js';
import { check, checkReads } from './chaos/check.js';
import { operationsIn, runChaos, writesIn } from './chaos/run.js';
import { auditOf, FAULTS, startWorld } from './chaos/world.js';
import { tally } from './kit/calls.js';
import { count, figure, sized, timed } from './kit/figures.js';

const test = suite('Chaos');

const seed = Number(process.env.CHAOS_SEED ?? 1);
const FULL_SECONDS = 600;
/** A shorter run needs fewer operations and writes, in proportion. */
const seconds = Number(process.env.CHAOS_SECONDS ?? FULL_SECONDS);
if (!(seconds > 0)) throw new Error('CHAOS_SECONDS must be a number above 0.');
const share = seconds / FULL_SECONDS;

test(`three instances keep every promise through random faults (CHAOS_SEED=${seed})`, async () => {
  const world = await startWorld();
  const endsAt = performance.now() + sized(0, seconds * 1000);
  const [elapsedMs, { history, remains, faultCount, catchUpMs, queries }] = await timed(() =>
    runChaos(world, {
      seed,
      readers: sized(3, 48),
      payers: sized(3, 500),
      shoppers: sized(2, 8),
      faults: Object.keys(FAULTS) as (keyof typeof FAULTS)[],
      calmMs: sized(100, 2000),
      isDone: (sofar) =>
        performance.now() >= endsAt &&
        operationsIn(sofar) >= sized(1000, 1_000_000 * share) &&
        writesIn(sofar) >= sized(200, 100_000 * share),
    }),
  );
  const violations = check(history, remains);
  assert.equal(violations.slice(0, 5), []);
  assert.ok(
    history.feed.every(({ id }, at) => history.webhooks[at]?.id === id),
    "Webhooks did not come in the feed's order",
  );
  const { checks, mismatches, warnings } = await auditOf(world);
  assert.equal({ mismatches, warnings }, { mismatches: 0, warnings: [] });
  assert.ok(checks > 0, 'No cached value was audited');
  const { code, output } = await runCommand(['check'], { env: { DATABASE_URL: world.postgres.url } });
  assert.is(code, 0, output);

  // A run in which nothing could be confirmed, or nothing was sold, would pass for no good reason.
  const marked = history.reads.filter(({ markedStale }) => markedStale).length;
  assert.ok(history.reads.length - marked >= 100, `${marked} of ${history.reads.length} reads were marked`);
  assert.ok(remains.rows.length > 0);
  figure('Chaos: operations', operationsIn(history));
  figure('Chaos: of which writes', writesIn(history));
  const orders = tally(remains.rows.map(({ status }) => status));
  const confirmations =
    history.claims.filter(({ moves }) => moves?.confirm.includes('OK')).length +
    history.acts.filter(({ name, facts }) => name.startsWith('confirmOrder') && facts).length;
  assert.ok(
    confirmations > 0 && orders.EXPIRED! > 0,
    `${confirmations} confirmed, ${orders.EXPIRED} expired`,
  );
  figure('Chaos: orders confirmed', confirmations);
  figure('Chaos: holds expired', orders.EXPIRED!);
  const served = remains.entries.filter(({ status }) => status === 'SERVED').length;
  assert.ok(served > 0, 'Nobody was served from a line');
  figure('Chaos: entries served', served);
  const outcomes = tally(
    history.acts.flatMap(({ tries }) => tries.slice(0, 1).map(({ outcome }) => outcome)),
  );
  assert.ok(
    outcomes.NOT_ELIGIBLE! > 0 && outcomes.CLOSED! > 0 && history.calledOff.length > 0,
    'No conference was held',
  );
  figure('Chaos: sales called off', history.calledOff.length);
  figure('Chaos: users erased', history.erased.length);
  figure('Chaos: events, each read and delivered', history.feed.length);
  figure('Chaos: from the last change until both had every event', catchUpMs, 'ms');
  figure('Chaos: cached values audited by the last three instances', checks);
  figure('Chaos: requests that carried the reads', queries);
  figure('Chaos: reads marked stale', marked);
  figure('Chaos: faults', faultCount);
  figure('Chaos: length', elapsedMs / 1000, 's');
  count('Chaos: violations', violations.length, 0);
});

// It tests the checker, which is the same on every stack.
if (!shared().stack)
  test('the checker catches a build that takes its stamps after the load', async () => {
    const nodeFlags = ['--import', new URL('chaos/late-stamp.js', import.meta.url).href];
    // The audit would drop the stale values before a reader met them.
    const world = await startWorld({ nodeFlags, auditRate: 0 });
    let rounds = 0;
    const { history, remains } = await runChaos(world, {
      seed,
      readers: 6,
      payers: 0,
      shoppers: 0,
      faults: ['slow loads'],
      calmMs: 100,
      // Only a stale read ends it early: a write that is not in the history yet makes its readers look wrong.
      isDone: (sofar) => ++rounds >= 250 || [...checkReads(sofar)].some(({ kind }) => kind === 'stale read'),
    });
    const violations = check(history, remains);
    assert.equal([...new Set(violations.map(({ kind }) => kind))], ['stale read']);
    figure('Stamps taken after the load: operations until caught', operationsIn(history));
    figure('Stamps taken after the load: stale reads among them', violations.length);
  });

test.run();

/** Ordinary users of an instance, who must not notice what others do to it. */
import * as assert from 'uvu/assert';
import { type Database, eventually, type Instance, type Json } from '../../support/index.js';
import { NO_CACHE, readActivity, signUp } from './calls.js';
import { addActivities } from './data.js';
import { figure } from './figures.js';
import { atRate } from './paced.js';
import { viewUntilCleanup } from './viewer.js';

const PER_SECOND = 20;
const PLACES = 100_000;

/** `answered`, or the limit that refused it. Any other error fails the test. */
export function limitOn({ data, errors = [] }: Json): string {
  const refusal = errors.find(({ extensions }) => extensions?.limit);
  if (!refusal) {
    assert.ok(data !== undefined && errors.length === 0, JSON.stringify(errors[0]));
    return 'answered';
  }
  const { code, limit } = refusal.extensions;
  assert.is(code, limit === 'memory' ? 'UNAVAILABLE' : 'BAD_USER_INPUT');
  assert.match(refusal.message, `${limit} limit`);
  return limit;
}

/** Reads, signs up and watches for as long as `work` lasts. All must be served, and at full length within a second. */
export async function withBystanders<T>(name: string, db: Database, api: Instance, work: () => Promise<T>) {
  const [id] = (await addActivities(db, 1, { capacity: PLACES })) as [string];
  const events: Json[] = [];
  const query = `subscription { activityChanged(id: "${id}") { remaining } }`;
  const close = viewUntilCleanup(api.url, { query }, (event) =>
    events.push({ ...event, atMs: performance.now() }),
  );
  await eventually(() => events.length > 0);

  let signUps = 0;
  const working = work();
  const [reads, writes] = await Promise.all([
    atRate(PER_SECOND, working, async () => {
      const answer = await readActivity(api, id, NO_CACHE);
      return answer.errors ? answer : { data: [{ outcome: 'OK' }] };
    }),
    atRate(PER_SECOND, working, async () => (await signUp(`bystander ${++signUps}`, id))(api)),
  ]);
  const result = await working;
  await eventually(() => events.at(-1).data?.activityChanged.remaining === PLACES - signUps);
  close();
  assert.equal(
    [reads.verdicts, writes.verdicts, events.filter(({ errors }) => errors)],
    [['OK'], ['OK'], []],
  );
  const gaps = events.slice(1).map(({ atMs }, index) => atMs - events[index].atMs);
  figure(`${name}: a plain read, p99`, reads.p99Ms, 'ms', 1000);
  figure(`${name}: a sign-up, p99`, writes.p99Ms, 'ms', 1000);
  figure(`${name}: a plain viewer's longest wait`, Math.max(...gaps), 'ms', 2000);
  return result;
}

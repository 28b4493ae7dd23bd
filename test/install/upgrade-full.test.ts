/** A full database of each release is upgraded: stop, migrate, start. `DRILLS=full` makes it a million rows. */
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { builtRelease, RELEASES } from '../../scripts/last-release.js';
import { ADMIN, fieldOf, inParallel, NO_CACHE, order, signUp, times } from '../drills/kit/calls.js';
import { addActivities, addProducts, addSku } from '../drills/kit/data.js';
import { figure, sized, timed } from '../drills/kit/figures.js';
import { startReceiver } from '../sales/events/receiver.js';
import { createDatabase, eventually, type Instance, type Json, runCommand } from '../support/index.js';
import { startInstance, suite, tokenFor } from '../support/index.js';

const test = suite('upgrading a full database');

const [ACTIVITIES, USERS] = [100, sized(100, 10_000)];
const PAGE = '(first: 3, after: $after) { nodes { id } pageInfo { endCursor } }';

/** Each user is in each activity. The log stays empty, as for rows that were written long ago. */
const FILL = `alter table registration disable trigger change_log;
  insert into registration (activity_id, user_id)
    select id, 'user ' || n from activity, generate_series(1, ${USERS}) n;
  alter table registration enable always trigger change_log;
  update activity_seats set remaining = remaining - ${USERS};
  analyze`;

const pageIn = (data: Json): Json => (data.pageInfo ? data : pageIn(Object.values(data)[0]));

const startOld = async (version: string, env: Parameters<typeof startInstance>[0]) =>
  startInstance(env, { bin: join(await builtRelease(version), 'bin', 'breakwater.js') });

async function upgradeFrom(version: string) {
  const database = await createDatabase({ empty: true });
  const env = { DATABASE_URL: database.url };
  const old = await startOld(version, env);
  const [activityId] = await addActivities(database, ACTIVITIES, { capacity: 10_000_000 });
  await database.query(FILL);
  await addProducts(database, 10);
  const skuId = await addSku(database, { stock: 10_000_000 });

  const sent = await Promise.all(
    times(20, async (user) => {
      const call = await (user % 2 ? signUp(`buyer ${user}`, activityId!) : order(`buyer ${user}`, skuId));
      return { call, id: fieldOf(await call(old)).made.id };
    }),
  );

  const lists: [selection: string, token: string][] = [
    [`activities${PAGE}`, ADMIN.token],
    [`products${PAGE}`, ADMIN.token],
    [`activity(id: "${activityId}") { registrations${PAGE} }`, ADMIN.token],
    [`sku(id: "${skuId}") { orders${PAGE} }`, ADMIN.token],
    [`viewer { registrations${PAGE} }`, await tokenFor('user 1')],
  ];
  const pages = (api: Instance, earlier: Json[] = []) =>
    Promise.all(
      lists.map(async ([selection, token], at) => {
        const after = earlier[at]?.pageInfo.endCursor;
        const query = `query ($after: String) { ${selection} }`;
        return pageIn(fieldOf(await api.gql(query, { after }, { token, ...NO_CACHE })));
      }),
    );
  const firstPages = await pages(old);
  const secondPages = await pages(old, firstPages);
  await old.kill();

  const [upgradeMs, { code, output }] = await timed(() => runCommand(['migrate'], { env }));
  assert.is(code, 0, output);
  const current = await startInstance(env);
  assert.equal(await pages(current, firstPages), secondPages);
  for (const { nodes } of secondPages) assert.is(nodes.length, 3);
  await inParallel(sent, 8, async ({ call, id }) => {
    const { outcome, replayed, made } = fieldOf(await call(current));
    assert.equal([outcome, replayed, made.id], ['OK', true, id]);
  });
  const rows =
    'select ((select count(*) from registration) + (select count(*) from sku_order))::int as count';
  assert.equal(await database.query(rows), [{ count: ACTIVITIES * USERS + sent.length }]);
  const audit = await runCommand(['check'], { env });
  assert.is(audit.code, 0, audit.output);
  figure(`Upgrade from ${version} with 1,000,000 registrations: \`breakwater migrate\``, upgradeMs, 'ms');
}

for (const version of RELEASES)
  test(`the rows, keys and cursors of ${version} still work`, () => upgradeFrom(version));

test("a webhook's backlog and a cursor of the feed go on where 0.2.0 left them", async () => {
  const database = await createDatabase({ empty: true });
  const receiver = await startReceiver('/hook');
  const env = {
    DATABASE_URL: database.url,
    WEBHOOK_URLS: receiver.url,
    WEBHOOK_SECRETS: receiver.secrets.join(),
  };
  const old = await startOld('0.2.0', env);
  const [id] = (await addActivities(database, 1)) as [string];
  const register = async (api: Instance, user: string) => fieldOf(await (await signUp(user, id))(api));
  const feed = async (api: Instance, after?: string) => {
    const query =
      'query ($after: String) { events(after: $after) { nodes { userId } pageInfo { endCursor } } }';
    return fieldOf(await api.gql(query, { after }, { ...ADMIN, ...NO_CACHE }));
  };
  await register(old, 'ann');
  const taken = 'select from webhook_cursor where delivered_through > 0';
  await eventually(async () => (await database.query(taken)).length === 1);
  const { endCursor } = (await feed(old)).pageInfo;
  receiver.answer = () => 503;
  await register(old, 'bo');
  await eventually(() => receiver.tries.length > 1);
  await register(old, 'cy');
  await old.stop();

  receiver.answer = () => 204;
  const current = await startInstance(env);
  await register(current, 'di');
  await eventually(() => assert.equal(receiver.taken, ['ann', 'bo', 'cy', 'di']), { timeoutMs: 30_000 });
  assert.equal((await feed(current, endCursor)).nodes, [
    { userId: 'bo' },
    { userId: 'cy' },
    { userId: 'di' },
  ]);
});

test.run();

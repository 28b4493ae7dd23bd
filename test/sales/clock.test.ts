/** Instances whose machines' clocks are a minute off, one each way. */
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { SignJWT } from 'jose';
import * as assert from 'uvu/assert';
import { ROOT } from '../support/environment.js';
import { createDatabase, eventually, startInstance, suite, tokenFor } from '../support/index.js';
import { JWT_SECRET } from '../support/tokens.js';

const test = suite('a wrong clock');

const SHIFTS = [60, -60];
const at = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();

let instances;

async function ask(instance, query, token?) {
  const { data, errors } = await instance.gql(query, {}, { token });
  assert.equal(errors, undefined, JSON.stringify(errors));
  return Object.values(data)[0];
}

const mutate = async (instance, name, args, fields) =>
  ask(
    instance,
    `mutation { ${name}(idempotencyKey: "${randomUUID()}", ${args}) { ${fields} } }`,
    await tokenFor('ada', ['admin']),
  );

const newActivity = async (instance, input) =>
  (
    await mutate(
      instance,
      'createActivity',
      `input: { capacity: 5, ${input} }`,
      'activity { id opensAt status }',
    )
  ).activity;

test.before(async () => {
  const { url } = await createDatabase();
  const nodeFlags = ['--import', join(ROOT, 'test/support/shifted-date.js')];
  instances = await Promise.all(
    SHIFTS.map((shift) => startInstance({ DATABASE_URL: url, SHIFT_SECONDS: `${shift}` }, { nodeFlags })),
  );
});

test('changes no status and no list, and a kept answer ends at the opening', async () => {
  await newActivity(instances[0], `title: "soon", opensAt: "${at(30)}"`);
  await newActivity(instances[0], `title: "open", opensAt: "${at(-30)}", closesAt: "${at(30)}"`);
  await newActivity(instances[0], `title: "over", opensAt: "${at(-40)}", closesAt: "${at(-30)}"`);
  const { id, opensAt } = await newActivity(instances[0], `title: "next", opensAt: "${at(2)}"`);
  const listed = async (instance, phase) =>
    (await ask(instance, `{ activities(filter: { phase: ${phase} }) { nodes { title status } } }`)).nodes.map(
      ({ title, status }) => `${title} ${status}`,
    );
  await Promise.all(
    instances.map(async (instance) => {
      const status = async () => (await ask(instance, `{ activity(id: "${id}") { status } }`))?.status;
      await listed(instance, 'CURRENT');
      await eventually(async () => (await status()) === 'OPEN');
      assert.ok(Date.now() >= Date.parse(opensAt));
      assert.equal(await listed(instance, 'CURRENT'), ['next OPEN', 'open OPEN']);
      assert.equal(await listed(instance, 'UPCOMING'), ['soon UPCOMING']);
      assert.equal(await listed(instance, 'PAST'), ['over CLOSED']);
    }),
  );
});

test('a new hold is held, and what has no opensAt opens now', async () => {
  for (const instance of instances) {
    const before = Date.now();
    const { opensAt, status } = await newActivity(instance, 'title: "now", unlisted: true');
    assert.ok(Date.parse(opensAt) >= before && Date.parse(opensAt) <= Date.now(), opensAt);
    assert.is(status, 'OPEN');
    const input =
      'input: { name: "Flag", skus: [{ name: "Blue", priceCents: 500, stock: 5, holdSeconds: 30 }] }';
    const { product } = await mutate(instance, 'createProduct', input, 'product { skus { id } }');
    const { order } = await mutate(
      instance,
      'placeOrder',
      `skuId: "${product.skus[0].id}"`,
      'order { status }',
    );
    assert.is(order.status, 'HELD');
  }
});

test("a token lasts until its expiry by Postgres's clock", async () => {
  const signed = (seconds) =>
    new SignJWT({
      sub: 'ada',
      nbf: Math.floor(Date.now() / 1000),
      exp: Math.floor(Date.now() / 1000) + seconds,
    })
      .setProtectedHeader({ alg: 'HS256' })
      .sign(Buffer.from(JWT_SECRET));
  for (const instance of instances) {
    const refusal = async (seconds) =>
      (await instance.gql('{ __typename }', {}, { token: await signed(seconds) })).errors?.[0].message;
    assert.equal([await refusal(30), await refusal(-30)], [undefined, 'The token has expired.']);
  }
});

test('shows in a metric, and not in the Date by which pages count down', async () => {
  for (const [index, instance] of instances.entries()) {
    const offset = (await instance.metrics()).value('breakwater_clock_offset_seconds');
    assert.ok(Math.abs(offset - SHIFTS[index]) < 1, `${offset}`);
    for (const query of ['{__typename}', '{']) {
      const { headers } = await fetch(`${instance.url}/graphql?query=${query}`, {
        headers: { accept: 'application/graphql-response+json' },
      });
      assert.ok(Math.abs(Date.parse(headers.get('date')) - Date.now()) < 10_000, headers.get('date'));
    }
  }
});

test.run();

import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { jwtVerify } from 'jose';
import * as assert from 'uvu/assert';
import { tokensFor, verdict } from '../server/identity.js';
import { addActivity } from '../server/support.js';
import { createDatabase, JWT_SECRET, onCleanup, runCommand, suite, tempFolder } from '../support/index.js';

const test = suite('commands');

async function assertStops(args: string[], env: NodeJS.ProcessEnv, message: RegExp) {
  const { code, output } = await runCommand(args, { env, cwd: tempFolder() });
  assert.is(code, 1, output);
  assert.match(output, message);
  assert.not.match(output, /\n|hunter2/);
}

test('every command has --help', async () => {
  for (const name of ['dev', 'serve', 'migrate', 'token', 'check']) {
    const { code, output } = await runCommand([name, '--help']);
    assert.is(code, 0);
    assert.match(output, `Usage: breakwater ${name}`);
  }
});

test('serve stops with one line that names the setting', async () => {
  const db = await createDatabase();
  const occupant = createServer((socket) => socket.destroy());
  await once(occupant.listen(0, '127.0.0.1'), 'listening');
  onCleanup(() => void occupant.close());
  const PORT = String((occupant.address() as AddressInfo).port);

  await assertStops(['serve'], { JWT_SECRET }, /DATABASE_URL must be set/);
  await assertStops(['serve'], { DATABASE_URL: db.url }, /JWT_SECRET or JWKS_URL/);
  await assertStops(
    ['serve'],
    { JWT_SECRET, DATABASE_URL: `postgres://app:hunter2@127.0.0.1:${PORT}/app` },
    /DATABASE_URL/,
  );
  await assertStops(['serve'], { JWT_SECRET, DATABASE_URL: db.url, PORT }, /^PORT \d+ is in use/);
});

test('check needs a migrated database, and exits with 1 on a counter that is wrong', async () => {
  const db = await createDatabase({ empty: true });
  const env = { DATABASE_URL: db.url };
  await assertStops(['check'], env, /DATABASE_URL.*does not exist/);
  assert.is((await runCommand(['migrate'], { env })).code, 0);
  const id = await addActivity(db);
  assert.is((await runCommand(['check'], { env })).code, 0);
  await db.query('update activity_seats set remaining = 98');
  await assertStops(
    ['check'],
    env,
    new RegExp(`^activity_seats ${id}: taken says 2, but the rows add up to 0$`),
  );
});

test('token signs what serve would accept', async () => {
  const env = { JWT_SECRET, JWT_ISSUER: 'login', JWT_AUDIENCE: 'shop' };
  const { output } = await runCommand(['token', 'ada', '--admin', '--expires-in', ' 15M'], { env });
  const { payload } = await jwtVerify(output, Buffer.from(JWT_SECRET), { issuer: 'login', audience: 'shop' });
  assert.equal([payload.sub, payload.roles, payload.exp! - payload.iat!], ['ada', ['admin'], 900]);
});

test('token writes its roles where, and as, the settings say', async () => {
  const env = { JWT_SECRET, JWT_AUDIENCE: 'shop, blog', JWT_ROLES_CLAIM: 'a.b', JWT_PAYMENTS_ROLE: 'Tills' };
  const { output } = await runCommand(['token', 'till', '--payments', '--role', 'member'], { env });
  assert.is(await verdict(tokensFor(env), output), 'till payments member');
});

test('token says what it lacks', async () => {
  for (const name of ['JWKS_URL', 'JWT_ISSUER'])
    await assertStops(
      ['token'],
      { [name]: 'http://127.0.0.1:1' },
      new RegExp(`With ${name}.*provider has signed`),
    );
  await assertStops(['token'], {}, /Set JWT_SECRET/);
  await assertStops(['token', ''], { JWT_SECRET }, /1 to 255 characters/);
  for (const time of ['soon', '-1h'])
    await assertStops(['token', '--expires-in', time], { JWT_SECRET }, /--expires-in/);
});

test.run();

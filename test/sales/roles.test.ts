/** The server with one role for migrations and one for instances, in a schema that its host publishes. */
import * as assert from 'uvu/assert';
import { sales } from '../../src/sales/index.js';
import { readSettings, startServer } from '../../src/server/index.js';
import { migrate } from '../../src/server/migrations/migrate.js';
import { createDatabase, httpClient, JWT_SECRET, onCleanup, suite, tokenFor } from '../support/index.js';
import { documentedGrants } from '../support/roles.js';

const test = suite('roles');

test('an instance needs only the documented grants, and the web reaches none of our tables', async () => {
  const db = await createDatabase({ empty: true });
  const [owner, app, clerk] = ['owner', 'app', 'clerk'].map((name) => `${db.name}_${name}`);
  await db.query(`create role ${owner} login password 'p'; create role ${app} login password 'p'; create role ${clerk};
    do $$ begin create role anon; exception when duplicate_object or unique_violation then end $$;
    alter schema public owner to ${owner}; revoke temporary on database ${db.name} from public;
    set local role ${owner}; ${documentedGrants(app)}
    ${['tables', 'sequences', 'functions'].map((kind) => `alter default privileges in schema public grant all on ${kind} to anon`).join(';')}`);
  const settingsOf = (username) =>
    readSettings({
      DATABASE_URL: Object.assign(new URL(db.url), { username, password: 'p' }).href,
      JWT_SECRET,
      PORT: '0',
      WARM_UP_SECONDS: '0',
      LOG_LEVEL: 'error',
    });
  await migrate(sales, settingsOf(owner));

  const open = await db.query(`
    select relname from pg_class, aclexplode(relacl)
    where relnamespace = 'public'::regnamespace and grantee in (0, 'anon'::regrole)
    union select proname from pg_proc
    where pronamespace = 'public'::regnamespace and prosecdef and has_function_privilege('anon', oid, 'execute')`);
  assert.equal(open, []);

  const complaints = [];
  const note = (details, message) => complaints.push(`${message} ${details.err ?? ''}`);
  const logger = { info() {}, warn: note, error: note };
  const server = await startServer({ features: sales, settings: settingsOf(app), logger });
  onCleanup(server.stop);
  const token = await tokenFor('admin', ['admin']);
  const mutate = async (name, args, selection = '') => {
    const query = `mutation { it: ${name}(idempotencyKey: "${name}", ${args}) { outcome ${selection} } }`;
    const { data, errors } = await httpClient(server.url).gql(query, {}, { token });
    assert.equal([errors, data?.it?.outcome], [undefined, 'OK'], name);
    return data.it;
  };
  const { activity } = await mutate(
    'createActivity',
    'input: { title: "Run", capacity: 5 }',
    'activity { id }',
  );
  await mutate('register', `activityId: "${activity.id}"`);
  await db.query(`grant select, update on registration to ${clerk};
    set local role ${clerk}; update registration set status = 'CANCELLED'`);
  await mutate('deleteActivity', `id: "${activity.id}"`);
  assert.equal(
    complaints.filter((line) => /permission|lacks|up to date|trigger/.test(line)),
    [],
  );
});

test.run();

import { auditServer } from 'graphql-http';
import * as assert from 'uvu/assert';
import { eventually, suite, tokenFor } from '../support/index.js';
import { addActivity, codeOf, pathFor, registerMutation, serve, type Served, titleQuery } from './support.js';

const SHOP = 'https://shop.example';
const test = suite<Served>('/graphql');

test.before(async (context) => {
  Object.assign(context, await serve({ CORS_ORIGINS: ' HTTPS://Shop.Example/ ', NODE_ENV: 'development' }));
});

const finishedCount = async ({ api }: Served) =>
  (await api.metrics()).value('breakwater_requests_total', { answer: 'finished' });

/** Sends until the answer is a finished response, which has no request id. */
const hit = ({ api }: Served, ...args: Parameters<Served['api']['request']>) =>
  eventually(async () => {
    const reply = await api.request(...args);
    return reply.headers['x-request-id'] === undefined && reply;
  });

test('passes the GraphQL over HTTP audit', async ({ api }) => {
  const results = await auditServer({ url: `${api.url}/graphql` });
  assert.ok(results.length > 50);
  assert.equal(
    results.filter(({ status }) => status !== 'ok').map(({ name }) => name),
    [],
  );
});

test('a finished response is the same as the executed one, in the media type asked for', async (served) => {
  const body = JSON.stringify({ query: titleQuery(await addActivity(served.db, 'Løb 🏃')) });
  const executed = await served.api.request('/graphql', { body });
  assert.is(executed.text, '{"data":{"activity":{"title":"Løb 🏃"}}}');
  assert.ok(executed.headers['x-request-id']);

  for (const accept of ['application/json', 'application/graphql-response+json']) {
    const { text, headers } = await hit(served, '/graphql', { body, headers: { accept: `${accept}, */*` } });
    assert.is(text, executed.text);
    assert.is(headers['content-type'], `${accept}; charset=utf-8`);
    for (const name of ['cache-control', 'etag', 'vary']) assert.is(headers[name], executed.headers[name]);
  }
});

test('a GET with the current ETag gets a 304, until the data changes', async (served) => {
  const id = await addActivity(served.db);
  const path = pathFor({ query: titleQuery(id) });
  const etag = (await hit(served, path)).headers.etag!;
  for (const headers of [
    { 'if-none-match': etag },
    { 'if-none-match': `"other", ${etag}`, 'cache-control': 'no-cache' },
  ]) {
    const reply = await served.api.request(path, { headers });
    assert.equal([reply.status, reply.text, reply.headers.etag], [304, '', etag]);
  }
  await served.db.query(`update activity set title = 'Renamed' where id = $1`, [id]);
  await eventually(async () =>
    assert.match((await served.api.request(path, { headers: { 'if-none-match': etag } })).text, 'Renamed'),
  );
});

test('no-cache, a trace, a bad token and unknown media types never get a finished response', async (served) => {
  const body = JSON.stringify({ query: titleQuery(served.id) });
  await hit(served, '/graphql', { body });
  const before = await finishedCount(served);
  const cases: [Record<string, string>, number][] = [
    [{ 'cache-control': 'max-age=0, No-Cache' }, 200],
    [{ 'breakwater-trace': '1' }, 200],
    [{ authorization: 'Bearer nonsense' }, 401],
    [{ accept: 'image/png' }, 406],
    [{ 'content-type': 'text/plain' }, 415],
  ];
  for (const [headers, status] of cases) {
    assert.is(
      (await served.api.request('/graphql', { body, headers })).status,
      status,
      JSON.stringify(headers),
    );
  }
  assert.is(await finishedCount(served), before);
});

test('fields come in the order asked for, however long each takes', async ({ api, id }) => {
  const { data } = await api.gql(`{ activity(id: "${id}") { remaining title } __typename }`);
  assert.equal(
    [Object.keys(data), Object.keys(data.activity)],
    [
      ['activity', '__typename'],
      ['remaining', 'title'],
    ],
  );
});

test('JSON that was sent as a form is told which header it lacks', async ({ api }) => {
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  assert.match(
    (await api.request('/graphql', { body: '{"query":"{ __typename }"}', headers })).text,
    'Content-Type: application/json',
  );
});

test('only an admin is given a trace', async ({ api, id }) => {
  const traced = async (roles: string[]) =>
    api.gql(
      titleQuery(id),
      {},
      { token: await tokenFor('ada', roles), headers: { 'breakwater-trace': '1' } },
    );
  assert.ok((await traced(['admin'])).extensions.cache);
  assert.is((await traced([])).extensions, undefined);
});

test("one user's answer is private, and never reaches another", async ({ api }) => {
  const body = JSON.stringify({ query: '{ viewer { userId } }' });
  for (const user of ['ada', 'ada', 'ada', 'bob']) {
    const { text, headers } = await api.request('/graphql', { body, token: await tokenFor(user) });
    assert.is(text, `{"data":{"viewer":{"userId":"${user}"}}}`);
    assert.match(headers['cache-control']!, 'private');
  }
});

test('a batch is answered in order, and neither it nor an error may be stored', async ({ api, id }) => {
  const batch = await api.request('/graphql', {
    body: JSON.stringify([{ query: titleQuery(id) }, { query: '{ nope }' }, null]),
  });
  const [first, second, third] = JSON.parse(batch.text);
  assert.equal(first, { data: { activity: { title: 'Night run' } } });
  assert.equal([codeOf(second), codeOf(third)], ['GRAPHQL_VALIDATION_FAILED', 'BAD_REQUEST']);
  assert.is(batch.headers['cache-control'], 'no-store');
  assert.is((await api.request(pathFor({ query: '{ nope }' }))).headers['cache-control'], 'no-store');
});

test('a client that accepts only events gets a query or a batch as one', async ({ api }) => {
  const headers = { accept: 'text/event-stream' };
  const operation = { query: '{ __typename }' };
  const answer = { data: { __typename: 'Query' } };
  for (const [sent, expected] of [
    [operation, answer],
    [[operation], [answer]],
  ]) {
    const { text } = await api.request('/graphql', { headers, body: JSON.stringify(sent) });
    assert.is(text, `:\n\nevent: next\ndata: ${JSON.stringify(expected)}\n\nevent: complete\ndata:\n\n`);
  }
});

test('a mutation runs only by JSON POST', async ({ api, db, id }) => {
  const query = registerMutation(id);
  const token = await tokenFor('ada');
  const post = (type: string, body: string) =>
    api.request('/graphql', { token, body, headers: { 'content-type': type } });
  assert.is((await api.request(pathFor({ query }), { token })).status, 405);
  assert.is(
    (await post('application/x-www-form-urlencoded', String(new URLSearchParams({ query })))).status,
    415,
  );
  assert.is((await post('application/graphql', query)).status, 415);
  assert.is((await post('text/plain', JSON.stringify({ query }))).status, 415);
  assert.is((await post('multipart/form-data; boundary=x', '--x--')).status, 415);
  assert.equal(await db.query('select from registration'), []);
  assert.match((await post('Application/JSON; charset=UTF-8', JSON.stringify({ query }))).text, '"OK"');
});

test('a malformed request is a 400 that says why', async ({ api }) => {
  const replies = [
    [await api.request('/graphql', { body: '{"query":' }), 'invalid JSON'],
    [await api.request('/graphql', { body: Buffer.from('{"query":"{ caf\xe9 }"}', 'latin1') }), 'UTF-8'],
    [
      await api.request('/graphql', { body: '{"query":"{ __typename }","operationName":{}}' }),
      'operationName',
    ],
    [await api.request(pathFor({ query: '{ __typename }', variables: '{' })), 'must be JSON'],
  ] as const;
  for (const [{ status, text }, reason] of replies) {
    assert.is(status, 400);
    assert.match(JSON.parse(text).errors[0].message, reason);
  }
});

test('properties that GraphQL over HTTP does not name are ignored', async ({ api }) => {
  const params = { query: '{ __typename }', documentId: 'sha256:0', id: { of: 'a client' } };
  const answer = { data: { __typename: 'Query' } };
  assert.equal(JSON.parse((await api.request(pathFor(params))).text), answer);
  for (const [sent, expected] of [
    [params, answer],
    [[params], [answer]],
  ])
    assert.equal(JSON.parse((await api.request('/graphql', { body: JSON.stringify(sent) })).text), expected);
});

test('a wrong variable is BAD_USER_INPUT, also once the query is compiled', async ({ api }) => {
  const query = 'query ($first: Int!) { activities(first: $first) { nodes { id } } }';
  for (let first = 1; first <= 10; first++) {
    assert.not.ok((await api.gql(query, { first })).errors);
    for (const variables of [{}, { first: null }, { first: 'x'.repeat(100_000) }]) {
      const answer = await api.gql(query, variables);
      assert.is(codeOf(answer), 'BAD_USER_INPUT');
      assert.match(answer.errors[0].message, '$first');
      assert.ok(answer.errors[0].message.length < 2000);
    }
  }
});

test('only a listed origin may read answers, finished ones too', async (served) => {
  const preflight = (origin: string) =>
    served.api.request('/graphql', {
      method: 'OPTIONS',
      headers: { origin, 'access-control-request-headers': 'authorization' },
    });
  const allowed = await preflight(SHOP);
  assert.equal(
    [
      allowed.status,
      allowed.headers['access-control-allow-origin'],
      allowed.headers['access-control-allow-headers'],
    ],
    [204, SHOP, 'authorization'],
  );
  assert.not.ok(allowed.headers['access-control-allow-credentials']);
  assert.not.ok((await preflight(`${SHOP}.other.example`)).headers['access-control-allow-origin']);

  const path = pathFor({ query: titleQuery(served.id) });
  const { headers } = await hit(served, path, { headers: { origin: SHOP } });
  assert.equal([headers['access-control-allow-origin'], headers.vary], [SHOP, 'Accept, Origin']);
  assert.not.ok(
    (await hit(served, path, { headers: { origin: 'null' } })).headers['access-control-allow-origin'],
  );
});

test('an unexpected error is masked, and logged once with its request id', async ({ api, db, id }) => {
  await db.query(`create function fail() returns trigger language plpgsql as $$ begin raise 'inner detail'; end $$;
    create trigger fail before insert on registration for each row execute function fail()`);
  const token = await tokenFor('bob');
  const single = { query: registerMutation(id) };
  for (const [requestId, body] of Object.entries({ single, batch: [single] })) {
    const reply = await api.request('/graphql', {
      token,
      body: JSON.stringify(body),
      headers: { 'x-request-id': requestId },
    });
    const [error] = [JSON.parse(reply.text)].flat()[0].errors;
    assert.equal(
      [error.message, error.extensions],
      ['Unexpected error.', { code: 'INTERNAL_SERVER_ERROR', requestId }],
    );
    assert.match(await api.line(new RegExp(`"requestId":"${requestId}"`)), 'inner detail');
  }
  await db.query('drop trigger fail on registration');
  assert.is(api.logs.filter((line) => line.includes('inner detail')).length, 2);
  assert.not.match(api.logs.join(), token);
});

test('a request id that could forge a log line is replaced', async ({ api }) => {
  const { headers } = await api.request('/graphql', {
    body: '{}',
    headers: { 'x-request-id': 'a","level":"x' },
  });
  assert.match(String(headers['x-request-id']), /^[\da-f-]{36}$/);
});

test('a browser gets GraphiQL, with no token and nothing from the network', async ({ api }) => {
  const { status, text } = await api.request('/graphql', { headers: { accept: 'text/html,*/*;q=0.8' } });
  assert.is(status, 200);
  assert.match(text, '/assets/vendor/graphiql.js');
  assert.not.ok(/<script[^>]* src="http|Bearer eyJ/.test(text));
});

test('other routes', async ({ api }) => {
  const statuses = ['/healthz', '/readyz/', '/metrics?x', '/health', '/constructor'].map(
    async (path) => (await api.request(path)).status,
  );
  assert.equal(await Promise.all(statuses), [200, 200, 200, 404, 404]);
  assert.is((await api.request('/healthz', { body: '{}' })).status, 405);
});

test.run();

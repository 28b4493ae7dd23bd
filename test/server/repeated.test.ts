/** Each way that an operation can end, with and without `no-cache`. */
import * as assert from 'uvu/assert';
import { suite, tokenFor } from '../support/index.js';
import { UNKNOWN_ID } from '../sales/service.js';
import { addLongActivities, codeOf, extensionsFor, pathFor, serve, type Served } from './support.js';

const test = suite<Served>('repeated operations');

test.before(async (context) => {
  Object.assign(context, await serve());
  await addLongActivities(context.db);
  await context.db.query(`
    create function fail() returns trigger language plpgsql as $$ begin raise 'inner detail'; end $$;
    create trigger fail before insert on registration for each row execute function fail()`);
});

const ACTIVITY = 'query ($id: ID!) { activity(id: $id) { title viewerRegistration { id } } }';
const PUBLIC = 'query ($id: ID!) { activity(id: $id) { title } }';
const REGISTER = 'mutation ($id: ID!) { register(idempotencyKey: "k", activityId: $id) { outcome } }';
const PAGE = 'query ($n: Int!) { activities(first: $n) { nodes { id } } }';
const PAGES =
  'query ($n: Int!) { viewer { orders(first: $n) { nodes { sku { orders(first: $n) { nodes { id userId status quantity currency } } } } } } }';
const LONG = `query ($n: Int!) { activities(first: $n) { nodes { ${Array.from({ length: 9 }, (_, n) => `a${n}: description`)} } } }`;
const TWO = 'query One { __typename } query Two { viewer { userId } }';

const nested = (depth: number) => (depth === 0 ? 1 : [nested(depth - 1)]);

/** Each has the error code that it should end in, and gives its parameters for the activity's id. */
const CASES = [
  ['a private answer', undefined, (id) => ({ query: ACTIVITY, variables: { id } })],
  ['an absent id', undefined, () => ({ query: PUBLIC, variables: { id: UNKNOWN_ID } })],
  ['one operation of two', undefined, () => ({ query: TWO, operationName: 'Two' })],
  ['a hash', undefined, (id) => ({ extensions: extensionsFor(ACTIVITY), variables: { id } })],
  ['a refusal', undefined, () => ({ query: REGISTER, variables: { id: UNKNOWN_ID } })],
  ['an unexpected error', 'INTERNAL_SERVER_ERROR', (id) => ({ query: REGISTER, variables: { id } })],
  ['a mutation by GET', 'BAD_REQUEST', (id) => ({ query: REGISTER, variables: { id } }), { get: true }],
  [
    'a mutation by nobody',
    'UNAUTHENTICATED',
    (id) => ({ query: REGISTER, variables: { id } }),
    { guest: true },
  ],
  ['a missing variable', 'BAD_USER_INPUT', () => ({ query: PAGE })],
  ['a page that is too large', 'BAD_USER_INPUT', () => ({ query: PAGE, variables: { n: 101 } })],
  ['too high a cost', 'BAD_USER_INPUT', () => ({ query: PAGES, variables: { n: 100 } })],
  ['too long an answer', 'BAD_USER_INPUT', () => ({ query: LONG, variables: { n: 100 } })],
  [
    'variables nested too deep',
    'BAD_USER_INPUT',
    () => ({ query: PAGE, variables: { n: 1, x: nested(100) } }),
  ],
  ['variables in a list', 'BAD_REQUEST', () => ({ query: PAGE, variables: [1] })],
  ['an unknown operation', 'OPERATION_RESOLUTION_FAILURE', () => ({ query: TWO, operationName: 'Three' })],
  ['a malformed hash', 'BAD_REQUEST', () => ({ extensions: { persistedQuery: { version: 2 } } })],
  ["another query's hash", 'BAD_REQUEST', () => ({ query: TWO, extensions: extensionsFor(ACTIVITY) })],
] as const;

test.before(async ({ api }) => {
  for (const query of [ACTIVITY, PUBLIC, REGISTER, PAGE, PAGES, LONG, TWO]) {
    const operationName = query === TWO ? 'One' : undefined;
    await api.request('/graphql', {
      body: JSON.stringify({ query, operationName, extensions: extensionsFor(query) }),
    });
  }
});

for (const [title, code, paramsFor, { get = false, guest = false } = {}] of CASES) {
  test(`${title} is answered alike each time`, async ({ api, id }) => {
    const token = guest ? undefined : await tokenFor('ada');
    const params = paramsFor(id);
    const send = async (accept: string, extra = {}) => {
      const request = { token, headers: { accept, 'x-request-id': 'same', ...extra } };
      const { status, headers, text } = await (get
        ? api.request(pathFor(params), request)
        : api.request('/graphql', { ...request, body: JSON.stringify(params) }));
      return {
        status,
        headers: { ...headers, date: undefined, 'x-request-id': undefined },
        answer: JSON.parse(text),
      };
    };
    for (const accept of ['application/json', 'application/graphql-response+json']) {
      const expected = await send(accept, { 'cache-control': 'no-cache' });
      assert.is(codeOf(expected.answer), code);
      assert.equal(await send(accept), expected);
    }
  });
}

test.run();

import { readFileSync } from 'node:fs';
import { getIntrospectionQuery } from 'graphql';
import * as assert from 'uvu/assert';
import { LIMITS } from '../../src/server/limits/limits.js';
import { ROOT, suite } from '../support/index.js';
import { AWKWARD, OVERSIZED } from './oversized.js';
import { addLongActivities, codeOf, serve, type Served } from './support.js';

const test = suite<Served>('limits on one request, in a 256 MB heap');

test.before(async (context) => {
  Object.assign(context, await serve({}, ['--max-old-space-size=256']));
});

/** Checks the server's CPU time, which unlike the time on the clock does not depend on a busy machine. */
async function answerPromptly({ api }: Served, body: string, headers?: Record<string, string>) {
  const cpuSeconds = async () => (await api.metrics()).value('process_cpu_seconds_total');
  const before = await cpuSeconds();
  const { text } = await api.request('/graphql', { body, headers });
  const spentSeconds = (await cpuSeconds()) - before;
  assert.ok(spentSeconds < 0.5, `took ${spentSeconds} s of CPU`);
  return JSON.parse(text);
}

for (const [title, limit, body] of OVERSIZED) {
  test(`${title}: over the ${limit} limit`, async (served) => {
    const { data, errors } = await answerPromptly(served, body);
    assert.is(data, undefined);
    assert.equal([errors[0].extensions.code, errors[0].extensions.limit], ['BAD_USER_INPUT', limit]);
    assert.match(errors[0].message, `${limit} limit of ${errors[0].extensions.max}`);
  });
}

for (const [title, code, body] of AWKWARD) {
  test(`${title}: within the limits`, async (served) => {
    const answer = await answerPromptly(served, body);
    assert.equal([codeOf(answer), answer.errors?.[0].extensions.limit], [code, undefined]);
  });
}

test('a body without a length is counted as it comes', async (served) => {
  const padded = (bytes: number) => '{"query":"{ __typename }"}'.padEnd(bytes);
  const chunked = { 'transfer-encoding': 'chunked' };
  assert.is((await answerPromptly(served, padded(2 ** 20), chunked)).data.__typename, 'Query');
  assert.is((await answerPromptly(served, padded(2 ** 20 + 1), chunked)).errors[0].extensions.limit, 'body');
});

test('an answer that is cheap to resolve and huge to write is refused, alone or spread over a batch', async (served) => {
  await addLongActivities(served.db);
  const asking = (copies: number) => ({
    query: `{ activities(first: 100) { nodes { ${Array.from({ length: copies }, (_, n) => `a${n}: description`).join(' ')} } } }`,
  });
  const limitsOf = async (body: object) =>
    [await answerPromptly(served, JSON.stringify(body), { 'cache-control': 'no-cache' })]
      .flat()
      .map(({ errors }) => errors?.[0].extensions.limit);
  assert.equal(await limitsOf(asking(1)), [undefined]);
  assert.equal(await limitsOf(asking(100)), ['answer']);
  assert.ok((await limitsOf(Array(20).fill(asking(1)))).filter((limit) => limit === 'answer').length >= 17);
  assert.equal((await limitsOf(Array(6).fill(asking(100)))).slice(-2), ['cost', 'cost']);
});

test('introspection and a full page of the catalogue pass', async ({ api }) => {
  const everything = {
    specifiedByUrl: true,
    directiveIsRepeatable: true,
    schemaDescription: true,
    inputValueDeprecation: true,
    oneOf: true,
  };
  assert.ok((await api.gql(getIntrospectionQuery(everything))).data.__schema.types.length > 30);
  const catalogue = await api.gql(`
    { products(first: 100) { nodes { ...P } edges { cursor node { ...P } } pageInfo { endCursor } } }
    fragment P on Product { __typename id name description skus {
      __typename id name priceCents currency perUserLimit holdSeconds opensAt closesAt stock held status product { id name }
    } }`);
  assert.equal([catalogue.errors, catalogue.data.products.nodes], [undefined, []]);
});

test('a page made of 40 fragments that each repeat id and __typename passes', async ({ api, id }) => {
  const names = Array.from({ length: 40 }, (_, index) => `F${index}`);
  const fragments = names.map((name) => `fragment ${name} on Activity { __typename id title }`).join(' ');
  const answer = await api.gql(
    `{ activity(id: "${id}") { ${names.map((name) => `...${name}`)} } } ${fragments}`,
  );
  assert.is(answer.data.activity.title, 'Night run');
});

test('the docs state every limit', () => {
  const docs = readFileSync(`${ROOT}/docs/settings.md`, 'utf8');
  for (const [name, [max]] of Object.entries(LIMITS)) {
    assert.match(docs, new RegExp(`\\| \`${name}\` +\\| ${max.toLocaleString('en')} `));
  }
});

test.run();

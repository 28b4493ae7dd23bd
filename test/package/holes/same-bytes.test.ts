/**
 * Generated documents, for many callers and through changes, on one server that keeps answers and one that keeps none.
 * SEED=n tries other documents.
 */
import * as assert from 'uvu/assert';
import { type Random, seeded } from '../../drills/chaos/random.js';
import { eventually, suite } from '../../support/index.js';
import { IDS, TENANTS, USERS, WITH_TENANTS } from './shelf.js';
import { serveShelf, type Who } from './support.js';

const test = suite('kept answers on and off');
const SEED = Number(process.env.SEED ?? 21);

const PUBLIC = ['id', 'label', 'units', '__typename', 'failsWhenEmpty'];
const HOLES = [
  ...[
    'note { text }',
    'echo(text: $text)',
    'crashesForBob',
    'secret',
    'uncached',
    'greeting',
    'lateGreeting',
  ],
  ...['remembered', 'rememberedToo', 'box { size owner }', 'surelySignedIn', 'surelyNote { text }'],
];
const NESTED = [
  (inner) => `next ${inner}`,
  (inner) => `next ${inner}`,
  (inner) => `surelyNext ${inner}`,
  (inner) => `grid ${inner}`,
  (inner) => `note { item ${inner} }`,
  (inner) => `things { ... on Item ${inner} ... on Box { owner } }`,
];
const ALIASES = ['', '', '', 'a', 'b', '__proto__', 'then'];

function selection(random: Random, depth: number): string {
  const unused = random.shuffled(ALIASES);
  const fields = Array.from({ length: 2 + random.below(3) }, (_, index) => {
    const isNested = depth > 0 && random.chance(0.3);
    const field = isNested
      ? random.pick(NESTED)(selection(random, depth - 1))
      : random.pick(random.chance(0.5) ? PUBLIC : HOLES);
    // Fields that are merged under one key must agree in all that is below them.
    const alias = unused.pop() || (isNested ? `n${index}` : '');
    const aliased = alias ? `${alias}: ${field}` : field;
    return random.chance(0.15) ? `... @include(if: $shown) { ${aliased} }` : aliased;
  });
  return `{ ${fields.join(' ')} }`;
}

function operation(type: string, body: string): string {
  const declared = [
    ['text', 'String!'],
    ['shown', 'Boolean!'],
  ].filter(([name]) => body.includes(`$${name}`));
  const variables = declared.map(([name, of]) => `$${name}: ${of}`).join(', ');
  return `${type} ${variables && `(${variables})`} { ${body} }`;
}

const itemField = (random: Random) => `item(id: ${random.pick(IDS)}) ${selection(random, 2)}`;

function change(random: Random): [string, unknown[]] {
  const [tenant, id, user] = [random.pick([...TENANTS, 'north']), random.pick(IDS), random.pick(USERS)];
  const where = [tenant, id];
  return random.pick<[string, unknown[]]>([
    ['update stock set units = $3 where tenant = $1 and id = $2', [...where, random.below(4)]],
    [
      'update item set label = label || $3 where tenant = $1 and id = $2',
      [...where, random.pick(['!', '.'])],
    ],
    ['delete from note where tenant = $1 and item_id = $2 and user_id = $3', [...where, user]],
    [
      `with old as (delete from note where tenant = $1 and item_id = $2 and user_id = $3)
       insert into note values ($1, $3, $2, $4)`,
      [...where, user, `<${tenant}>~${user}~${random.below(100)}`],
    ],
  ]);
}

function assertOwn(text: string, { user, tenant = 'north' }: Who, note: string): void {
  for (const other of USERS) if (other !== user) assert.not.match(text, `~${other}~`, `${note}\n${text}`);
  for (const other of TENANTS) if (other !== tenant) assert.not.match(text, `<${other}>`, `${note}\n${text}`);
}

/**
 * Returns whether the bytes were the same. They must be, but for one thing in which two full executions differ too:
 * errors come in the order in which loads end, and a null that travels upward hides those that come after it.
 */
function assertSame(got: string, expected: string, query: string, note: string): boolean {
  if (got === expected) return true;
  const [a, b] = [got, expected].map((text) => JSON.parse(text));
  const message = `${note}\n${got}\n${expected}`;
  assert.ok(a.errors && b.errors, message);
  assert.is(JSON.stringify(a.data), JSON.stringify(b.data), message);
  const [first, second] = [a, b].map(({ errors }) => errors.map((error) => JSON.stringify(error)));
  assert.not.equal(first, second, message);
  if (!query.includes('surely')) assert.equal(first.sort(), second.sort(), message);
  return false;
}

for (const [title, options, tenants] of [
  ['without tenants', {}, ['north']],
  ['with tenants', WITH_TENANTS, TENANTS],
] as const) {
  const callers: Who[] = tenants.flatMap((tenant) => [undefined, ...USERS].map((user) => ({ user, tenant })));
  let on, off;

  async function applyChange(random: Random) {
    await on.db.query(...change(random));
    await Promise.all([on.catchUp(), off.catchUp()]);
  }

  test.before(async () => {
    on = await serveShelf(options);
    off = await serveShelf({ ...options, env: { DATABASE_URL: on.db.url }, finishedResponses: false });
  });

  test(`queries, ${title}`, async () => {
    const random = seeded(SEED);
    const counts = { asked: 0, sameBytes: 0, withErrors: 0 };

    for (let round = 0; round < 30; round++) {
      const root = random.chance(0.25) ? `items ${selection(random, 1)}` : itemField(random);
      const query = operation('query', random.chance(0.3) ? `me ${root}` : root);
      const variables = { text: random.pick(['"', 'é\n']), shown: random.chance(0.7) };
      const compare = async (who: Who) => {
        const [got, expected] = await Promise.all([on, off].map(({ ask }) => ask(query, who, variables)));
        const note = `SEED=${SEED} ${JSON.stringify(who)} ${query}`;
        assert.ok(expected.text.includes('"data":'), `${note}\n${expected.text}`);
        assertOwn(got.text, who, note);
        counts.asked++;
        if (assertSame(got.text, expected.text, query, note)) counts.sameBytes++;
        if (got.text.startsWith('{"errors"')) counts.withErrors++;
        assert.is(got.status, expected.status, note);
        // A failure may end one execution before it has read the caller, and not the other.
        const shown = ({ text, headers }) =>
          text.startsWith('{"errors"')
            ? headers['cache-control'].endsWith('no-store')
            : [headers['cache-control'], headers.vary, headers['content-type']];
        // A tenant's public answer that is kept has an ETag, and so must be marked private.
        if (!(got.headers.etag && options === WITH_TENANTS)) assert.equal(shown(got), shown(expected), note);
      };
      for (let step = 0; step < 3; step++) {
        // One after another, and then all at once, so that some make the template and some wait for it.
        if (step !== 1) for (const who of random.shuffled(callers).slice(0, 4)) await compare(who);
        await Promise.all(callers.map(compare));
        await applyChange(random);
      }
    }
    const { asked, sameBytes, withErrors } = counts;
    assert.ok(
      sameBytes > asked * 0.9 && withErrors > asked * 0.1 && withErrors < asked * 0.7,
      JSON.stringify(counts),
    );
    assert.ok(
      on.runs.units < off.runs.units * 0.6,
      `${on.runs.units} of ${off.runs.units} public fields ran`,
    );
  });

  test(`subscriptions, ${title}`, async () => {
    const random = seeded(SEED + 1);
    const variables = { text: 'é', shown: true };
    const viewers = [];
    for (let count = 0; count < 12; count++) {
      const query = operation('subscription', itemField(random));
      for (const who of random.shuffled(callers).slice(0, 5)) {
        const [got, expected] = await Promise.all(
          [on, off].map((each) => each.subscribe(query, who, variables)),
        );
        viewers.push({ query, who, got, expected, note: `SEED=${SEED} ${JSON.stringify(who)} ${query}` });
      }
    }
    for (let step = 0; step < 10; step++) {
      for (let count = 0; count < 3; count++) await applyChange(random);
      // The first of a document leads its feed.
      for (const { got, expected } of viewers.splice(random.below(viewers.length), 1))
        [got, expected].forEach(({ close }) => close());
      await eventually(() => {
        for (const { got, expected, query, note } of viewers)
          assertSame(got.events.at(-1), expected.events.at(-1), query, note);
      });
      for (const { got, who, note } of viewers) for (const event of got.events) assertOwn(event, who, note);
    }
    for (const { got, expected } of viewers) [got, expected].forEach(({ close }) => close());
  });
}

test.run();

/** The server's executor against graphql-js, on generated operations over values that misbehave in every way. */
import fc from 'fast-check';
import {
  buildSchema,
  execute as reference,
  getIntrospectionQuery,
  parse,
  responsePathAsArray,
  validate,
} from 'graphql';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { execute } from '../../../src/server/executor/index.js';
import { Meter } from '../../../src/server/limits/meter.js';

const schema = buildSchema(`
  interface Named { name: String }
  union Either = Thing | Other
  enum Colour { RED GREEN }
  input Filter { a: Int = 7, b: [Int!] }
  type Other implements Named { name: String, count: Int! }
  type Thing implements Named {
    name: String, count: Int!, colour: Colour, counts: [Int!], grid: [[Int]!]!
    echo(n: Int! = 3, text: String, filter: Filter, colour: Colour = RED): String
    next: Thing, must: Thing!, all: [Thing], every: [Thing!]!, named: Named, either: [Either!]
  }
  schema { query: Thing, mutation: Change }
  type Change { next: Thing, must: Thing! }`);
schema.getType('Other').isTypeOf = (value) => value.kind !== 'impostor';
schema.getType('Either').resolveType = async (value) => value.__typename;

// graphql-js leaves the other items' rejections unheard when one item of a list fails at once.
process.on('unhandledRejection', (error) => assert.not.match(error.stack, 'server/executor'));

function hash(text) {
  let sum = 7;
  for (const character of text) sum = Math.imul(sum ^ character.charCodeAt(0), 0x01000193) >>> 0;
  return sum >>> 8;
}

/** A value for each place, decided by the seed. Those that wait do so for one turn, or fail at once. */
function rootOf(seed, faulty, log) {
  const odd = (place, good) => {
    const roll = hash(`${seed} ${place}`) % (faulty ? 22 : 3);
    if (roll === 1) return Promise.resolve(good());
    if (roll === 2 && !faulty)
      return { then: (resolve, reject) => Promise.resolve(good()).then(resolve, reject) };
    return (
      [() => null, () => new Error(`at ${place}`), () => 'wrong'][roll - 3]?.() ??
      (roll === 3 ? null : good())
    );
  };
  const list = (place, item) =>
    [0, 1].map((index) => odd(`${place}.${index}`, () => item(`${place}.${index}`)));
  const either = (place) =>
    [
      thing(),
      { __typename: 'Other', name: 'other', count: 2 },
      ...(faulty ? [{ __typename: 'Other', kind: 'impostor' }, { __typename: 'Change' }] : []),
    ][hash(place + seed) % (faulty ? 4 : 2)];
  const field =
    (make) =>
    (args, _context, { path, fieldNodes, parentType }) => {
      const place = responsePathAsArray(path).join('.');
      log.push(`${place} ${parentType} ${fieldNodes.length}`);
      return odd(place, () => make(place, args));
    };
  const thing = () => ({
    __typename: 'Thing',
    name: 'plain',
    colour: 'RED',
    count: field(() => 1),
    counts: field((place) => new Set(list(place, () => 2))),
    grid: field((place) => list(place, (row) => list(row, () => 3))),
    echo: field((_place, args) => JSON.stringify(args)),
    next: field(thing),
    must: field(thing),
    all: field((place) => list(place, thing)),
    every: field((place) => list(place, thing)),
    named: field(either),
    either: field((place) => list(place, either)),
  });
  return thing();
}

const directive = fc.constantFrom(
  '',
  '',
  '',
  '',
  '@skip(if: $flag)',
  '@include(if: $flag)',
  '@skip(if: false)',
);
const { selection } = fc.letrec((tie) => ({
  selection: fc
    .array(tie('field'), { minLength: 1, maxLength: 3 })
    .map((fields) => `{ ${fields.join(' ')} }`),
  field: fc.oneof(
    { maxDepth: 3, depthSize: 'max' },
    fc
      .tuple(
        fc.constantFrom(
          'name',
          '__typename',
          'count',
          'colour',
          'counts',
          'grid',
          '__proto__: name',
          '...Shared',
          'echo',
          'a: echo(n: $n, text: $text)',
          'b: echo(filter: { a: $n }, colour: $colour)',
          'c: echo(colour: $colour)',
        ),
        directive,
      )
      .map((parts) => parts.join(' ')),
    fc
      .tuple(
        fc.constantFrom('next', 'must', 'all', 'every', 'again: next', '... on Thing', '...'),
        directive,
        tie('selection'),
      )
      .map((parts) => parts.join(' ')),
    fc
      .tuple(fc.constantFrom('named', 'either'), tie('selection'))
      .map(([name, inner]) => `${name} { ...Shared ... on Other { other: count } ... on Thing ${inner} }`),
  ),
}));
const DECLARED = { n: 'Int', text: 'String', colour: 'Colour', flag: 'Boolean = true' };
const operation = fc
  .oneof(
    selection.map((text) => ['query', text]),
    fc.tuple(selection, selection).map(([a, b]) => ['mutation', `{ next ${a} must ${b} last: next ${a} }`]),
  )
  .map(([type, text]) => {
    const used = Object.entries(DECLARED)
      .filter(([name]) => text.includes(`$${name}`))
      .map(([name, kind]) => `$${name}: ${kind}`);
    return `${type} ${used.length > 0 ? `(${used})` : ''} ${text} ${text.includes('...Shared') ? 'fragment Shared on Named { name }' : ''}`;
  });
const variables = fc.record(
  {
    n: fc.constantFrom(1, 1, 1, null, 1.5),
    text: fc.constantFrom('x', null),
    colour: fc.constantFrom('GREEN', 'GREEN', null),
    flag: fc.constantFrom(true, false, false, null),
  },
  { requiredKeys: [] },
);

/** Runs out of fuel after every few values, and gets more in the next turn. */
const stutteringMeter = (fuel) => new Meter(1, (meter) => (setImmediate(() => meter.give(fuel)), 0));

async function runBoth(document, variableValues, seed, faulty, meter?) {
  const run = async (executor) => {
    const log = [];
    const { data, errors = [] } = await executor({
      schema,
      document,
      variableValues,
      rootValue: rootOf(seed, faulty, log),
    });
    return { data: JSON.stringify(data), errors: errors.map(({ path }) => String(path)).sort(), log };
  };
  return [await run((args) => execute(args, meter)), await run(reference)];
}

/** Where a null stands for each error. Which of two errors that race for one null is told is left open by the specification. */
function nulled({ data = 'null', errors }) {
  const places = errors.map((path) => {
    const keys = path.split(',');
    let depth = 0;
    for (let value = JSON.parse(data); value !== null;) value = value[keys[depth++]];
    return String(keys.slice(0, depth));
  });
  return [...new Set(places)].sort();
}

test('gives the data and the nulls of graphql-js, and calls resolvers as it does', async () => {
  const seen = { same: 0, failing: 0 };
  const property = fc.asyncProperty(
    operation,
    fc.array(variables, { minLength: 2, maxLength: 2 }),
    fc.nat(),
    fc.boolean(),
    async (text, runs, seed, faulty) => {
      const document = parse(text);
      assert.equal(validate(schema, document), []);
      for (const given of runs) {
        const [ours, theirs] = await runBoth(document, given, seed, faulty);
        assert.is(ours.data, theirs.data);
        assert.equal(nulled(ours), nulled(theirs));
        if (theirs.errors.length === 0) assert.equal(ours.log.toSorted(), theirs.log.toSorted());
        else seen.failing++;
        if (theirs.errors.length > 0 && String(ours.errors) === String(theirs.errors)) seen.same++;
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
  assert.ok(seen.failing > 150 && seen.same > seen.failing * 0.85, JSON.stringify(seen));
});

test('gives the same data when it is made to pause', async () => {
  const property = fc.asyncProperty(operation, fc.nat(), fc.boolean(), async (text, seed, faulty) => {
    const [ours, theirs] = await runBoth(
      parse(text),
      { n: 1 },
      seed,
      faulty,
      stutteringMeter(1 + (seed % 9)),
    );
    assert.is(ours.data, theirs.data);
    assert.equal(nulled(ours), nulled(theirs));
  });
  await fc.assert(property, { seed: 2, numRuns: 150 });
});

test('introspection is the same', async () => {
  const [ours, theirs] = await runBoth(parse(getIntrospectionQuery()), {}, 0, false);
  assert.equal(ours, theirs);
});

test("a mutation's fields run one after another, and none after a required one has failed", async () => {
  const log = [];
  const step =
    (result) =>
    async (_args, _context, { path }) => {
      log.push(`begin ${path.key}`);
      await new Promise(setImmediate);
      log.push(`end ${path.key}`);
      return result;
    };
  const document = parse('mutation { a: next { name } b: must { name } c: next { name } }');
  const { data } = await execute({ schema, document, rootValue: { next: step({}), must: step(null) } });
  assert.equal([data, log], [null, ['begin a', 'end a', 'begin b', 'end b']]);
});

test.run();

import * as assert from 'uvu/assert';
import { eventually, sharedRedis, suite } from '../../support/index.js';
import { assertRefused, FUTURE, type Service, startService, UNKNOWN_ID } from '../../sales/service.js';
import { answersOf, asked, attempt, call } from '../../sales/admin/support.js';

const test = suite("an admin's rules for a sale");
let service: Service, admin, guest;
test.before(async () => ({ admin, guest } = service = await startService()));

const REQUIRES = 'requires { code role productId }';
const NOTHING = { code: false, role: null, productId: null };
const QUESTION = '{ key label required choices }';

test('requirements are set, kept, replaced and removed, on an activity and on a SKU', async () => {
  const { productId } = await service.newSku();
  const requires = { code: true, role: ' member ', productId: productId.toUpperCase() };
  const sales = [
    ['Activity', await service.newActivity({ requires }), admin.updateActivity],
    ['Sku', (await service.newSku({ requires })).skuId, admin.updateSku],
  ];
  for (const [type, id, update] of sales) {
    const read = async () =>
      (await guest.query(`{ node(id: "${id}") { ... on ${type} { ${REQUIRES} } } }`)).node.requires;
    await update({ id, input: { paused: true } });
    assert.equal(await read(), { code: true, role: 'member', productId });
    for (const unknown of [UNKNOWN_ID, 'nonsense'])
      assert.is((await update({ id, input: { requires: { productId: unknown } } })).outcome, 'NOT_FOUND');
    for (const role of [' ', 'x'.repeat(201)])
      assertRefused(
        await attempt(admin, `update${type}`, { id, input: { requires: { role } } }),
        'input.requires.role',
      );
    await update({ id, input: { requires: { role: 'press' } } });
    assert.equal(await read(), { ...NOTHING, role: 'press' });
    await update({ id, input: { requires: null } });
    assert.equal(await read(), NOTHING);
  }
  const missing = { requires: { productId: UNKNOWN_ID } };
  const sku = { name: 'Late', priceCents: 1, stock: 1, ...missing };
  for (const payload of [
    await admin.createActivity({ input: { title: 'Late', capacity: 1, ...missing } }),
    await admin.createProduct({ input: { name: 'Late', skus: [sku] } }),
    await admin.addSku({ productId, input: sku }),
  ])
    assert.is(payload.outcome, 'NOT_FOUND');
  assert.equal(await service.db.query(`select from product where name = 'Late'`), []);
});

test('a capacity cannot go below what is held or sold, and units that are written off are shown', async () => {
  const { skuIds, productId: id } = await service.newSkus([{}, {}], { capacity: 5, entriesPerUser: 2 });
  const orders = [];
  for (const [user, skuId] of [
    ['a', skuIds[0]],
    ['b', skuIds[1]],
    ['c', skuIds[1]],
    ['d', skuIds[1]],
  ])
    orders.push((await service.user(user).placeOrder({ skuId })).order.id);
  await admin.confirmOrder({ id: orders[0] });
  await admin.cancelOrder({ id: orders[2], restock: false });
  await service.lapse(orders[3]);
  const update = async (input) => (await admin.updateProduct({ id, input })).outcome;
  const read = () => service.read('Product', id, 'capacity entriesPerUser');
  assert.is(await update({ capacity: 1, entriesPerUser: 1 }), 'IN_USE');
  assert.equal(await read(), { capacity: 5, entriesPerUser: 2 });
  assert.is(await update({ capacity: 2 }), 'OK');
  assert.is(await update({ capacity: null, entriesPerUser: null }), 'OK');
  assert.equal(await read(), { capacity: null, entriesPerUser: null });
  assert.equal(await service.read('Sku', skuIds[1], 'writtenOff calledOffAt'), {
    writtenOff: 1,
    calledOffAt: null,
  });
  for (const input of [{ capacity: -1 }, { entriesPerUser: 0 }])
    assertRefused(await admin.attempt('updateProduct', { id, input }), `input.${Object.keys(input)}`);
});

test('codes are matched in any spelling, listed for admins, and reach no cache, log or metric', async () => {
  const sales = [
    ['Activity', await service.newActivity({ requires: { code: true } }), 'register', 'activityId'],
    ['Sku', (await service.newSku({ requires: { code: true } })).skuId, 'placeOrder', 'skuId'],
  ];
  for (const [type, id, claim, argument] of sales) {
    const set = (codes, uses) => call(admin, 'setCodes', { id, codes, uses }, 'node { __typename id }');
    assert.equal(await set([' Secret-Größe ', 'secret-two', 'SECRET-TWO'], 2), {
      outcome: 'OK',
      node: { __typename: type, id },
    });
    const use = async (user, code) =>
      (await call(service.user(user), claim, { [argument]: id, code })).outcome;
    assert.is(await use('a', 'secret-größe'), 'OK');
    await set(['SECRET-GRO\u0308SSE'], 0);
    assert.is(await use('b', 'secret-größe'), 'NOT_ELIGIBLE');

    const page = (after) =>
      `codes(first: 1${after ? `, after: "${after}"` : ''}) { nodes { code uses used } pageInfo { endCursor hasNextPage } }`;
    const { codes: first } = await service.read(type, id, page());
    const { codes: second } = await service.read(type, id, page(first.pageInfo.endCursor));
    assert.equal(
      [...first.nodes, ...second.nodes].sort((a, b) => a.uses - b.uses),
      [
        { code: 'Secret-Größe', uses: 0, used: 1 },
        { code: 'secret-two', uses: 2, used: 0 },
      ],
    );
    assert.not(second.pageInfo.hasNextPage);
    const { errors } = await service.till.send(`{ node(id: "${id}") { ... on ${type} { ${page()} } } }`);
    assert.is(errors[0].extensions.code, 'FORBIDDEN');

    for (const [field, args] of [
      ['codes[1]', { codes: ['secret-ok', ' short '] }],
      ['codes[0]', { codes: ['secret'.repeat(11)] }],
      ['codes', { codes: Array(1001).fill('secret') }],
      ['uses', { codes: ['secret'], uses: -1 }],
    ]) {
      const query = `mutation ($codes: [String!]!, $uses: Int! = 1) { setCodes(idempotencyKey: "bad", id: "${id}", codes: $codes, uses: $uses) { outcome } }`;
      const response = await admin.send(query, args);
      assertRefused(response, field);
      assert.not.match(response.errors[0].message, 'secret');
    }
  }
  assert.equal(await call(admin, 'setCodes', { id: UNKNOWN_ID, codes: ['secret'] }, 'node { id }'), {
    outcome: 'NOT_FOUND',
    node: null,
  });

  const [instance] = service.instances;
  const { client } = sharedRedis();
  const keys = await client.keys(`${instance.redisPrefix}*`);
  assert.ok(keys.length > 0);
  const stored = await service.db
    .query(`select l::text from change_log l union all select r::text from idempotency_record r
    union all select e::text from sale_event e`);
  const places = [keys, await client.mget(keys), stored, instance.logs, await instance.metrics()];
  assert.not.match(JSON.stringify(places), /secret-/i);
});

test('a question that is removed becomes a former one, until it is asked again, and their number is bounded', async () => {
  const [diet, size] = [asked('diet', { choices: ['Fish', 'Beans'] }), asked('size')];
  const owners = [
    ['Activity', await service.newActivity({ questions: [diet, size] }), admin.updateActivity],
    ['Product', (await service.newSkus([], { questions: [diet, size] })).productId, admin.updateProduct],
  ];
  for (const [type, id, update] of owners) {
    const read = () => service.read(type, id, `questions ${QUESTION} formerQuestions ${QUESTION}`);
    assert.equal(await read(), { questions: [diet, size], formerQuestions: [] });
    await update({ id, input: { questions: [size] } });
    assert.equal(await read(), { questions: [size], formerQuestions: [diet] });
    await update({ id, input: { questions: [asked('diet')] } });
    assert.equal(await read(), { questions: [asked('diet')], formerQuestions: [size] });

    const twenty = (round) => ({
      id,
      input: { questions: Array.from({ length: 20 }, (_, n) => asked(`q${round}-${n}`)) },
    });
    for (let round = 0; round < 5; round++) await update(twenty(round));
    assertRefused(await admin.attempt(`update${type}`, twenty(5)), 'input.questions');
  }
});

test('answers are changed by their owner or an admin, and those to former questions stay', async () => {
  const questions = [
    asked('diet', { required: true, choices: ['Fish', 'Beans'] }),
    asked('note'),
    asked('old'),
  ];
  const activityId = await service.newActivity({ questions, waitlist: 'IN_ORDER' });
  const full = await service.newActivity({ questions, waitlist: 'IN_ORDER', capacity: 0 });
  const { skuIds, productId } = await service.newSkus([{}, { stock: 0, waitlist: 'IN_ORDER' }], {
    questions,
  });
  const ann = service.user('ann', { claims: { name: 'Ann', email: 'ann@example.com' } });
  const answers = answersOf({ diet: 'Fish', note: 'Late', old: 'Kept' });
  const made = async (name, args, field) =>
    (await call(ann, name, { ...args, answers }, `made: ${field} { id }`)).made.id;
  const rows = [
    ['Registration', await made('register', { activityId }, 'registration')],
    ['Order', await made('placeOrder', { skuId: skuIds[0] }, 'order')],
    ['WaitlistEntry', await made('joinWaitlist', { id: full }, 'entry')],
    ['WaitlistEntry', await made('joinWaitlist', { id: skuIds[1] }, 'entry')],
  ];
  const input = { questions: questions.slice(0, 2) };
  await Promise.all([
    admin.updateActivity({ id: activityId, input }),
    admin.updateActivity({ id: full, input }),
    admin.updateProduct({ id: productId, input }),
  ]);

  for (const [type, id] of rows) {
    const update = (client, values) =>
      call(
        client,
        'updateAnswers',
        { id, answers: answersOf(values) },
        `node { ... on ${type} { name email answers { key value } } }`,
      );
    const node = (values) => ({ name: 'Ann', email: 'ann@example.com', answers: answersOf(values) });
    for (const other of [service.user('bo'), service.till])
      assert.equal(await update(other, { unknown: 'x' }), { outcome: 'NOT_FOUND', node: null });
    assert.equal((await update(ann, { diet: 'Beans' })).node, node({ diet: 'Beans', old: 'Kept' }));
    assert.equal(
      (await update(admin, { note: 'Early', diet: 'Fish' })).node,
      node({ diet: 'Fish', note: 'Early', old: 'Kept' }),
    );
    for (const values of [
      {},
      { diet: 'Soup' },
      { diet: 'Fish', old: 'New' },
      { diet: 'Fish', note: 'x'.repeat(1001) },
    ])
      assertRefused(await attempt(ann, 'updateAnswers', { id, answers: answersOf(values) }), 'answers');
  }

  const [, id] = rows[2];
  await admin.updateActivity({ id: full, input: { capacity: 1 } });
  const served = await eventually(
    async () =>
      (await service.read('WaitlistEntry', id, 'registration { answers { key value } }')).registration ??
      false,
  );
  assert.equal(served.answers, answersOf({ diet: 'Fish', note: 'Early', old: 'Kept' }));
  assert.is(
    (await call(ann, 'updateAnswers', { id, answers: answersOf({ diet: 'Beans' }) })).outcome,
    'ALREADY_CONFIRMED',
  );
});

test('a SKU is deleted unless someone holds a unit, waits for it or has paid for it', async () => {
  const { skuIds, productId } = await service.newSkus([{}, {}, { stock: 0, waitlist: 'IN_ORDER' }, {}]);
  const ann = service.user('ann');
  const [held, paid] = [
    await ann.placeOrder({ skuId: skuIds[0] }),
    await ann.placeOrder({ skuId: skuIds[1] }),
  ];
  await admin.confirmOrder({ id: paid.order.id });
  await admin.cancelOrder({ id: paid.order.id });
  const { entry } = await ann.joinWaitlist({ id: skuIds[2] });
  await call(admin, 'setCodes', { id: skuIds[0], codes: ['goes-with-it'] });
  const deleteAll = async () =>
    (await Promise.all(skuIds.map((id) => call(admin, 'deleteSku', { id })))).map(({ outcome }) => outcome);
  assert.equal(await deleteAll(), ['IN_USE', 'IN_USE', 'IN_USE', 'OK']);
  await ann.cancelOrder({ id: held.order.id });
  await ann.leaveWaitlist({ id: entry.id });
  assert.equal(await deleteAll(), ['OK', 'IN_USE', 'OK', 'NOT_FOUND']);
  assert.equal((await service.read('Product', productId, 'skus { id }')).skus, [{ id: skuIds[1] }]);
  assert.equal(await service.db.query(`select from sale_code where code = 'goes-with-it'`), []);
});

test('anyone can see which entries were removed by someone other than their owner', async () => {
  const id = await service.newActivity({ waitlist: 'DRAW', opensAt: FUTURE });
  const entries = [];
  for (const user of ['kept', 'left', 'removed', 'erased'])
    entries.push((await service.user(user).joinWaitlist({ id })).entry.id);
  const removed = (args = '') => guest.send(`{ activity(id: "${id}") { waitlist { removedIds${args} } } }`);
  const ids = async (args?) => (await removed(args)).data.activity.waitlist.removedIds;
  assert.equal(await ids(), []);
  await service.user('left').leaveWaitlist({ id: entries[1] });
  await admin.leaveWaitlist({ id: entries[2] });
  await call(admin, 'eraseUser', { userId: 'erased' });
  assert.equal(
    [await ids(), await ids('(skip: 1, count: 1)'), await ids('(skip: 2000000000)')],
    [entries.slice(2), [entries[3]], []],
  );
  assertRefused(await removed('(count: 10001)'), 'count');
  assert.equal(await service.audit(), []);
});

test.run();

/** Histories that chance would seldom make. They give only the steps: the answers are still the model's. */
import type { Json } from '../../support/index.js';
import { NOTE, SIZE } from './inputs.js';
import type { Step } from './next-step.js';

const [PAST, FUTURE] = ['2001-01-01T00:00:00.000Z', '2101-01-01T00:00:00.000Z'];
const [A, B, C] = ['sku0.0', 'sku0.1', 'sku0.2'];

const script = (...steps: [user: string, name: string, args: Json][]): Step[] =>
  steps.map(([user, name, args], at) => ({ at, user, name, args, key: `key ${at}` }));

const sku = (more: Json) => ({ name: 'Size', priceCents: 900, stock: 3, perUserLimit: 3, ...more });
const product = (input: Json): Json => ['admin', 'createProduct', { input: { name: 'Shoe', ...input } }];
const capacity = (units: number): Json => [
  'admin',
  'updateProduct',
  { id: 'product0', input: { capacity: units } },
];
const change = (id: string, input: Json): Json => ['admin', 'updateSku', { id, input }];
const join = (id: string, ...users: string[]): Json[] => users.map((user) => [user, 'joinWaitlist', { id }]);
const draw = sku({ waitlist: 'DRAW', opensAt: FUTURE });

export const SCRIPTS: Record<string, Step[]> = {
  'two draws open at one instant, and a third line comes later': script(
    product({ capacity: 0, skus: [draw, draw, sku({ waitlist: 'IN_ORDER' })] }),
    ...join(C, 'ed'),
    ...join(A, 'ann', 'bo', 'cy'),
    ...join(B, 'di', 'ed', 'ann'),
    ['admin', 'placeOrder', { skuId: A, for: { userId: 'ed' } }],
    ['admin', 'leaveWaitlist', { id: 'entry4' }],
    change(A, { opensAt: PAST }),
    change(B, { opensAt: PAST }),
    capacity(2),
    change(A, { paused: true }),
    capacity(4),
    capacity(6),
    change(A, { paused: false }),
    capacity(5),
  ),
  'a workshop needs a ticket that is paid and not called off': script(
    product({ skus: [sku({})] }),
    [
      'admin',
      'createActivity',
      { input: { title: 'Lab', capacity: 2, requires: { productId: 'product0' } } },
    ],
    ['ann', 'placeOrder', { skuId: A }],
    ['bo', 'placeOrder', { skuId: A }],
    ['ann', 'register', { activityId: 'activity1' }],
    ['till', 'confirmOrders', { ids: ['order2', 'order3'] }],
    ['ann', 'register', { activityId: 'activity1' }],
    ['admin', 'callOff', { id: A }],
    ['bo', 'register', { activityId: 'activity1' }],
  ),
  'an entry is served after its code has ended, with the answers that it gave last': script(
    product({ questions: [SIZE], skus: [sku({ stock: 0, waitlist: 'IN_ORDER', requires: { code: true } })] }),
    ['admin', 'setCodes', { id: A, codes: ['Early-bird'] }],
    ['ann', 'joinWaitlist', { id: A, code: 'Early-bird', answers: [{ key: 'size', value: 'S' }] }],
    ['admin', 'updateProduct', { id: 'product0', input: { questions: [NOTE] } }],
    ['ann', 'updateAnswers', { id: 'entry2', answers: [{ key: 'note', value: 'Late' }] }],
    ['admin', 'setCodes', { id: A, codes: ['early-bird'], uses: 0 }],
    ['admin', 'adjustStock', { skuId: A, delta: 1 }],
    ['admin', 'eraseUser', { userId: 'ann' }],
  ),
  'a late payment finds its code used, then its room sold, then the sale called off': script(
    product({ capacity: 2, skus: [sku({ requires: { code: true } }), sku({})] }),
    ['admin', 'setCodes', { id: A, codes: ['Early-bird'] }],
    ['ann', 'placeOrder', { skuId: A, code: 'early-bird' }],
    ['clock', 'lapse', { id: 'order2' }],
    ['bo', 'placeOrder', { skuId: A, code: 'EARLY-BIRD' }],
    ['till', 'confirmOrder', { id: 'order2', revive: true }],
    ['clock', 'lapse', { id: 'order4' }],
    ['till', 'confirmOrder', { id: 'order2', revive: true }],
    ['admin', 'setCodes', { id: A, codes: ['Early-bird'], uses: 2 }],
    ['cy', 'placeOrder', { skuId: B }],
    ['till', 'cancelOrder', { id: 'order9', restock: false }],
    ['till', 'confirmOrder', { id: 'order4', revive: true }],
    capacity(1),
    ['admin', 'callOff', { id: 'product0' }],
    ['till', 'confirmOrder', { id: 'order4', revive: true }],
    ['admin', 'placeOrder', { skuId: B, for: { userId: 'ed' } }],
    ['admin', 'callOff', { id: B }],
    ['admin', 'addSku', { productId: 'product0', input: sku({}) }],
  ),
};

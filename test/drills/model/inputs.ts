/** Chooses the arguments that a sale's rules are about: codes, answers, prices, requirements and people. */
import type { Random } from '../chaos/random.js';
import type { Json } from '../../support/index.js';
import { questionsOf, usesLeft } from './requirements.js';
import { named, type State } from './state.js';

export const USERS = ['ann', 'bo', 'cy', 'di', 'ed'];
export const MEMBERS = ['ann', 'bo', 'cy'];
export const SIZE = { key: 'size', label: 'Size', required: true, choices: ['S', 'M'] };
export const NOTE = { key: 'note', label: 'Note', required: false, choices: [] };
const CODES = ['Early-bird', 'żółć 100%', 'crew_2101'];

export function inputsFor(state: State, { pick, chance, below, shuffled }: Random, at: number) {
  const maybe = (probability: number, fields: Json) => (chance(probability) ? fields : {});
  const asTyped = (code: string) => pick([code, code.toUpperCase(), ` ${code} `]);

  function answers(sale: Json): Json {
    if (chance(0.06))
      return { answers: pick([[], [{ key: 'size', value: 'XL' }], [{ key: 'age', value: '9' }]]) };
    const given = questionsOf(state, sale)
      .filter(({ required }) => required || chance(0.5))
      .map(({ key, choices }) => ({ key, value: pick(choices.length > 0 ? choices : ['=1+1', 'Żółć "x"']) }));
    return given.length > 0 ? { answers: given } : {};
  }

  function code({ requires, codes = {} }: Json): Json {
    const own = Object.keys(codes);
    const text = pick(own.length > 0 && chance(0.9) ? own : CODES);
    return maybe(requires?.code ? 0.93 : 0.08, { code: asTyped(text) });
  }

  const person = () => ({
    userId: pick(USERS),
    ...maybe(0.7, { name: `Speaker ${at}` }),
    ...maybe(0.7, { email: `Guest${at}@example.com` }),
  });

  return {
    maybe,
    answers,
    /** What `register`, `placeOrder` and `joinWaitlist` all take. */
    entrance: (sale: Json) => ({ ...answers(sale), ...code(sale) }),
    price: ({ priceCents = 1 }: Json) => maybe(0.3, { expectedPriceCents: priceCents + pick([0, 0, 0, 1]) }),
    questions: () => pick([[], [NOTE], [SIZE], [NOTE, SIZE]]),

    /** Mostly one who has the product that the sale requires. */
    buyer({ requires }: Json): string {
      const ticket = shuffled<Json>(state.claims).find(
        ({ status, saleId, userId }) =>
          status === 'CONFIRMED' &&
          USERS.includes(userId) &&
          named(state.sales, saleId).group === (requires?.productId ?? 'none'),
      );
      return ticket && chance(0.7) ? ticket.userId : pick(USERS);
    },
    forSomeone: (args: Json): [string, Json] => [
      chance(0.9) ? 'admin' : pick([...USERS, 'till']),
      { ...args, for: person() },
    ],

    requires(): Json {
      if (chance(0.04)) return pick([{ role: 'r'.repeat(201) }, { productId: 'nothing' }]);
      const product = state.products.length > 0 ? { productId: pick(state.products).id } : {};
      return pick([
        { code: true },
        { code: true },
        { code: true, role: 'member' },
        { role: 'member' },
        product,
      ]);
    },
    lacksCodes: (sale: Json) =>
      sale.requires.code && Object.keys(sale.codes).every((each) => usesLeft(state, sale, each) < 1),
    codes(): Json {
      const bad = chance(0.06) ? [pick([' short ', 'x'.repeat(65)])] : [];
      const codes = shuffled(CODES).slice(0, 1 + below(2));
      return {
        codes: [...codes.map(asTyped), ...bad],
        ...maybe(0.7, { uses: pick([0, 1, 2, 2, 3, 3, -1]) }),
      };
    },
  };
}

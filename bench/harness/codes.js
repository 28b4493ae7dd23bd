import { createClient } from './client.js';
import { setCodesBody } from './documents.js';
import { expectDone } from './paced.js';
import { GROUPS, keyOf, SHOP_TOKENS } from './users.js';
import { advance } from './wrk.js';

const PER_REQUEST = 1000;
/** More orders than one instance takes. */
const MOST_PER_SECOND = 10_000;

/** Gives the SKU a code for each invited user who may come in the next `seconds`. A user's code is the text of their key. */
export async function addCodes(deployment, skuId, seconds) {
  const needed = advance(deployment, 'invited', 0) + MOST_PER_SECOND * (seconds + 0.2);
  const client = createClient(deployment.processes[0].origin);
  while (advance(deployment, 'codes', 0) < needed) {
    const first = advance(deployment, 'codes', PER_REQUEST);
    const codes = Array.from({ length: PER_REQUEST }, (_, index) => keyOf(GROUPS.invited + first + index));
    const token = SHOP_TOKENS[(first / PER_REQUEST) % SHOP_TOKENS.length];
    expectDone((await client.post(setCodesBody(skuId, `codes-${first}`, codes), token)).setCodes);
  }
  client.close();
}

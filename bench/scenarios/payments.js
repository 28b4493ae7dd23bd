// One SKU's buyers pay while others still order it, and people sign up for other sales on the same instance.
// Each server has just started: the first request that it gets is measured.
import { auditOrders, auditPlaces } from '../harness/audit.js';
import { createClient } from '../harness/client.js';
import { holdOrders } from '../harness/data.js';
import { confirmBody, orderBody } from '../harness/documents.js';
import { openLink } from '../harness/link.js';
import { atRate, expectDone, faultsOf, WrongAnswer } from '../harness/paced.js';
import { serverNamed } from '../harness/servers.js';
import { newUser, signUp } from '../harness/sign-up-driver.js';
import { SHOP_TOKENS } from '../harness/users.js';

export const PER_SECOND = { confirmations: 300, orders: 50, signUps: 50 };
const DELAYS_MS = [0, 1, 10];
/** A server that falls behind would otherwise take minutes to work off its queue. */
const PATIENCE_MS = 10_000;

export async function payments(stack, options) {
  const servers = (options.servers ?? ['breakwater']).map(serverNamed).filter(({ only }) => !only);
  const results = [];
  for (const delayMs of options.delays ?? DELAYS_MS) {
    const { route, roundTripMs, close } = await openLink(stack, delayMs);
    for (const server of servers) {
      options.say(`payments, ${delayMs} ms, ${server.name}`);
      const deployment = await stack.deploy(server, {
        route,
        // Blank, for the server's default: nothing else warms it here.
        env: { WARM_UP_SECONDS: '' },
        profile: options.profileOf(server, `payments-${delayMs}`),
      });
      results.push({
        server: server.name,
        delayMs,
        roundTripMs,
        ...(await payOn(stack, deployment, options)),
      });
      await deployment.stop();
    }
    await close();
  }
  return results;
}

async function payOn(stack, deployment, { seconds }) {
  const { checkoutSkuId: skuId, spread } = stack.fixtures;
  const { database, processes } = deployment;
  const held = Math.ceil(PER_SECOND.confirmations * seconds) + 2;
  const unpaid = await holdOrders(database, skuId, held);
  const client = createClient(processes[0].origin, PATIENCE_MS);
  const otherSales = spread.map(({ id }) => id);
  let signedUp = 0;

  function expectOrder(payload, status, id = payload?.order?.id) {
    const { order } = expectDone(payload);
    if (order?.status !== status || order.id !== id) throw new WrongAnswer(JSON.stringify(payload));
  }

  const writes = {
    async confirmations() {
      const id = unpaid.pop();
      expectOrder(
        (await client.post(confirmBody(id, id), SHOP_TOKENS[unpaid.length % SHOP_TOKENS.length]))
          .confirmOrder,
        'CONFIRMED',
        id,
      );
    },
    async orders() {
      const { key, token } = newUser(deployment);
      expectOrder((await client.post(orderBody(skuId, key), token)).placeOrder, 'HELD');
    },
    signUps: () => signUp(client, newUser(deployment), otherSales[signedUp++ % otherSales.length]),
  };

  await database.resetStatements();
  const measured = await Promise.all(
    Object.entries(writes).map(([kind, write]) => atRate({ perSecond: PER_SECOND[kind], seconds }, write)),
  );
  const [confirmations, orders, signUps] = measured;
  const statementsPerWrite =
    (await database.statements()) / (confirmations.sent + orders.sent + signUps.sent);
  client.close();

  const [paid, ordered, registered] = measured.map(({ right }) => right);
  const wrong =
    (await auditOrders(database, [skuId], held + paid + ordered)) +
    (await auditPlaces(database, otherSales, registered));
  return {
    confirmations,
    orders,
    signUps,
    statementsPerWrite,
    ...faultsOf([...measured, { wrong }]),
  };
}

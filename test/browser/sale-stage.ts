/** One server, one browser and a network between them that a test controls, for all the tests of a file. */
import { randomUUID } from 'node:crypto';
import type { Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import { createDatabase, startInstance, tokenFor } from '../support/index.js';
import { startNetwork } from './network.js';
import { shows, startBrowser } from './support.js';

export const inAnHour = () => new Date(Date.now() + 3600_000).toISOString();

export async function startStage() {
  const db = await createDatabase();
  const [api, browser] = await Promise.all([
    startInstance({ DATABASE_URL: db.url, SALE_PAGE: 'on' }),
    startBrowser(),
  ]);
  const network = await startNetwork(api.url);
  const admin = await tokenFor('boss', ['admin']);
  // Requests that the network loses are errors in the console. Retries are quick, because their waits are random.
  const page = await browser.newPage({
    viewport: { width: 1100, height: 800 },
    hasTouch: true,
    expected: /status of [45]0\d/,
  });
  await page.context().addInitScript('{ const random = Math.random; Math.random = () => random() / 20; }');
  await page.goto(`${network.url}/sale?mine`);
  await page.getByLabel('Token').fill(await tokenFor('ada'));
  await page.keyboard.press('Enter');

  async function mutate(field: string, args: string, selection = '', user?: string) {
    const text = `mutation { it: ${field}(idempotencyKey: "${randomUUID()}", ${args}) { outcome ${selection} } }`;
    const { data, errors } = await api.gql(text, {}, { token: user ? await tokenFor(user) : admin });
    assert.equal([errors, data?.it?.outcome], [undefined, 'OK']);
    return data.it;
  }

  return {
    db,
    network,
    /** Ada's window. */
    page,
    /** As an admin, unless a user is named. It must succeed. */
    mutate,
    read: async (query: string) => (await api.gql(query)).data,
    activity: async (input: string, title = 'Regatta'): Promise<string> =>
      (await mutate('createActivity', `input: { title: "${title}", ${input} }`, 'activity { id }')).activity
        .id,
    /** `sizes` has each one's name, and the rest of its input. */
    async product(sizes: Record<string, string>, input = '', name = 'Storm jacket') {
      const skus = Object.entries(sizes).map(
        ([size, rest]) => `{ name: "${size}", priceCents: 500, ${rest} }`,
      );
      const args = `input: { name: "${name}", skus: [${skus}], ${input} }`;
      const { product } = await mutate('createProduct', args, 'product { id skus { id name } }');
      return { id: product.id, ...Object.fromEntries(product.skus.map((sku) => [sku.name, sku.id])) };
    },
    /** Resolves once the page knows where Ada stands. */
    async visit(kind: 'activity' | 'product', id: string, on: Page = page) {
      await on.goto(`${network.url}/sale?${kind}=${id}`);
      await shows(on.locator('#connection'), 'Live');
      await shows(on.locator('#message'), /^(?!Checking)/);
    },
    reset() {
      Object.assign(network, { fate: () => 'pass', keys: [] });
      browser.assertClean();
    },
  };
}

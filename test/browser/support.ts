/** Headless Chromium, and `breakwater dev` for it to visit. */
import { mkdirSync, readFileSync } from 'node:fs';
import { chromium, type BrowserContextOptions, type Locator, type Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import {
  BIN,
  eventually,
  httpClient,
  JWT_SECRET,
  onCleanup,
  requireTool,
  ROOT,
  sharedRedis,
  spawnNode,
  tempFolder,
} from '../support/index.js';

export const TIMEOUT_MS = 40_000;

/** Nothing but the page leaves the browser. */
export const CHROMIUM_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];
export const findChromium = () => requireTool('chromium', 'chromium-browser', 'google-chrome');

export const PHONE = { viewport: { width: 360, height: 720 } };

export type Browser = Awaited<ReturnType<typeof startBrowser>>;
export type Dev = Awaited<ReturnType<typeof startDev>>;

export async function startBrowser() {
  const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_FLAGS });
  onCleanup(() => browser.close());
  const complaints: string[] = [];

  return {
    /** A page in a profile of its own. `expected` matches the console errors that the test itself causes. */
    async newPage({ expected, ...options }: BrowserContextOptions & { expected?: RegExp } = {}) {
      const context = await browser.newContext({ locale: 'en-GB', ...options });
      onCleanup(() => context.close());
      context.setDefaultTimeout(TIMEOUT_MS);
      context.on('weberror', (error) => complaints.push(String(error.error().stack)));
      context.on('console', (message) => {
        if (message.type() === 'error' && !expected?.test(message.text())) complaints.push(message.text());
      });
      context.on('request', (request) => {
        if (!/^(data:|(blob:)?https?:\/\/127\.0\.0\.1:)/.test(request.url()))
          complaints.push(`Asked for ${request.url()}`);
      });
      return context.newPage();
    },
    /** Fails on any error in a page's console, and on any request for another host. */
    assertClean: () => assert.equal(complaints.splice(0), []),
  };
}

export async function startDev(env: NodeJS.ProcessEnv & { DATABASE_URL: string }) {
  const REDIS_PREFIX = new URL(env.DATABASE_URL).pathname.slice(1);
  const child = spawnNode([BIN, 'dev'], {
    cwd: tempFolder(),
    env: { PORT: '0', JWT_SECRET, REDIS_URL: sharedRedis().url, REDIS_PREFIX, ...env },
  });
  const { origin: url, port } = new URL((await child.line(/Console/)).split(' ').at(-1)!);
  return { ...child, ...httpClient(url), url, port };
}

/** Waits until the element is visible, with text that matches. */
export const shows = (locator: Locator, text: string | RegExp) =>
  eventually(
    async () => {
      const shown = await locator.filter({ visible: true }).innerText();
      assert.match(shown, text, `${text} is not in: ${JSON.stringify(shown)}`);
    },
    { timeoutMs: TIMEOUT_MS, intervalMs: 50 },
  );

export async function assertFits(locator: Locator) {
  assert.ok(
    await locator.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
    'scrolls sideways',
  );
}

/** A checkbox is measured by its label. A link within a sentence is exempt, as in WCAG, and so is GraphiQL's own editor. */
const LOW_CONTROLS = `[...document.querySelectorAll('a[href], button, input, select, textarea, summary')]
  .filter((it) => it.checkVisibility() && !it.matches(':is(p, small) a, .graphiql-container *'))
  .filter((it) => (it.closest('label') ?? it).getBoundingClientRect().height < 43.9)
  .map((it) => it.outerHTML.slice(0, 120))`;

/**
 * Fails if axe finds a serious fault, or if on a phone the screen is too wide or a control too low. With
 * SCREENSHOTS=<folder> it saves the screen there, as on a phone and on a desktop.
 */
export async function inspect(page: Page, name: string) {
  const [size, folder] = [page.viewportSize()!, process.env.SCREENSHOTS];
  if (folder) mkdirSync(folder, { recursive: true });
  const save = (as: string) =>
    folder && page.screenshot({ path: `${folder}/${name}-${as}.png`, fullPage: true });
  await save('desktop');
  await page.setViewportSize(PHONE.viewport);
  await save('phone');
  await assertFits(page.locator('html'));
  assert.equal(await page.evaluate(LOW_CONTROLS), [], `controls under 44 pixels high in ${name}`);
  if (!(await page.evaluate('"axe" in window')))
    await page.evaluate(readFileSync(`${ROOT}/node_modules/axe-core/axe.min.js`, 'utf8'));
  const faults =
    await page.evaluate(`axe.run({ preload: false, resultTypes: ['violations'] }).then(({ violations }) =>
    violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => id + ': ' + html)))`);
  assert.equal(faults, [], `axe finds faults in ${name}`);
  await page.setViewportSize(size);
}

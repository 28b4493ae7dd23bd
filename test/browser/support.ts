/** Headless Chromium, and `breakwater dev` for it to visit. */
import { chromium, type BrowserContextOptions, type Locator } from 'playwright-core';
import * as assert from 'uvu/assert';
import {
  BIN,
  eventually,
  httpClient,
  JWT_SECRET,
  onCleanup,
  requireTool,
  sharedRedis,
  spawnNode,
  tempFolder,
} from '../support/index.js';

const TIMEOUT_MS = 40_000;

export const PHONE = { viewport: { width: 360, height: 720 } };

export type Browser = Awaited<ReturnType<typeof startBrowser>>;
export type Dev = Awaited<ReturnType<typeof startDev>>;

export async function startBrowser() {
  const browser = await chromium.launch({
    executablePath: requireTool('chromium', 'chromium-browser', 'google-chrome'),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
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
        if (!/^(data:|http:\/\/127\.0\.0\.1:)/.test(request.url()))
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
  eventually(async () => assert.match(await locator.filter({ visible: true }).innerText(), text), {
    timeoutMs: TIMEOUT_MS,
    intervalMs: 50,
  });

export async function assertFits(locator: Locator) {
  assert.ok(
    await locator.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
    'scrolls sideways',
  );
}

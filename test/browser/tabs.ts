/** Chromium or Firefox, driven alike. Playwright cannot drive a stock Firefox. */
import { launch, type BrowserContext } from 'puppeteer-core';
import * as assert from 'uvu/assert';
import { eventually, onCleanup, requireTool, tempFolder } from '../support/index.js';
import { CHROMIUM_FLAGS, findChromium, TIMEOUT_MS } from './support.js';

export type Kind = 'chrome' | 'firefox';
export type Tab = Awaited<ReturnType<typeof openTab>>;

/** Whatever is not for loopback goes to `sink`, a port of the test's own. */
const firefoxPrefs = (sink: number) => ({
  'network.proxy.type': 1,
  'network.proxy.http': '127.0.0.1',
  'network.proxy.http_port': sink,
  'network.proxy.ssl': '127.0.0.1',
  'network.proxy.ssl_port': sink,
  'network.proxy.failover_direct': false,
  'network.proxy.allow_bypass': false,
  'network.dns.disabled': true,
  'dom.ipc.processPrelaunch.enabled': false,
});

export async function startTabs(kind: Kind, sink: number) {
  const browser = await launch(
    kind === 'chrome'
      ? { executablePath: findChromium(), args: [...CHROMIUM_FLAGS, '--no-sandbox'], timeout: 120_000 }
      : {
          browser: 'firefox',
          executablePath: requireTool('firefox-esr', 'firefox'),
          extraPrefsFirefox: firefoxPrefs(sink),
          env: { ...process.env, HOME: tempFolder('firefox') },
          timeout: 120_000,
        },
  );
  onCleanup(() => browser.close());
  return () => openTab(browser.defaultBrowserContext());
}

async function openTab(context: BrowserContext) {
  const page = await context.newPage();
  const errors: unknown[] = [];
  page.on('pageerror', (error) => errors.push(String(error)));
  await page.setViewport({ width: 360, height: 720 });
  const patiently = <T>(attempt: () => Promise<T>) =>
    eventually(attempt, { timeoutMs: TIMEOUT_MS, intervalMs: 50 });
  /** `work` is the source of a function of the element. */
  const on = (selector: string, work: string) =>
    page.evaluate(`(${work})(document.querySelector(${JSON.stringify(selector)}))`);
  const text = async (selector: string) =>
    String(await on(selector, "(element) => element?.innerText ?? ''"));
  return {
    page,
    errors,
    on,
    text,
    shows: (selector: string, expected: string | RegExp) =>
      patiently(async () => assert.match(await text(selector), expected)),
    lacks: (selector: string, unwanted: string) =>
      patiently(async () => assert.not.match(await text(selector), unwanted)),
    async press(name: string, count = 1) {
      const find = `[...(document.querySelector('dialog') ?? document).querySelectorAll('button:not([aria-disabled=true])')]
        .find((button) => (button.getAttribute('aria-label') ?? button.textContent).startsWith(${JSON.stringify(name)}))`;
      await patiently(async () => {
        const button = (await page.evaluateHandle(find)).asElement();
        assert.ok(button, `no button "${name}" in: ${await text('main')}`);
        // The page ignores the pointer for a moment after its controls have moved.
        assert.is(await page.evaluate('document.body.style.pointerEvents'), '');
        await button.click({ count });
      });
    },
  };
}

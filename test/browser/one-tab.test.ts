/** The race is Chromium's own, between its locks and its localStorage, so two real tabs run it many times. */
import { buildSync } from 'esbuild';
import type { Page } from 'playwright-core';
import * as assert from 'uvu/assert';
import { ROOT, suite } from '../support/index.js';
import { startBrowser } from './support.js';

/** With a lock alone, about one round in four replaces a value twice. */
const ROUNDS = 200;

const test = suite('replacing a stored value in one tab');
let tabs: Page[];

test.before(async () => {
  const [script] = buildSync({
    entryPoints: [`${ROOT}/src/web/shared/one-tab.ts`],
    bundle: true,
    globalName: 'oneTab',
    write: false,
  }).outputFiles;
  const first = await (await startBrowser()).newPage();
  const profile = first.context();
  await profile.route('**', (route) => route.fulfill({ contentType: 'text/html', body: '<!doctype html>' }));
  tabs = [first, await profile.newPage()];
  for (const tab of tabs) {
    await tab.goto('https://127.0.0.1/');
    await tab.addScriptTag({ content: script.text });
  }
});

test('each value is replaced once, however closely the tabs follow each other', async () => {
  const race = `(async () => {
    const read = () => Number(localStorage.getItem('count'));
    const replaced = [];
    for (let count; (count = read()) < ${ROUNDS}; )
      await oneTab.replaceInOneTab('count ' + count, () => read() !== count, async () => {
        replaced.push(count);
        await fetch('/');
        localStorage.setItem('count', count + 1);
      });
    return replaced;
  })()`;
  const replaced = await Promise.all(tabs.map((tab) => tab.evaluate<number[]>(race)));
  assert.equal(
    replaced.flat().sort((a, b) => a - b),
    [...Array(ROUNDS).keys()],
  );
});

test('a tab that fails says why, and leaves the value to the next', async () => {
  const attempt = (work: string) =>
    `oneTab.replaceInOneTab('token', () => 'token' in localStorage, async () => { ${work} })
      .then(() => localStorage.getItem('token'), (error) => error.message)`;
  assert.is(await tabs[0].evaluate(attempt('throw new Error("No answer.")')), 'No answer.');
  assert.is(await tabs[1].evaluate(attempt('localStorage.setItem("token", "new")')), 'new');
});

test.run();

/** What a visitor does on the sale page, for tests that drive it with Playwright. */
import type { Locator, Page } from 'playwright-core';
import { shows } from './support.js';

/** `name` is the button's whole name, as in "Add one Large" or "Enter the draw for Large". */
export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole('button', { name, exact: true });

export const press = (within: Page | Locator, name: string | RegExp) => button(within, name).click();

/** Presses a button that asks first, and goes ahead. */
export async function pressAndAgree(page: Page, name: string, agreement: string) {
  await press(page, name);
  await press(page.getByRole('dialog'), agreement);
}

/** Fills in text fields and picks choices, by the start of their labels. */
export async function fillIn(page: Page, values: Record<string, string>) {
  for (const [label, value] of Object.entries(values)) {
    const control = page.getByLabel(new RegExp(`^${label}`)).filter({ visible: true });
    const isChoice = await control.evaluate((element) => element.tagName === 'SELECT');
    await (isChoice ? control.selectOption(value) : control.fill(value));
  }
}

/** Puts one of each in the cart, fills in codes and answers, and presses "Hold". */
export async function hold(page: Page, sizes: string[], values: Record<string, string> = {}) {
  for (const size of sizes) await press(page, `Add one ${size}`);
  await fillIn(page, values);
  await press(page, /^Hold \d/);
}

/** Waits until the page's message about the visitor matches. */
export const isTold = (page: Page, text: string | RegExp) => shows(page.locator('#message'), text);

/** What an organiser's hands do, for the tests that use the desk. */
import { readFileSync } from 'node:fs';
import type { Locator, Page } from 'playwright-core';
import { shows } from './support.js';
import { button } from './visitor.js';

type Within = Page | Locator;

/** By keyboard: after each change, a page ignores the pointer for a moment. */
export const press = (within: Within, name: string | RegExp) =>
  button(within, name).and(within.locator(':not([aria-disabled=true])')).press('Enter');

export const agree = (page: Page, name: string) => press(page.getByRole('dialog'), name);

export const part = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

export const says = (page: Page, text: string | RegExp) => shows(page.locator('main'), text);

/** The last visible control whose label begins so. */
export const control = (within: Within, label: string) =>
  within
    .getByLabel(new RegExp(`^${label}`))
    .and(within.locator('input, select, textarea'))
    .filter({ visible: true })
    .last();

export async function fill(within: Within, fields: Record<string, string>) {
  for (const [label, value] of Object.entries(fields)) await control(within, label).fill(value);
}

/** Opens a closed section, and gives it. */
export async function unfold(within: Within, summary: string) {
  const heading = within.locator('summary').filter({ hasText: summary });
  const section = heading.locator('..');
  if ((await section.getAttribute('open')) === null) await heading.press('Enter');
  return section;
}

export async function exported(page: Page, name: string, within: Within = page) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(within, name)]);
  return readFileSync(await download.path(), 'utf8');
}

// Version 0.1 saved all tabs in the browser as one value. This turns that value into today's tabs, once.
import { slot } from '../shared/storage.js';
import { sharedTabs, type Tab, type TabState } from './tabs.js';

const withoutComments = (query?: string | null): string => query?.replace(/^#.*/gm, '').trim() ?? '';

export function migrateSavedTabs(samples: Tab[]): void {
  const saved = slot<TabState>('localStorage', 'graphiql:tabState');
  const all = sharedTabs.read() ?? {};
  for (const { id, title, query, variables } of saved.read()?.tabs ?? []) {
    const sample = samples.find((each) => each.id === id);
    // A saved copy of a sample is left out, because its variables name ids that may not exist.
    if (withoutComments(query) === withoutComments(sample?.query)) continue;
    all[`earlier ${id}`] ??= { id: `earlier ${id}`, title, query, variables };
  }
  sharedTabs.write(all);
  saved.write(undefined);
}

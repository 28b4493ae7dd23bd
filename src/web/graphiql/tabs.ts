// A window keeps its tabs in sessionStorage. It also saves each edited tab in localStorage, under the tab's id, so
// that windows opened later get the edits and two open windows do not overwrite each other's tabs.
import { slot } from '../shared/storage.js';
import { Store } from '../shared/store.js';

export interface Tab {
  id: string;
  title: string;
  query: string | null;
  variables: string | null;
  headers: string | null;
  response?: string | null;
}

export interface TabState {
  tabs: Tab[];
  activeTabIndex: number;
}

/** Headers may hold a token, so they are not shared with other windows. */
type SharedTab = Omit<Tab, 'headers' | 'response'> & { hadHeaders?: boolean };

const own = slot<TabState>('sessionStorage', 'graphiql-tabs');
export const sharedTabs = slot<Record<string, SharedTab>>('localStorage', 'graphiql-tabs');

const textOf = (tab?: Tab): string =>
  JSON.stringify([tab?.query ?? '', tab?.variables ?? '', tab?.headers ?? '']);

export class Tabs extends Store<TabState> {
  /** The titles of tabs whose headers were typed in another window. */
  readonly withoutHeaders: string[] = [];

  constructor(private readonly samples: Tab[]) {
    super({ tabs: [], activeTabIndex: 0 });
    const mine = own.read();
    // An unedited sample is never saved, so it always comes from the server as the server has it today.
    const tabs = new Map(samples.map((sample) => [sample.id, { ...sample }]));
    for (const { hadHeaders, ...tab } of Object.values(sharedTabs.read() ?? {})) {
      tabs.set(tab.id, { ...tab, headers: this.#sample(tab.id)?.headers ?? '' });
      if (hadHeaders && !mine?.tabs.some(({ id }) => id === tab.id)) this.withoutHeaders.push(tab.title);
    }
    for (const tab of mine?.tabs ?? []) if (tab.query !== null) tabs.set(tab.id, tab);
    const activeId = mine?.tabs[mine.activeTabIndex]?.id ?? '';
    this.set({
      tabs: [...tabs.values()],
      activeTabIndex: Math.max(0, [...tabs.keys()].indexOf(activeId)),
    });
  }

  get active(): Tab {
    return this.value.tabs[this.value.activeTabIndex]!;
  }

  /** Writes only what this window has changed since the last call. */
  save(state: TabState): void {
    const before = new Map(this.value.tabs.map((tab) => [tab.id, textOf(tab)]));
    this.set(state);
    const all = sharedTabs.read() ?? {};
    for (const id of before.keys()) if (!state.tabs.some((tab) => tab.id === id)) delete all[id];
    for (const tab of state.tabs) {
      if (textOf(tab) === before.get(tab.id)) continue;
      const { id, title, query, variables, headers } = tab;
      if (!this.#isEdited(tab)) delete all[id];
      else
        all[id] = {
          id,
          title,
          query,
          variables,
          hadHeaders: (headers ?? '') !== (this.#sample(id)?.headers ?? ''),
        };
    }
    sharedTabs.write(all);
    const tabs = state.tabs.map((tab) => ({
      ...tab,
      response: null,
      query: this.#isEdited(tab) ? (tab.query ?? '') : null,
    }));
    own.write({ tabs, activeTabIndex: state.activeTabIndex });
  }

  #sample(id: string): Tab | undefined {
    return this.samples.find((sample) => sample.id === id);
  }

  #isEdited(tab: Tab): boolean {
    return textOf(tab) !== textOf(this.#sample(tab.id));
  }
}

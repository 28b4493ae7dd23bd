// Everything that depends on GraphiQL's internals is in this file.
import type { Credentials } from '../shared/api.js';
import { slot } from '../shared/storage.js';
import { answersTo, type Operation, problem } from './requests.js';
import { Runs } from './runs.js';
import type { Tabs, TabState } from './tabs.js';

interface Vendor {
  MonacoEnvironment: object;
  YogaGraphiQL: { renderYogaGraphiQL(root: Element, options: object): void };
  monaco?: { editor: { getModels(): { uri: { path: string }; setValue(text: string): void }[] } };
}

const vendor = globalThis as unknown as Vendor;

const EMPTY_TAB = { variables: null, headers: null, operationName: null, response: null };

/** Resolves to false if the script could not be fetched. Monaco reads its environment on load, so that is set first. */
export function loadEditor(): Promise<boolean> {
  vendor.MonacoEnvironment = {
    globalAPI: true,
    getWorker: (_id: string, label: string) => new Worker(`/assets/vendor/${label}.worker.js`),
  };
  return new Promise((resolve) => {
    const script = document.createElement('script');
    script.src = '/assets/vendor/graphiql.js';
    script.onload = () => resolve(true);
    script.onerror = () => resolve(false);
    document.head.append(script);
  });
}

/** GraphiQL reads its tabs from this storage, but `Tabs` saves them. Only settings and history are written here. */
function storageOf({ value: state, active }: Tabs): object {
  const handed = new Map(
    Object.entries({
      // GraphiQL discards every tab if one of them lacks a property.
      tabState: JSON.stringify({ ...state, tabs: state.tabs.map((tab) => ({ ...EMPTY_TAB, ...tab })) }),
      // GraphiQL opens the tab whose texts equal these three, and adds a tab if there is none.
      query: active.query ?? '',
      variables: active.variables ?? '',
      headers: active.headers ?? '',
      shouldPersistHeaders: 'false',
    }).map(([name, value]) => [`graphiql:${name}`, value]),
  );
  const settings = slot<Record<string, string | undefined>>('localStorage', 'graphiql-settings');
  const write = (key: string, value?: string): void => {
    if (!handed.has(key)) settings.write({ ...settings.read(), [key]: value });
  };
  return {
    getItem: (key: string) => handed.get(key) ?? settings.read()?.[key] ?? null,
    setItem: (key: string, value: string) =>
      write(key, /:(queries|favorites)$/.test(key) ? withoutHeaders(value) : value),
    removeItem: write,
    clear: () => settings.write(undefined),
  };
}

const withoutHeaders = (history: string): string =>
  JSON.stringify(JSON.parse(history), (name, value: unknown) => (name === 'headers' ? undefined : value));

/** Screen readers hide buttons inside an element with the role `tab`. GraphiQL's tabs hold two, so the role is removed. */
function mendTabRoles(root: Element): void {
  new MutationObserver(() => {
    for (const tab of root.querySelectorAll('.graphiql-tab[aria-selected]')) {
      tab.querySelector('button')!.ariaCurrent = tab.ariaSelected;
      tab.ariaSelected = tab.role = tab.parentElement!.role = null;
    }
  }).observe(root, { subtree: true, childList: true, attributeFilter: ['aria-selected'] });
}

export function openEditor(
  root: Element,
  tabs: Tabs,
  credentialsOf: (tabId: string) => Credentials | undefined,
): Runs {
  const runs = new Runs((tabId, answer) => {
    const tab = tabs.value.tabs.find(({ id }) => id === tabId);
    if (!tab) return;
    // These are GraphiQL's own objects: it shows a tab's `response` when the tab is chosen.
    tab.response = answer ? JSON.stringify(answer, null, 2) : '';
    if (tab !== tabs.active) return;
    const pane = vendor.monaco?.editor.getModels().find(({ uri }) => uri.path.endsWith('response.json'));
    pane?.setValue(tab.response);
  });

  async function fetcher(
    operation: Operation,
    options: { headers?: Record<string, string> } = {},
  ): Promise<unknown> {
    const { id, title } = tabs.active;
    const open = (signal?: AbortSignal): AsyncGenerator<object> =>
      answersTo(operation, options.headers, credentialsOf(id), signal);
    // A request without a document is GraphiQL's own, for the schema. It belongs to no tab.
    if (!('documentAST' in options))
      return (
        await open()
          .next()
          .catch(() => ({ value: problem('The schema could not be loaded.') }))
      ).value;
    void runs.start(id, title, open);
    // GraphiQL would write an answer into whichever tab is showing, so it gets an empty observable instead.
    return {
      subscribe({ complete }: { complete: () => void }) {
        setTimeout(complete);
        return { unsubscribe: () => undefined };
      },
    };
  }

  mendTabRoles(root);
  vendor.YogaGraphiQL.renderYogaGraphiQL(root, {
    title: 'Breakwater',
    logo: '<img src="/assets/icon.svg" alt="" width="28" height="28">',
    fetcher,
    defaultQuery: '',
    storage: storageOf(tabs),
    defaultEditorToolsVisibility: 'variables',
    showPersistHeadersSettings: false,
    // By default each edit is copied into the address, and a reload then opens it as one more tab.
    onEditQuery: undefined,
    onTabChange(state: TabState) {
      tabs.save(state);
      for (const { tabId } of runs.value) if (!state.tabs.some(({ id }) => id === tabId)) runs.stop(tabId);
    },
  });
  return runs;
}

const { samples, defaultHeaders } = await (await fetch('/graphiql/setup')).json();

// Many projects serve a GraphiQL on localhost:4000, and would all share one set of tabs.
const PREFIX = 'breakwater:';
const storage = {
  getItem: (key) => localStorage.getItem(PREFIX + key),
  setItem: (key, value) => localStorage.setItem(PREFIX + key, value),
  removeItem: (key) => localStorage.removeItem(PREFIX + key),
  clear() {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) localStorage.removeItem(key);
  },
};

function savedState() {
  try {
    const { tabs, activeTabIndex } = JSON.parse(storage.getItem('graphiql:tabState'));
    return { tabs: tabs.filter((tab) => tab.id), activeId: tabs[activeTabIndex]?.id };
  } catch {
    return { tabs: [] };
  }
}

// Edits are kept between visits, but headers never are: each visit gets the tokens that are valid now.
const saved = savedState();
const sampleOf = (tab) => samples.find(({ title }) => title === tab.id);
const missing = samples
  .filter(({ title }) => !saved.tabs.some((tab) => tab.id === title))
  .map((sample) => ({ ...sample, id: sample.title, operationName: sample.title, response: null }));
const tabs = [...saved.tabs, ...missing].map((tab) => ({
  ...tab,
  headers: sampleOf(tab)?.headers ?? defaultHeaders,
}));
const active = tabs.find((tab) => tab.id === saved.activeId) ?? tabs[0];

// GraphiQL opens the stored tab that equals these three, and adds a tab if none does.
for (const editor of ['query', 'variables', 'headers']) {
  storage.setItem(`graphiql:${editor}`, active[editor] ?? '');
}
storage.setItem('graphiql:tabState', JSON.stringify({ tabs, activeTabIndex: tabs.indexOf(active) }));
storage.setItem('graphiql:shouldPersistHeaders', 'false');

globalThis.MonacoEnvironment = {
  getWorker: (_id, label) => new Worker(`/assets/vendor/${label}.worker.js`),
};
globalThis.YogaGraphiQL.renderYogaGraphiQL(document.querySelector('#root'), {
  title: 'Breakwater',
  logo: '<img src="/assets/icon.svg" alt="" width="28" height="28">',
  endpoint: '/graphql',
  defaultQuery: '',
  headers: defaultHeaders,
  storage,
  defaultEditorToolsVisibility: 'variables',
  showPersistHeadersSettings: false,
  // By default each edit is copied into the address, and a reload then opens it as one more tab.
  onEditQuery: undefined,
});

import { render } from 'preact';
import type { Credentials } from '../shared/api.js';
import { Session } from '../shared/session.js';
import { backoffMs, sleep } from '../shared/waiting.js';
import { Bar } from './bar.js';
import { loadEditor, openEditor } from './editor.js';
import { migrateSavedTabs } from './migration.js';
import type { Runs } from './runs.js';
import { type Tab, Tabs } from './tabs.js';

/** The body of /graphiql/setup. Only `breakwater dev` gives tokens. */
interface Setup {
  samples: (Tab & { token?: string })[];
  token?: string;
}

const bar = document.querySelector('#bar')!;

async function loadSetup(): Promise<Setup> {
  for (let failures = 0; ; failures++) {
    const setup = await fetch('/graphiql/setup', { signal: AbortSignal.timeout(10_000) })
      .then((response) => (response.ok ? (response.json() as Promise<Setup>) : undefined))
      .catch(() => undefined);
    if (setup) return setup;
    render(<p role="alert">The server cannot be reached. Still trying…</p>, bar);
    await sleep(backoffMs(failures));
  }
}

const [setup, hasEditor] = await Promise.all([loadSetup(), loadEditor()]);
const session = setup.token ? undefined : new Session('staff');
void session?.start();

const sampleTokenOf = (tabId: string): string | undefined =>
  setup.samples.find(({ id }) => id === tabId)?.token ?? setup.token;

function credentialsOf(tabId: string): Credentials | undefined {
  if (session) return session.value.kind === 'in' ? session : undefined;
  const token = sampleTokenOf(tabId);
  return { token: () => Promise.resolve(token), replace: () => Promise.resolve(false) };
}

/** Whoever uses this window next must not see the previous user's answers, or go on receiving their events. */
function clearOnSignOut(session: Session, runs: Runs, tabs: Tabs): void {
  const userOf = (): string | undefined => (session.value.kind === 'in' ? session.value.userId : undefined);
  let user = userOf();
  session.listen(() => {
    const tabIds = tabs.value.tabs.map(({ id }) => id);
    if (user !== undefined && user !== userOf()) runs.clear(tabIds, 'Stopped, because you were signed out.');
    user = userOf();
  });
}

if (hasEditor) {
  migrateSavedTabs(setup.samples);
  const tabs = new Tabs(
    setup.samples.map(({ id, title, query, variables, headers }) => ({
      id,
      title,
      query,
      variables,
      headers,
    })),
  );
  const runs = openEditor(document.querySelector('#root')!, tabs, credentialsOf);
  if (session) clearOnSignOut(session, runs, tabs);
  render(<Bar session={session} sampleTokenOf={sampleTokenOf} runs={runs} tabs={tabs} />, bar);
} else render(<p role="alert">The editor could not be loaded. Please reload the page.</p>, bar);

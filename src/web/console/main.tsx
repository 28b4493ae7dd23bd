import { render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Member, Report } from '../../sales/console/report.js';
import type { Tone } from '../shared/format.js';
import { Session } from '../shared/session.js';
import { SignIn } from '../shared/sign-in.js';
import { useStore } from '../shared/store.js';
import { Health } from './health.js';
import { Instances } from './instances.js';
import { span } from './parts.js';
import { Sales } from './sales.js';
import { timelineOf } from './timeline.js';
import { Layers, Traffic } from './traffic.js';
import { type Choice, watch, type Watched } from './watch.js';

const WINDOWS = { 60: '1 minute', 300: '5 minutes', 900: '15 minutes' };

const session = new Session('staff');

const Brand = (): VNode => (
  <h1 class="brand">
    <img src="/assets/icon.svg" alt="" width="28" height="28" />
    Breakwater console
  </h1>
);

function describe({ connection, last }: Watched): [Tone, string] {
  if (connection.kind === 'connecting') return ['plain', 'Connecting'];
  if (connection.kind === 'live') return ['good', 'Live'];
  if (connection.kind === 'unverified')
    return ['warn', `The server answers, but cannot check your token. ${connection.reason}`];
  return ['bad', last ? `No answer for ${span(performance.now() - last.atMs)}` : 'No answer'];
}

/** Says why the figures below are not current, if they are not. */
function warningOf({ connection, last }: Watched, chosen?: Member): string | undefined {
  if (last && connection.kind !== 'live')
    return `These figures are ${span(performance.now() - last.atMs)} old.`;
  if (chosen && chosen.state !== 'live') return `${chosen.name} was last heard ${span(chosen.silentMs)} ago.`;
  return undefined;
}

function Panels({ report, ageMs, seconds }: { report: Report; ageMs: number; seconds: number }): VNode {
  // The plots move on while the server does not answer, and leave that time blank.
  const timeline = timelineOf(report.fleet.samples, seconds, report.nowMs + ageMs);
  return (
    <>
      <Health timeline={timeline} />
      <Traffic timeline={timeline} />
      <Layers timeline={timeline} />
      <Instances {...report} />
      <Sales {...report} />
    </>
  );
}

function Console(): VNode {
  const [choice, setChoice] = useState<Choice>({ seconds: 60, instance: '' });
  const [watched, setWatched] = useState<Watched>({ connection: { kind: 'connecting' } });
  useEffect(() => {
    const watching = new AbortController();
    void watch(session, choice, setWatched, watching.signal);
    return () => watching.abort();
  }, [choice]);
  const { last } = watched;
  const members = last?.report.fleet.members ?? [];
  const chosen = members.find(({ id, earlierIds }) => [id, ...earlierIds].includes(choice.instance));
  // The choice follows an instance through a restart, and returns to the fleet once the instance is not listed.
  const instance = chosen?.id ?? '';
  useEffect(() => {
    if (instance !== choice.instance) setChoice({ ...choice, instance });
  }, [instance, choice]);
  const warning = warningOf(watched, chosen);
  const [tone, state] = describe(watched);
  return (
    <>
      <header>
        <Brand />
        <div id="controls">
          <p id="connection" class="muted dot" role="status" data-tone={tone}>
            {state}
          </p>
          <select
            aria-label="Instance"
            value={instance}
            onChange={({ currentTarget }) => setChoice({ ...choice, instance: currentTarget.value })}
          >
            <option value="">All instances</option>
            {members.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
          <select
            aria-label="Time shown"
            value={choice.seconds}
            onChange={({ currentTarget }) => setChoice({ ...choice, seconds: Number(currentTarget.value) })}
          >
            {Object.entries(WINDOWS).map(([seconds, label]) => (
              <option key={seconds} value={seconds}>
                {label}
              </option>
            ))}
          </select>
          <button id="sign-out" type="button" onClick={() => session.signOut()}>
            Sign out
          </button>
        </div>
      </header>
      <main class={watched.connection.kind === 'live' ? 'panels' : 'panels outdated'}>
        {warning && (
          <p id="warning" class="notice" data-tone="warn">
            {warning}
          </p>
        )}
        {last && (
          <Panels report={last.report} ageMs={performance.now() - last.atMs} seconds={choice.seconds} />
        )}
      </main>
    </>
  );
}

function Page(): VNode {
  if (useStore(session).kind === 'in') return <Console />;
  return (
    <main id="sign-in" class="card stack">
      <Brand />
      <SignIn session={session} command="breakwater token --admin" />
    </main>
  );
}

void session.start();
render(<Page />, document.body);

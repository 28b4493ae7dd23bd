import type { VNode } from 'preact';
import type { Session } from '../shared/session.js';
import { Account, SignIn } from '../shared/sign-in.js';
import { useStore } from '../shared/store.js';
import { claimsOf, cleanToken } from '../shared/token.js';
import type { Runs } from './runs.js';
import type { Tabs } from './tabs.js';

interface Props {
  /** Absent under `breakwater dev`, where nobody signs in. */
  session?: Session;
  /** The token that `breakwater dev` gave for a tab. */
  sampleTokenOf: (tabId: string) => string | undefined;
  runs: Runs;
  tabs: Tabs;
}

/** The headers editor allows comments and trailing commas, so its text is searched and not parsed as JSON. */
const authorizationIn = (headers: string | null): string | undefined =>
  /"authorization"\s*:\s*"([^"]*)"/i.exec(headers?.replace(/^\s*(\/\/.*|\/\*[^]*?\*\/)/gm, '') ?? '')?.[1];

/** Keys and places belong to a user, so the same mutation gives another answer in another user's tab. */
function ActingAs({ session, sampleTokenOf, tabs }: Omit<Props, 'runs'>): VNode {
  useStore(tabs);
  const typed = authorizationIn(tabs.active.headers);
  const token = typed ?? sampleTokenOf(tabs.active.id);
  const signedIn = session?.value.kind === 'in' ? session.value.name : undefined;
  const user = token === undefined ? signedIn : claimsOf(cleanToken(token))?.sub;
  return (
    <p id="acting-as" role="status">
      This tab acts as {user ? <b dir="auto">{user}</b> : typed ? 'an unknown user' : 'an anonymous visitor'}
      {typed !== undefined && ', by its own Authorization header'}.
    </p>
  );
}

function SignedInAs({ session, ...rest }: Omit<Props, 'runs'> & { session: Session }): VNode {
  useStore(session);
  return (
    <>
      <SignIn session={session} command="breakwater token <user>" />
      <Account session={session} />
      <ActingAs session={session} {...rest} />
    </>
  );
}

/** The strip above the editor: who is acting, and what is running. */
export function Bar({ session, runs, ...rest }: Props): VNode {
  const { withoutHeaders } = rest.tabs;
  return (
    <>
      {session ? <SignedInAs session={session} {...rest} /> : <ActingAs {...rest} />}
      {withoutHeaders.length > 0 && (
        <p role="alert">
          Headers stay in the window where they were typed. Add them again in: {withoutHeaders.join(', ')}.
        </p>
      )}
      <div class="runs" role="status">
        {useStore(runs).map(({ tabId, title }) => (
          <p key={tabId}>
            <bdi>{title}</bdi> is running.{' '}
            <button type="button" aria-label={`Stop ${title}`} onClick={() => runs.stop(tabId)}>
              Stop
            </button>
          </p>
        ))}
      </div>
    </>
  );
}

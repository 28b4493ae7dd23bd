// What an activity's page and a product's have in common.
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useServerNow } from '../shared/clock.js';
import { duration, instant } from '../shared/format.js';
import type { Live } from '../shared/live.js';
import { SignIn } from '../shared/sign-in.js';
import { useStore } from '../shared/store.js';
import { milestoneOf } from './offer.js';
import { session } from './session.js';
import type { Message } from './standing.js';

export const LEAVING = { title: 'Leave the waitlist?', text: 'You lose your turn.', action: 'Leave' };

export function Heading({ title, description }: { title: string; description?: string }): VNode {
  useEffect(() => void (document.title = title), [title]);
  return (
    <div>
      <h1>{title}</h1>
      {description && <p class="description">{description}</p>}
    </div>
  );
}

export function Connection({ live }: { live: Live<unknown> }): VNode {
  const [tone, text] =
    live.kind === 'loading'
      ? ['plain', 'Connecting…']
      : live.kind === 'failed'
        ? ['warn', 'No answer. Still trying…']
        : live.current
          ? ['good', 'Live']
          : ['warn', 'May be out of date. Reconnecting…'];
  return (
    <p id="connection" class="muted dot" role="status" data-tone={tone}>
      {text}
    </p>
  );
}

export function Countdown({ sale }: { sale: Parameters<typeof milestoneOf>[0] }): VNode | null {
  const nowMs = useServerNow();
  const milestone = milestoneOf(sale, nowMs);
  if (!milestone) return null;
  return (
    <div class="countdown">
      <p role="timer">
        <span>{milestone.event} in</span> <b>{duration(Date.parse(milestone.at) - nowMs)}</b>
      </p>
      <time class="muted" dateTime={milestone.at}>
        {instant(milestone.at)}
      </time>
    </div>
  );
}

export const Notice = ({ message: { tone, text, detail } }: { message: Message }): VNode => (
  <div class="notice" data-tone={tone}>
    <p>{text}</p>
    {detail && <small>{detail}</small>}
  </div>
);

/** Where the visitor stands, and why the last click did not go through. */
export function Verdict({
  message,
  notice,
  busy,
}: {
  message: Message;
  notice?: string;
  busy: boolean;
}): VNode {
  const element = useRef<HTMLDivElement>(null);
  // The button that was pressed may be gone by the time of the answer, and the keyboard's focus with it.
  useEffect(() => void (busy && element.current?.focus()), [busy]);
  return (
    <div id="message" class="stack tight" role="status" tabindex={-1} ref={element}>
      {notice && <Notice message={{ tone: 'bad', text: notice }} />}
      <Notice message={message} />
    </div>
  );
}

/** Its content starts afresh for each user, so nothing of one is shown to the next. */
export function SignedIn({ children }: { children: (userId: string) => ComponentChildren }): VNode {
  const who = useStore(session);
  if (who.kind !== 'in') return <SignIn session={session} command="breakwater token" />;
  return (
    <div class="stack" key={who.userId}>
      {children(who.userId)}
    </div>
  );
}

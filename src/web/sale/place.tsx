// The signed-in visitor's part of an activity's page.
import type { VNode } from 'preact';
import { confirm } from '../shared/confirm.js';
import { dataOf } from '../shared/live.js';
import { cancelPlace, join, leave, signUp, swap } from './actions.js';
import { Answers } from './answers.js';
import { Draw } from './draw.js';
import { codeFields, detailsFor, fieldFor } from './fields.js';
import { useForm } from './form.js';
import type { ActivityFragment } from './generated.js';
import { offerOf } from './offer.js';
import { NOTHING, readPlace } from './own.js';
import { LEAVING, Verdict } from './parts.js';
import { placeMessageOf } from './standing.js';
import { useVisit } from './use-visit.js';

const ON_OFFER = {
  take: 'Sign up',
  'enter the draw': 'Enter the draw',
  'join the line': 'Join the waitlist',
};
const NOT_ON_OFFER = {
  UPCOMING: 'Not open yet',
  OPEN: '',
  PAUSED: 'Paused',
  SOLD_OUT: 'Sold out',
  CLOSED: 'Closed',
};

interface Props {
  userId: string;
  id: string;
  /** Undefined while it cannot be loaded, when what the visitor has may still be known. */
  activity: ActivityFragment | undefined;
  onRefused(): void;
}

export function Place({ activity, ...props }: Props): VNode {
  const { visit, own, draft, busy } = useVisit({
    ...props,
    read: readPlace,
    statusOf: () => activity?.status,
    seeds: activity?.waitlist.drawSeed,
  });
  const form = useForm(draft.typed, (typed) => visit.draft.set({ ...draft, typed }));
  const { registrationId, entries, others } = dataOf(own) ?? NOTHING;
  const entry = entries[props.id];
  const waiting = !registrationId && entry?.status === 'WAITING';
  const offer = activity ? offerOf(activity) : 'nothing';
  const mustSwap = others.length >= (activity?.series?.perUserLimit ?? Infinity);
  const fields = activity ? [...codeFields(activity), ...activity.questions.map(fieldFor)] : [];
  // Asking is safe whatever the visitor has, so in a rush it does not wait for that to be known. "Sold out" does
  // wait, because the last place may be the visitor's own.
  const mayAsk =
    !registrationId && !waiting && (offer !== 'nothing' || (own.kind === 'known' && own.current && !busy));

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (!activity || busy || offer === 'nothing' || !form.check(fields)) return;
    const target = { id: activity.id, requires: activity.requires };
    const details = detailsFor(target, activity.questions, draft.typed);
    const from = (event.submitter as HTMLButtonElement | null)?.value;
    const other = others.find((place) => place.registrationId === from);
    if (!other) return (offer === 'take' ? signUp : join)(visit, target, details);
    const text = `Your place in ${other.title} goes to someone else, but only if you get this one.`;
    if (await confirm({ title: 'Swap your place?', text, action: 'Swap' }))
      await swap(visit, other.registrationId, target, details);
  }

  async function cancel(id: string): Promise<void> {
    const text = 'It goes to someone else, and you may not get it back.';
    if (!busy && (await confirm({ title: 'Give up your place?', text, action: 'Give it up' })))
      await cancelPlace(visit, id);
  }

  async function leaveLine(id: string): Promise<void> {
    if (!busy && (await confirm(LEAVING))) await leave(visit, id);
  }

  const verdict = <Verdict message={placeMessageOf(own, busy, activity)} notice={visit.notice} busy={busy} />;
  if (activity?.calledOffAt) return verdict;
  const answeredId = waiting ? entry.id : registrationId;
  return (
    <>
      {verdict}
      {activity && answeredId && <Answers id={answeredId} questions={activity.questions} />}
      {registrationId && (
        <button type="button" aria-disabled={busy} onClick={() => void cancel(registrationId)}>
          Cancel my place
        </button>
      )}
      {waiting && (
        <button type="button" aria-disabled={busy} onClick={() => void leaveLine(entry.id)}>
          Leave the waitlist
        </button>
      )}
      {activity && mayAsk && (
        <form class="stack" onSubmit={(event) => void submit(event)}>
          {/* Also before the opening, so that they can be filled in in good time. */}
          {(offer !== 'nothing' || ['UPCOMING', 'PAUSED'].includes(activity.status)) &&
            fields.map(form.control)}
          {!(mustSwap && offer === 'take') && (
            <button
              class="primary"
              disabled={offer === 'nothing'}
              aria-disabled={busy || offer === 'nothing'}
            >
              {offer === 'nothing' ? NOT_ON_OFFER[activity.status] : ON_OFFER[offer]}
            </button>
          )}
          {offer === 'take' &&
            others.map((other) => (
              <button class={mustSwap ? 'primary' : ''} value={other.registrationId} aria-disabled={busy}>
                Swap from {other.title}
              </button>
            ))}
        </form>
      )}
      {activity && <Draw saleId={activity.id} line={activity.waitlist} entryId={entry?.id} />}
    </>
  );
}

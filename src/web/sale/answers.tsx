// Correcting the answers that were given with a registration, an order or a waiting entry.
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { query } from '../shared/api.js';
import { type Click, Clicks } from '../shared/clicks.js';
import { useLive } from '../shared/live.js';
import { useStore } from '../shared/store.js';
import { answersTo, fieldFor, type Typed, typedFrom } from './fields.js';
import { useForm } from './form.js';
import {
  AnswersDocument,
  type AnswersQuery,
  type QuestionFragment,
  SaveAnswersDocument,
} from './generated.js';
import { inVisitorsWords } from './refusals.js';
import { session } from './session.js';
import type { Message } from './standing.js';

/** Only an organiser or another tab changes them meanwhile. */
const POLL_MS = 30_000;

interface Props {
  /** Of the registration, order or entry. */
  id: string;
  questions: readonly QuestionFragment[];
  /** Tells a screen reader whose they are, where a page has several. */
  of?: string;
}

/** The answers are personal, so they are read only while they are shown, and are not kept for an outage. */
export function Answers({ of, ...props }: Props): VNode | null {
  const [open, setOpen] = useState(false);
  if (props.questions.length === 0) return null;
  return (
    <details class="answers" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Your answers{of && <span class="unseen"> for {of}</span>}</summary>
      {open && <AnswersForm key={props.id} {...props} />}
    </details>
  );
}

function messageOf(click: Click<null>): Message | undefined {
  switch (click.kind) {
    case 'none':
      return undefined;
    case 'underWay':
      return { tone: 'plain', text: 'Saving…' };
    case 'lost':
      return {
        tone: 'warn',
        text: 'No reply came, so your answers may not be saved. Please save them again.',
      };
    case 'refused':
      return {
        tone: 'bad',
        text: `That did not go through. ${inVisitorsWords(click.error ?? 'They can no longer be changed.')}`,
      };
    case 'done':
      return { tone: 'good', text: 'Your answers are saved.' };
  }
}

function AnswersForm({ id, questions }: Props): VNode {
  const [live, follower] = useLive<AnswersQuery>(
    {
      read: (signal) => query(AnswersDocument, { id }, { as: session, fresh: true, signal }),
      pollMs: () => POLL_MS,
    },
    [id],
  );
  const clicks = useMemo(() => new Clicks<null>(`answers ${id}`, session), [id]);
  const click = useStore(clicks);
  const [edited, setEdited] = useState<Typed>();
  const node = live.kind === 'known' ? live.data.node : undefined;
  const typed = edited ?? typedFrom(node && 'answers' in node ? node.answers : []);
  const form = useForm(typed, (next) => {
    // "Saved" would not be true of what is typed while the last save is under way.
    if (click.kind === 'underWay') return setEdited({ ...typed });
    clicks.dismiss();
    setEdited(next);
  });
  if (!node)
    return <p class="muted">{live.kind === 'loading' ? 'Loading…' : 'They cannot be loaded right now.'}</p>;
  const [fields, message] = [questions.map(fieldFor), messageOf(click)];

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (!form.check(fields)) return;
    await clicks.press(
      SaveAnswersDocument,
      { id, answers: answersTo(questions, typed) },
      { effect: 'sets', note: null },
    );
    follower.refresh();
  }

  return (
    <form class="stack" onSubmit={(event) => void submit(event)}>
      {fields.map(form.control)}
      <button aria-disabled={click.kind === 'underWay'}>Save answers</button>
      <p role="status" class="notice" data-tone={message?.tone}>
        {message?.text}
      </p>
    </form>
  );
}

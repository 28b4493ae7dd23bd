// A change that an organiser asks for, and what the desk says about it.
import type { Click, Clicks, Effect, Ended, Mutation } from '../shared/clicks.js';
import type { Tone } from '../shared/format.js';
import type { Outcome } from './generated.js';

export interface Payload {
  outcome: Outcome;
  replayed?: boolean;
}

export interface Wording {
  /** The change in a few words, such as "Add 100 units". It may be read after a reload. */
  what: string;
  /** What to say once it is done, unless the page shows that by itself. */
  done?: string;
  /** What an outcome means for this change. */
  refusals?: Partial<Record<Outcome, string>>;
}

export type Note = Wording & { effect: Effect };

export type Send<Result> = (
  clicks: Clicks<Note>,
  wording: Wording,
) => Promise<Ended<Note, Result> | undefined>;

const sender =
  (effect: Effect) =>
  <Result extends Payload, Variables extends { key: string }>(
    mutation: Mutation<Result, Variables>,
    variables: NoInfer<Omit<Variables, 'key'>>,
  ): Send<Result> =>
  (clicks, wording) =>
    clicks.press(mutation, variables, { effect, note: { ...wording, effect } });

/** For a change that would happen twice if it were sent twice. The mutation must select `replayed`. */
export const adds = sender('adds');
/** For a change that ends in the same state however often it is sent. */
export const sets = sender('sets');

export interface Message {
  tone: Tone;
  text: string;
}

export const WORKING: Message = { tone: 'plain', text: 'Working…' };

const REFUSALS: Wording['refusals'] = {
  NOT_FOUND: 'It no longer exists.',
  ALREADY_CANCELLED: 'It had already been cancelled.',
  ALREADY_CONFIRMED: 'It has been confirmed in the meantime.',
  ALREADY_EXISTS: 'Another one already has that id of your own.',
  EXPIRED: 'The hold has expired.',
  CLOSED: 'The sale has been called off.',
  SOLD_OUT: 'Too few are free. Those that are due to the waitlist do not count.',
  LIMIT_REACHED: 'This person already has as many as one person may.',
};

const AFTER_NO_ANSWER: Record<Effect, string> = {
  adds: 'Press again with the same input, and it will be done only once.',
  sets: 'Doing it again is safe.',
};

export function messageOf(click: Click<Note>): Message | undefined {
  if (click.kind === 'none') return undefined;
  if (click.kind === 'underWay') return WORKING;
  const { what, done, refusals, effect } = click.request.note;
  if (click.kind === 'lost') {
    const text = `No answer came to “${what}”, so it may or may not have been done. ${AFTER_NO_ANSWER[effect]}`;
    return { tone: 'warn', text };
  }
  const payload = click.payload as Payload | undefined;
  if (click.kind === 'refused') {
    const reason = payload ? ({ ...REFUSALS, ...refusals }[payload.outcome] ?? payload.outcome) : click.error;
    return { tone: 'bad', text: `Nothing was changed. ${reason}` };
  }
  const once = payload?.replayed ? ' An earlier try had gone through, so it was not done again.' : '';
  return done ? { tone: 'good', text: done + once } : undefined;
}

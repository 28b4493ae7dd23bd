// What a visitor fills in, and what is wrong with it.
import type { AnswerInput, QuestionFragment, RequirementsFragment } from './generated.js';

// The server's limits.
const MAX_ANSWER_LENGTH = 1000;
const CODE_LENGTHS = { minLength: 6, maxLength: 64 };

/** What has been typed, by the name of its field. */
export type Typed = Readonly<Record<string, string>>;

export interface Field {
  /** Unique among a form's fields. */
  name: string;
  label: string;
  required: boolean;
  /** Empty when any text will do. */
  choices: readonly string[];
  minLength: number;
  maxLength: number;
  /** To be taken as typed, with no help from a phone's keyboard. */
  verbatim?: boolean;
}

const nameFor = (key: string): string => `answer ${key}`;

export const fieldFor = ({ key, ...question }: QuestionFragment): Field => ({
  ...question,
  name: nameFor(key),
  minLength: 0,
  maxLength: MAX_ANSWER_LENGTH,
});

/** An activity, or a SKU with its name. */
export interface Target {
  id: string;
  name?: string;
  requires: RequirementsFragment;
}

/** One field if the sale needs a code, and otherwise none. */
export const codeFields = ({ id, name, requires }: Target): Field[] =>
  requires.code
    ? [
        {
          name: `code ${id}`,
          label: name ? `Code for ${name}` : 'Code',
          required: true,
          choices: [],
          verbatim: true,
          ...CODE_LENGTHS,
        },
      ]
    : [];

/** Without the spaces around it. A choice that is no longer offered counts as none. */
function valueOf({ name, choices }: Field, typed: Typed): string {
  const value = typed[name] ?? '';
  return choices.length === 0 ? value.trim() : choices.includes(value) ? value : '';
}

export function faultIn(field: Field, typed: Typed): string | undefined {
  // The server counts code points.
  const { length } = [...valueOf(field, typed)];
  if (field.required && length === 0) return `“${field.label}” must be filled in.`;
  if (length < field.minLength) return `“${field.label}” has at least ${field.minLength} characters.`;
  if (length > field.maxLength)
    return `“${field.label}” may have at most ${field.maxLength.toLocaleString()} characters.`;
  return undefined;
}

/** Only to the questions that are asked now, and none that is blank. */
export const answersTo = (questions: readonly QuestionFragment[], typed: Typed): AnswerInput[] =>
  questions
    .map((question) => ({ key: question.key, value: valueOf(fieldFor(question), typed) }))
    .filter(({ value }) => value);

export const typedFrom = (answers: readonly AnswerInput[]): Typed =>
  Object.fromEntries(answers.map(({ key, value }) => [nameFor(key), value]));

/** What is sent with a sign-up, an entry or a line of a cart. */
export interface Details {
  answers?: AnswerInput[];
  code?: string;
}

export const detailsFor = (
  target: Target,
  questions: readonly QuestionFragment[],
  typed: Typed,
): Details => ({
  answers: answersTo(questions, typed),
  code: codeFields(target).map((field) => valueOf(field, typed))[0],
});

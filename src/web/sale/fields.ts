// What a visitor fills in, and what is wrong with it.
import type { AnswerInput, QuestionFragment } from './generated.js';

/** The server's limit. */
const MAX_ANSWER_LENGTH = 1000;

export type Typed = Readonly<Record<string, string>>;

export interface Field {
  /** Unique among a form's fields. */
  name: string;
  label: string;
  required: boolean;
  /** Empty when any text will do. */
  choices: readonly string[];
  maxLength: number;
}

export const fieldFor = ({ key, ...question }: QuestionFragment): Field => ({
  ...question,
  name: `answer ${key}`,
  maxLength: MAX_ANSWER_LENGTH,
});

/** Without the spaces around it. A choice that is no longer offered counts as none. */
export function valueOf({ name, choices }: Field, typed: Typed): string {
  const value = typed[name] ?? '';
  return choices.length === 0 ? value.trim() : choices.includes(value) ? value : '';
}

export function faultIn(field: Field, typed: Typed): string | undefined {
  const { length } = valueOf(field, typed);
  if (field.required && length === 0) return `“${field.label}” needs an answer.`;
  if (length > field.maxLength)
    return `“${field.label}” may have at most ${field.maxLength.toLocaleString()} characters.`;
  return undefined;
}

/** Only to the questions that are asked now, and none that is blank. */
export const answersTo = (questions: readonly QuestionFragment[], typed: Typed): AnswerInput[] =>
  questions
    .map((question) => ({ key: question.key, value: valueOf(fieldFor(question), typed) }))
    .filter(({ value }) => value);

// A sale's questions as a field of a form. Answers are stored under a question's key, so a key must never pass to
// another question.
import type { Field, Question } from './fields.js';
import { refuse } from './invalid.js';

/** The API allows 64 characters, which leaves room for a number. */
const MAX_STEM_LENGTH = 56;

/** A question in the editor. Its key is empty until it has been saved. */
export interface Typed extends Question {
  /** The organiser has changed its wording, and says that its answers still fit. */
  reworded?: boolean;
}

/** Text without its letter case, its spacing and the accents of Latin letters. */
export const folded = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/(?<=[a-z])\p{Mark}+/gu, '')
    .replaceAll('ß', 'ss')
    .normalize()
    .replace(/\s+/g, ' ')
    .trim();

/** Programs see the key in the API, so it is made of the wording, in whatever script. */
function newKey(label: string, taken: Set<string>): string {
  const words = folded(label).match(/[\p{L}\p{N}\p{Mark}]+/gu) ?? ['question'];
  const stem = [...words.join('_')].slice(0, MAX_STEM_LENGTH).join('');
  let key = stem;
  for (let n = 2; taken.has(key); n++) key = `${stem}_${n}`;
  return key;
}

function withKeys(typed: Typed[], known: readonly Question[]): Question[] {
  const isWordedAs = (label: string) => (other: Question) => folded(other.label) === folded(label);
  const keys = typed.map(({ key, label, reworded }) => {
    const saved = known.find((question) => question.key === key);
    return !saved || reworded || isWordedAs(label)(saved) ? key : '';
  });
  return typed.map(({ label, required, choices }, index) => {
    // A question that was removed gets its answers back if it is asked again in the same words.
    keys[index] ||=
      known.filter(isWordedAs(label)).find(({ key }) => !keys.includes(key))?.key ??
      newKey(label, new Set([...keys, ...known.map(({ key }) => key)]));
    return {
      key: keys[index],
      label: label.trim() || refuse('each need their wording.'),
      required,
      choices: [...new Set(choices.map((choice) => choice.trim()).filter(Boolean))],
    };
  });
}

/** The list with both organisers' changes to `base`. Where both changed one question, it has mine. */
function merged(base: readonly Question[], mine: Typed[], theirs: readonly Question[]): Typed[] {
  const versionIn = (list: readonly Question[], { key }: Question): Question | undefined =>
    list.find((question) => question.key === key);
  const isUntouched = (question: Question): boolean =>
    JSON.stringify(question) === JSON.stringify(versionIn(base, question));
  const added = theirs.filter(
    (question) =>
      !versionIn(base, question) && !mine.some(({ label }) => folded(label) === folded(question.label)),
  );
  return [...mine.flatMap((own) => (isUntouched(own) ? (versionIn(theirs, own) ?? []) : own)), ...added];
}

export interface Asked {
  questions: readonly Question[];
  formerQuestions?: readonly Question[] | null;
}

/** All that may have answers. */
export const everAsked = (sale?: Asked): Question[] => [
  ...(sale?.questions ?? []),
  ...(sale?.formerQuestions ?? []),
];

export const questions = (sale?: Asked): Field<readonly Question[]> => ({
  label: 'Questions',
  control: { saved: everAsked(sale) },
  show: (value) => JSON.stringify(value),
  read: (text) => withKeys(JSON.parse(text) as Typed[], everAsked(sale)),
  merge: (base, text, theirs) => JSON.stringify(merged(base, JSON.parse(text) as Typed[], theirs)),
});

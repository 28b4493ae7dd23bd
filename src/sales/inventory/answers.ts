import { badInput } from '../../adapters/public.js';
import type { Answer, Question } from '../model/questions.js';

/** Input is in Unicode's composed form, but a question that was inserted by hand may be decomposed. */
const isSame = (stored: string, typed: string): boolean => stored === typed || stored.normalize() === typed;

/** The answers to keep, in the order of the questions, or what is wrong with them. A blank one is no answer. */
export function matchAnswers(
  questions: Question[] = [],
  given: Answer[] = [],
  path = 'answers',
): Answer[] | Error {
  const unknown = given.findIndex(({ key }) => !questions.some((question) => isSame(question.key, key)));
  if (unknown >= 0) {
    return badInput(
      `${path}[${unknown}].key must be the key of a question, and none has ${JSON.stringify(given[unknown]!.key)}.`,
    );
  }
  const kept: Answer[] = [];
  for (const { key, required, choices } of questions) {
    const index = given.findIndex((answer) => isSame(key, answer.key));
    const typed = given[index]?.value;
    if (!typed) {
      if (required)
        return badInput(`${path} must have a value for the required question ${JSON.stringify(key)}.`);
      continue;
    }
    const value = choices.length > 0 ? choices.find((choice) => isSame(choice, typed)) : typed;
    if (!value)
      return badInput(
        `${path}[${index}].value must be one of the choices of ${JSON.stringify(key)}, spelt as it is there.`,
      );
    kept.push({ key, value });
  }
  return kept;
}

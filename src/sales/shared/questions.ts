import { z } from 'zod';
import { checked, differIn, label, list, name, text } from './input.js';
import type { Answer } from '../model/questions.js';

const MAX_QUESTIONS = 20;
const MAX_KEY_LENGTH = 64;
const MAX_CHOICES = 250;
const MAX_CHOICE_LENGTH = 100;
const MAX_ANSWER_LENGTH = 1000;

const key = label(MAX_KEY_LENGTH);
const keysDiffer = differIn((item: { key: string }) => item.key);

const choices = list(label(MAX_CHOICE_LENGTH), MAX_CHOICES, 'choices').refine(
  differIn(String),
  'must not have a choice twice',
);

export const questions = list(
  z.object({ key, label: name, required: z.boolean(), choices }),
  MAX_QUESTIONS,
  'questions',
).refine(keysDiffer, 'must not have a key twice');

const answers = list(
  z.object({ key, value: text(MAX_ANSWER_LENGTH, z.string().trim()) }),
  MAX_QUESTIONS,
  'answers',
).refine(keysDiffer, 'must not have a key twice');

/** All that can be checked without the questions. */
export const checkedAnswers = (given: unknown, argument = 'answers'): Answer[] | undefined =>
  given ? checked(answers, given, argument) : undefined;

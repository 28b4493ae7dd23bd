import { badInput, type Query, raw, sql } from '../../adapters/public.js';
import type { Asking, Question } from '../model/questions.js';

/** It also bounds how many answers one person's row can collect. */
const MAX_FORMER_QUESTIONS = 100;

/** What to store when a locked activity or product gets these questions. Those that it loses become former ones. */
export async function withFormerQuestions(
  query: Query,
  owner: 'activity' | 'product',
  id: string,
  questions: Question[] | undefined,
): Promise<Partial<Asking>> {
  if (!questions) return {};
  const [row] = await query<{ earlier: Question[] }>(
    sql`select former_questions || questions as earlier from ${raw(owner)} where id = ${id}`,
  );
  const byKey = new Map(row!.earlier.map((question) => [question.key.normalize(), question]));
  for (const { key } of questions) byKey.delete(key);
  if (byKey.size > MAX_FORMER_QUESTIONS) {
    throw badInput(
      `input.questions must leave at most ${MAX_FORMER_QUESTIONS} former questions. To reword a question, keep its key.`,
    );
  }
  return { questions, formerQuestions: [...byKey.values()] };
}

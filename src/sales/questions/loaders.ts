import { defineLoader, type Loader, raw, sql } from '../../adapters/public.js';
import type { QuestionValue } from '../model/values.js';

type Owner = QuestionValue['owner'];
type Asked = Record<'questions' | 'formerQuestions', QuestionValue[]>;
type QuestionKey = Pick<QuestionValue, 'ownerId' | 'key'>;

/** The questions come without their choices. Those are loaded when asked for, and so count against an answer's limits. */
const questionsOf = (owner: Owner): Loader<string | number, string, Asked> =>
  defineLoader({
    name: `${owner}Questions`,
    shared: true,
    reads: { table: owner, by: 'id', key: 'uuid' },
    async load(ids: string[], _em, query) {
      const [current, former] = ['questions', 'former_questions'].map(
        (column) => sql`to_json(array(
          select question - 'choices' || jsonb_build_object('owner', ${owner}::text, 'ownerId', id)
          from jsonb_array_elements(${raw(column)}) as question))`,
      );
      const rows = await query<Asked & { id: string }>(sql`
        select id, ${current} as questions, ${former} as "formerQuestions" from ${raw(owner)} where id = any(${ids})`);
      return new Map(rows.map(({ id, ...asked }) => [id, asked]));
    },
  });

const choicesOf = (owner: Owner): Loader<QuestionKey, QuestionKey, string[]> =>
  defineLoader({
    name: `${owner}Choices`,
    shared: true,
    reads: { table: owner, by: 'id', key: 'uuid', of: ({ ownerId }: QuestionKey) => ownerId },
    async load(keys: QuestionKey[], _em, query) {
      const names = keys.map(({ ownerId, key }) => `${ownerId} ${key}`);
      // A current question comes last, and so wins over a former one that plain SQL has left with the same key.
      const rows = await query<{ name: string; choices: string[] }>(sql`
        select wanted as name, question -> 'choices' as choices
        from ${raw(owner)}, jsonb_array_elements(former_questions || questions) as question,
          concat(id, ' ', question ->> 'key') as wanted
        where id = any(${keys.map(({ ownerId }) => ownerId)}) and wanted = any(${names})`);
      const found = new Map(rows.map((row) => [row.name, row.choices]));
      return new Map(keys.map((key, index) => [key, found.get(names[index]!) ?? []]));
    },
  });

export const activityQuestions = questionsOf('activity');
export const productQuestions = questionsOf('product');
export const activityChoices = choicesOf('activity');
export const productChoices = choicesOf('product');

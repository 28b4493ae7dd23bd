// A person's answers, as an organiser reads and types them.
import type { VNode } from 'preact';
import { sets } from './changes.js';
import { read } from './desk.js';
import * as field from './fields.js';
import { Form } from './form.js';
import * as Api from './generated.js';
import { type Asked, everAsked } from './questions.js';

type Answers = readonly Api.GivenAnswerFragment[];
/** The prefix keeps a question's key apart from the other fields of a form. */
type Typed = Record<`answer:${string}`, string | null>;

export const answerFields = ({ questions }: Asked): field.Fields<Typed> =>
  Object.fromEntries(
    questions.map(({ key, label, required, choices }) => {
      const options = ['', ...choices].map((choice) => [choice, choice] as const);
      const answer = { ...field.text(label), ...(choices.length > 0 && { control: options }) };
      return [`answer:${key}`, required ? answer : field.optional(answer)];
    }),
  );

export const answersIn = (typed: Typed, { questions }: Asked): Answers =>
  questions.map(({ key }) => ({ key, value: typed[`answer:${key}`] ?? '' }));

const typedFrom = (answers: Answers): Typed =>
  Object.fromEntries(answers.map(({ key, value }) => [`answer:${key}`, value]));

export function AnswerList({ answers, asked }: { answers: Answers; asked: Asked }): VNode[] {
  return answers.map(({ key, value }) => (
    <p class="answer">
      <span class="muted">
        {everAsked(asked).find((question) => question.key === key)?.label ?? key}
        {!asked.questions.some((question) => question.key === key) && ' (no longer asked)'}
      </span>{' '}
      {value}
    </p>
  ));
}

export const AnswersForm = ({
  id,
  answers,
  asked,
}: {
  id: string;
  answers: Answers;
  asked: Asked;
}): VNode => (
  <Form
    name={id}
    fields={answerFields(asked)}
    values={typedFrom(answers)}
    latest={async () => {
      const { node } = await read(Api.AnswersDocument, { id });
      return node && 'answers' in node ? typedFrom(node.answers) : null;
    }}
    action="Save the answers"
    change={({ all }) => ({
      what: 'Save the answers',
      send: sets(Api.UpdateAnswersDocument, { id, answers: answersIn(all, asked) }),
      done: 'Saved.',
    })}
  />
);

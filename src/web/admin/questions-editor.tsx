import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { Question } from './fields.js';
import { folded, type Typed } from './questions.js';

interface Props {
  questions: Typed[];
  saved: Question[];
  onChange(questions: Typed[]): void;
}

export function QuestionsEditor({ questions, saved, onChange }: Props): VNode {
  const id = useId();
  const blank = { key: '', label: '', required: false, choices: [] };
  return (
    <>
      {questions.map((question, index) => {
        const before = saved.find(({ key }) => key === question.key)?.label;
        const change = (changes: Partial<Typed>): void =>
          onChange(questions.with(index, { ...question, ...changes }));
        return (
          <div class="fields question" role="group" aria-label={`Question ${index + 1}`}>
            <div class="field">
              <label for={`${id}-${index}-label`}>Wording</label>
              <input
                id={`${id}-${index}-label`}
                value={question.label}
                onInput={({ currentTarget }) => change({ label: currentTarget.value })}
              />
              <label class="check">
                <input
                  type="checkbox"
                  checked={question.required}
                  onChange={({ currentTarget }) => change({ required: currentTarget.checked })}
                />
                Must be answered
              </label>
              {before && folded(before) !== folded(question.label) && (
                <>
                  <label class="check">
                    <input
                      type="checkbox"
                      checked={question.reworded}
                      onChange={({ currentTarget }) => change({ reworded: currentTarget.checked })}
                    />
                    Only reworded: keep its answers
                  </label>
                  <small>Otherwise it is a new question, and the answers so far stay under “{before}”.</small>
                </>
              )}
            </div>
            <div class="field">
              <label for={`${id}-${index}-choices`}>
                Choices <small>(one a line; none for free text)</small>
              </label>
              <textarea
                id={`${id}-${index}-choices`}
                rows={3}
                value={question.choices.join('\n')}
                onInput={({ currentTarget }) => change({ choices: currentTarget.value.split('\n') })}
              />
            </div>
            <div class="row wide">
              <button type="button" onClick={() => onChange(questions.toSpliced(index, 1))}>
                Remove the question
              </button>
            </div>
          </div>
        );
      })}
      <div class="row">
        <button type="button" onClick={() => onChange([...questions, blank])}>
          Add a question
        </button>
      </div>
    </>
  );
}

import type { VNode } from 'preact';
import type { Context, Field } from './fields.js';
import { QuestionsEditor } from './questions-editor.js';
import type { Typed } from './questions.js';

interface ControlProps {
  id: string;
  field: Field<unknown>;
  text: string;
  context: Context;
  faulty: boolean;
  onChange(text: string): void;
}

export function Control({
  id,
  field: { label, control, optional, ...field },
  text,
  context,
  faulty,
  onChange,
}: ControlProps): VNode {
  if (typeof control === 'object' && 'saved' in control) {
    return (
      <fieldset id={id} class="stack wide" tabindex={-1}>
        <legend>{label}</legend>
        <QuestionsEditor
          questions={JSON.parse(text) as Typed[]}
          saved={control.saved}
          onChange={(next) => onChange(JSON.stringify(next))}
        />
      </fieldset>
    );
  }
  const hint = typeof field.hint === 'function' ? field.hint(text, context) : field.hint;
  const described = { id, 'aria-describedby': hint && `${id}-hint`, 'aria-invalid': faulty };
  const typed = {
    ...described,
    'aria-required': !optional,
    value: text,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => onChange(currentTarget.value),
  };
  return (
    <div class={control === 'long' ? 'field wide' : 'field'}>
      {control === 'check' ? (
        <label class="check">
          <input
            {...described}
            type="checkbox"
            checked={text === 'on'}
            onChange={({ currentTarget }) => onChange(currentTarget.checked ? 'on' : '')}
          />
          {label}
        </label>
      ) : (
        <>
          <label for={id}>
            {label} {optional && <small>(optional)</small>}
          </label>
          {control === 'long' ? (
            <textarea {...typed} rows={3} />
          ) : control === 'time' ? (
            <input {...typed} type="datetime-local" max="9999-12-31T23:59" />
          ) : typeof control === 'string' ? (
            <input {...typed} inputMode={control} autocomplete="off" />
          ) : (
            <select {...typed}>
              {control.map(([value, name]) => (
                <option value={value}>{name}</option>
              ))}
            </select>
          )}
        </>
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { faultIn, type Field, type Typed } from './fields.js';

const VERBATIM = { autocomplete: 'off', autocorrect: 'off', spellcheck: false } as const;

export interface Form {
  control(field: Field): VNode;
  /** Whether these fields may be sent. If not, each fault is shown by its field, and the first gets the focus. */
  check(fields: Field[]): boolean;
}

export function useForm(typed: Typed, onChange: (typed: Typed) => void): Form {
  const [checked, setChecked] = useState<string[]>([]);
  const prefix = useId();
  const idOf = ({ name }: Field): string => `${prefix}-${encodeURIComponent(name)}`;
  return {
    control: (field) => (
      <Control
        key={field.name}
        id={idOf(field)}
        field={field}
        text={typed[field.name] ?? ''}
        fault={checked.includes(field.name) ? faultIn(field, typed) : undefined}
        onInput={(text) => onChange({ ...typed, [field.name]: text })}
      />
    ),
    check(fields) {
      setChecked(fields.map(({ name }) => name));
      const faulty = fields.find((field) => faultIn(field, typed));
      if (faulty) document.getElementById(idOf(faulty))?.focus();
      return !faulty;
    },
  };
}

interface Props {
  id: string;
  field: Field;
  text: string;
  fault: string | undefined;
  onInput(text: string): void;
}

function Control({ id, field: { label, required, choices, verbatim }, text, fault, onInput }: Props): VNode {
  const control = {
    id,
    value: text,
    'aria-required': required,
    'aria-invalid': fault !== undefined,
    'aria-describedby': fault && `${id}-fault`,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => onInput(currentTarget.value),
  };
  return (
    <div class="field">
      <label for={id}>
        {label} {!required && <small>(optional)</small>}
      </label>
      {choices.length === 0 ? (
        <input {...control} {...(verbatim && VERBATIM)} />
      ) : (
        <select {...control}>
          <option value="">Choose…</option>
          {choices.map((choice) => (
            <option value={choice}>{choice}</option>
          ))}
        </select>
      )}
      {fault && (
        <small id={`${id}-fault`} role="alert" data-tone="bad">
          {fault}
        </small>
      )}
    </div>
  );
}

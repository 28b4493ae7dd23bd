import type { VNode } from 'preact';
import { useId, useMemo, useState } from 'preact/hooks';
import { useStore } from '../shared/store.js';
import { type Message, messageOf, WORKING } from './changes.js';
import { Control } from './control.js';
import { type Change, ownName, refresh, useTask, zone } from './desk.js';
import { Draft, type Shown } from './draft.js';
import { type Fields, inFormsWords } from './fields.js';
import { Invalid } from './invalid.js';
import { Notice } from './parts.js';

type Values = Shown['values'];

interface Props<Typed, Result> {
  /** Finds its draft and its lost click after a reload. */
  name: string;
  fields: Fields<Typed>;
  values: NoInfer<Partial<Typed>>;
  /** For a form that edits something: reads its values again, to find what others have changed. */
  latest?(): Promise<NoInfer<Partial<Typed>> | null | undefined>;
  /** For a price, where the form has no field for it. */
  currency?: string;
  action: string;
  /** Send only `edited` to change something, so that another organiser's changes to the rest are not undone. */
  change(form: { all: NoInfer<Typed>; edited: NoInfer<Partial<Typed>> }): Change<Result>;
  onSaved?(result: Result, all: NoInfer<Typed>): void;
}

export function Form<Typed, Result>(props: Props<Typed, Result>): VNode {
  const draft = useMemo(() => new Draft(ownName(props.name)), [ownName(props.name)]);
  const [edits, task, id] = [useStore(draft), useTask(`form:${props.name}`), useId()];
  /** About a press that has not been sent. `faulty` is the field that it is about. */
  const [unsent, setUnsent] = useState<Message & { faulty?: string }>();
  const values = props.values as Values;
  const currency = (props.currency ?? edits.currency?.text ?? (values.currency as string) ?? '').trim();
  const form: Shown = { fields: props.fields, values, context: { zone: useStore(zone), currency } };
  const busy = unsent === WORKING || task.click.kind === 'underWay';

  function type(name: string, text: string): void {
    draft.type(form, name, text);
    if (!busy) setUnsent(undefined);
    if (task.click.kind !== 'lost') task.dismiss();
  }

  function discard(): void {
    draft.set({});
    setUnsent(undefined);
    task.dismiss();
  }

  function readFields(): Values | undefined {
    const all: Values = {};
    for (const [name, field] of Object.entries(form.fields)) {
      const input = document.getElementById(`${id}-${name}`) as HTMLInputElement;
      try {
        // A time that is half typed has the value of a blank one, which could open a sale at once.
        if (input.validity.badInput) throw new Invalid('needs both a date and a time.');
        all[name] = field.read(draft.textOf(form, name), form.context);
      } catch (error) {
        if (!(error instanceof Invalid)) throw error;
        input.focus();
        return void setUnsent({ tone: 'bad', text: `“${field.label}” ${error.message}`, faulty: name });
      }
    }
    return all;
  }

  /** The values on the server, if `edited` can be saved over them without undoing anyone's change. */
  async function latestFor(edited: Values): Promise<Values | undefined> {
    if (Object.keys(edited).length === 0)
      return void setUnsent({ tone: 'plain', text: 'Nothing is left to save.' });
    setUnsent(WORKING);
    const latest = await props.latest!().then(
      (found) => (found as Values | undefined) ?? new Error('It no longer exists.'),
      (error: Error) => error,
    );
    if (latest instanceof Error)
      return void setUnsent({ tone: 'bad', text: `Nothing was sent. ${latest.message}` });
    const conflicts = draft.conflicts(form, edited, latest);
    if (!conflicts) return latest;
    refresh();
    const text = `Nothing was sent. ${conflicts} Save again to keep what is shown here, or discard your edits.`;
    return void setUnsent({ tone: 'warn', text });
  }

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    const typed = !busy && readFields();
    if (!typed) return;
    if (!props.latest) draft.pin(form);
    const sent = draft.value;
    const edited = Object.fromEntries(Object.entries(typed).filter(([name]) => name in sent));
    const rest = props.latest ? await latestFor(edited) : {};
    if (!rest) return;
    setUnsent(undefined);
    const all = { ...rest, ...edited } as Typed;
    const result = await task.run(props.change({ all, edited: edited as Partial<Typed> }));
    if (!result) return;
    draft.saved(sent, edited);
    props.onSaved?.(result, all);
  }

  const message = messageOf(task.click);
  return (
    <form class="stack" noValidate onSubmit={(event) => void submit(event)}>
      <div class="fields">
        {Object.entries(form.fields).map(([name, field]) => (
          <Control
            key={name}
            id={`${id}-${name}`}
            field={field}
            text={draft.textOf(form, name)}
            context={form.context}
            faulty={unsent?.faulty === name}
            onChange={(text) => type(name, text)}
          />
        ))}
      </div>
      <div class="row">
        <button class="primary" aria-disabled={busy}>
          {props.action}
        </button>
        {Object.keys(edits).length > 0 && !busy && (
          <button type="button" onClick={discard}>
            Discard
          </button>
        )}
      </div>
      <Notice
        message={
          unsent ??
          (message && { ...message, text: inFormsWords(message.text, form.fields, form.context.zone) })
        }
      />
    </form>
  );
}

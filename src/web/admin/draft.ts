// What has been typed into a form and is not saved yet. The other fields follow the server.
import { keyedSlots } from '../shared/storage.js';
import { Store } from '../shared/store.js';
import type { Context, Field } from './fields.js';

type Values = Record<string, unknown>;

/** A form as it is on the screen. */
export interface Shown {
  fields: Record<string, Field<unknown>>;
  values: Values;
  context: Context;
}

/** By field. `base` is the value that the organiser saw when they began to type. */
export type Edits = Record<string, { text: string; base: unknown }>;

const show = ({ fields, context }: Shown, name: string, value: unknown): string =>
  value === undefined ? '' : fields[name]!.show(value, context);

/** It is kept under its name until it is saved, so it outlasts a reload or signing in again. */
export class Draft extends Store<Edits> {
  readonly #kept = keyedSlots<Edits>('sessionStorage', 'drafts', 50);

  constructor(name: string) {
    super({});
    this.set(this.#kept.read(name) ?? {});
    this.listen((edits) => this.#kept.write(name, Object.keys(edits).length > 0 ? edits : undefined));
  }

  textOf(form: Shown, name: string): string {
    return this.value[name]?.text ?? show(form, name, form.values[name]);
  }

  /** A field that is put back as it was counts as not edited, or saving would undo another organiser's change to it. */
  type(form: Shown, name: string, text: string): void {
    const { [name]: edit, ...others } = this.value;
    const saved = show(form, name, form.values[name]);
    const base = edit && edit.text !== saved ? edit.base : form.values[name];
    this.set(text === saved ? others : { ...others, [name]: { text, base } });
  }

  /** Stops the defaults from following the server, so that pressing again after a lost answer sends the same input. */
  pin(form: Shown): void {
    const pinned = (name: string): Edits[string] => ({ text: this.textOf(form, name), base: undefined });
    this.set(Object.fromEntries(Object.keys(form.fields).map((name) => [name, pinned(name)])));
  }

  /**
   * Says what saving `edited` would undo of other people's changes, if anything. It says so once: the edits then count
   * as made in the knowledge of `latest`, and a field that can hold both changes is given both.
   */
  conflicts(form: Shown, edited: Values, latest: Values): string | undefined {
    const [edits, notices] = [{ ...this.value }, [] as string[]];
    for (const [name, { text, base }] of Object.entries(edits)) {
      const [field, theirs] = [form.fields[name], latest[name]];
      if (!field || [base, edited[name]].some((seen) => show(form, name, seen) === show(form, name, theirs)))
        continue;
      edits[name] = { text: field.merge?.(base, text, theirs) ?? text, base: theirs };
      notices.push(
        field.merge
          ? `“${field.label}” changed while you were editing, and now has both changes.`
          : `“${field.label}” changed to “${inWords(field, show(form, name, theirs))}” while you were editing.`,
      );
    }
    this.set(edits);
    return notices.join(' ') || undefined;
  }

  /** `sent` has been saved as `values`. What was typed in the meantime is still to be saved. */
  saved(sent: Edits, values: Values): void {
    const later = Object.entries(this.value).filter(([name, { text }]) => text !== sent[name]?.text);
    this.set(
      Object.fromEntries(
        later.map(([name, { text, base }]) => [name, { text, base: name in sent ? values[name] : base }]),
      ),
    );
  }
}

function inWords({ control }: Field<unknown>, text: string): string {
  if (control === 'check') return text || 'off';
  if (control === 'time') return text.replace('T', ' ');
  if (typeof control === 'string' || 'saved' in control) return text;
  return control.find(([value]) => value === text)?.[1] ?? text;
}

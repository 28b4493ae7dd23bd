// The kinds of field in a form: how a value is shown as text, and read from what was typed.
import { instant, money } from '../shared/format.js';
import { readPrice, readWhole, showPrice } from './amounts.js';
import { refuse } from './invalid.js';
import { instantsAt, wallTime } from './zone.js';

export interface Context {
  zone: string;
  currency: string;
}

export type Choices = readonly (readonly [value: string, label: string])[];

export interface Question {
  key: string;
  label: string;
  required: boolean;
  choices: readonly string[];
}

export interface Field<Value> {
  label: string;
  /** The last is the editor of questions, with those that may have answers. */
  control: 'text' | 'long' | 'numeric' | 'decimal' | 'time' | 'check' | Choices | { saved: Question[] };
  optional?: boolean;
  hint?: string | ((text: string, context: Context) => string);
  show(value: Value, context: Context): string;
  /** Throws `Invalid`. */
  read(text: string, context: Context): Value;
  /** The text with another organiser's change to `base` too, if the field can hold both. */
  merge?(base: Value, text: string, theirs: Value): string;
}

export type Fields<Values> = { [Name in keyof Values]: Field<Values[Name]> };

/** The API names its arguments and gives times in UTC. An organiser knows the form's labels, and their own zone. */
export const inFormsWords = (
  message: string,
  fields: Record<string, { label: string }>,
  zone: string,
): string =>
  message
    .replace(/\b(?:input|for)\.(?:requires\.)?(\w+)/g, (path, name: string) =>
      fields[name] ? `“${fields[name].label}”` : path,
    )
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (at) => (Number.isNaN(Date.parse(at)) ? at : instant(at, zone)));

export const text = (label: string, hint?: string): Field<string> => ({
  label,
  hint,
  control: 'text',
  show: (value) => value,
  read: (typed) => typed.trim() || refuse('must be filled in.'),
});

export const longText = (label: string): Field<string> => ({
  ...text(label),
  control: 'long',
  optional: true,
  read: (typed) => typed.trim(),
});

/** Left blank, it is null. */
export const optional = <Value>(field: Field<Value>): Field<Value | null> => ({
  ...field,
  optional: true,
  show: (value, context) => (value === null ? '' : field.show(value, context)),
  read: (typed, context) => (typed.trim() ? field.read(typed, context) : null),
});

export const whole = (label: string, min: number, hint?: string): Field<number> => ({
  label,
  hint,
  // A phone's keypad for numbers has no minus.
  control: min < 0 ? 'text' : 'numeric',
  show: String,
  read: (typed) => readWhole(typed, min),
});

export const currency = (label: string): Field<string> => ({
  ...text(label),
  read: (typed) =>
    /^[A-Z]{3}$/.exec(typed.trim().toUpperCase())?.[0] ?? refuse('must be three letters, such as USD.'),
});

export const price = (label: string): Field<number> => ({
  label,
  control: 'decimal',
  hint(typed, { currency }) {
    try {
      return money(readPrice(typed, currency), currency);
    } catch {
      return `In ${currency.toUpperCase()}.`;
    }
  },
  show: (cents, { currency }) => showPrice(cents, currency),
  read: (typed, { currency }) => readPrice(typed, currency),
});

export const time = (label: string, blank = ''): Field<string> => ({
  label,
  control: 'time',
  hint(typed, { zone }) {
    const [first, second] = instantsAt(typed, zone);
    if (first === undefined) return `In ${zone}. ${blank}`;
    return `${instant(first, zone)}, in ${zone}.${second ? ' That time comes twice, and this is the first.' : ''}`;
  },
  show: (value, { zone }) => wallTime(Date.parse(value), zone),
  read(typed, { zone }) {
    if (Number.isNaN(Date.parse(`${typed}Z`))) refuse('needs a date and a time.');
    const [first = refuse(`does not exist in ${zone}: the clocks go forward then.`)] = instantsAt(
      typed,
      zone,
    );
    return new Date(first).toISOString();
  },
});

export const check = (label: string, hint?: string): Field<boolean> => ({
  label,
  hint,
  control: 'check',
  show: (value) => (value ? 'on' : ''),
  read: (typed) => typed === 'on',
});

export const choice = <Value extends string>(
  label: string,
  choices: readonly (readonly [Value, string])[],
  hint?: string,
): Field<Value> => ({
  label,
  hint,
  control: choices,
  show: (value) => value,
  read: (typed) => typed as Value,
});

/** As pasted from a spreadsheet or a message. The API matches a code in any letter case. */
export const codes: Field<string[]> = {
  label: 'Codes',
  control: 'long',
  hint: 'One a line, or with commas between them. Up to 1,000 at a time.',
  show: (value) => value.join('\n'),
  read(typed) {
    const given = typed
      .split(/[\r\n\t,;]/)
      .map((code) => code.trim())
      .filter(Boolean);
    const odd = given.find((code) => !/^.{6,64}$/u.test(code));
    if (odd) refuse(`must each have 6 to 64 characters, and “${odd}” does not.`);
    const distinct = [...new Map(given.map((code) => [code.toLowerCase(), code])).values()];
    if (distinct.length > 1000) refuse('can be at most 1,000 at a time.');
    return distinct.length > 0 ? distinct : refuse('must be filled in.');
  },
};

export const waitlist = choice(
  'Waitlist',
  [
    ['OFF', 'None'],
    ['IN_ORDER', 'In order of arrival'],
    ['DRAW', 'A draw at the opening'],
  ],
  'Whatever comes free goes to the first in line. A draw needs an opening in the future.',
);

export const unlisted = check('Unlisted', 'Found only by those who have its address.');
export const externalId = optional(text('Your own id', 'For finding it from another system.'));
export const opensAtOrNow = optional(time('Opens', 'Left blank, at once.'));
export const closesAt = optional(time('Closes', 'Left blank, never.'));

export const WAITLIST_IN_USE =
  'Once it has entries, a waitlist cannot become a draw, stop being one before the draw, or open again after it.';

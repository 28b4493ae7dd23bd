// The kinds of field in a form: how a value is shown as text, and read from what was typed.
import { decimalsOf, instant } from '../shared/format.js';
import { instantsAt, wallTime } from './zone.js';

const MAX_INT = 2 ** 31 - 1;

/** What was typed cannot be read. The message follows the field's label. */
export class Invalid extends Error {}

export interface Context {
  zone: string;
  currency: string;
}

export type Choices = readonly (readonly [value: string, label: string])[];

export interface Field<Value> {
  label: string;
  control: 'text' | 'long' | 'numeric' | 'decimal' | 'time' | 'check' | 'questions' | Choices;
  optional?: boolean;
  hint?: string | ((text: string, context: Context) => string);
  show(value: Value, context: Context): string;
  /** Throws `Invalid`. */
  read(text: string, context: Context): Value;
}

export type Fields<Values> = { [Name in keyof Values]: Field<Values[Name]> };

/** The API names its arguments and gives times in UTC. An organiser knows the form's labels, and their own zone. */
export const inFormsWords = (
  message: string,
  fields: Record<string, { label: string }>,
  zone: string,
): string =>
  message
    .replace(/\binput\.(\w+)/g, (path, name: string) => (fields[name] ? `“${fields[name].label}”` : path))
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (at) => (Number.isNaN(Date.parse(at)) ? at : instant(at, zone)));

function refuse(message: string): never {
  throw new Invalid(message);
}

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
  read(typed) {
    const plain = typed.trim().replace('−', '-');
    const value = /^[+-]?\s*(\d+|\d{1,3}([, ]\d{3})+)$/.test(plain)
      ? Number(plain.replace(/[,\s]/g, ''))
      : NaN;
    if (value > MAX_INT) refuse(`must be at most ${MAX_INT.toLocaleString()}.`);
    return value >= min ? value : refuse(`must be a whole number${min < 0 ? '' : `, ${min} or more`}.`);
  },
});

export const currency = (label: string): Field<string> => ({
  ...text(label),
  read: (typed) =>
    /^[A-Z]{3}$/.exec(typed.trim().toUpperCase())?.[0] ?? refuse('must be three letters, such as USD.'),
});

const showPrice = (cents: number, { currency }: Context): string =>
  (cents / 10 ** decimalsOf(currency)).toFixed(decimalsOf(currency));

export const price = (label: string): Field<number> => ({
  label,
  control: 'decimal',
  show: showPrice,
  read(typed, context) {
    const decimals = decimalsOf(context.currency);
    // By digits, not by multiplying: 19.99 × 100 is not 1999.
    const [, units, fraction = ''] = /^(\d+)(?:[.,](\d+))?$/.exec(typed.trim()) ?? [];
    if (!units || fraction.length > decimals)
      refuse(`must be an amount such as ${(1250).toFixed(decimals)}.`);
    if (/^[1-9]\d{0,2},\d{3}$/.test(typed.trim()))
      refuse(`could be read in two ways. Type ${units}${fraction} or ${units}.${fraction}.`);
    const cents = Number(units + fraction.padEnd(decimals, '0'));
    return cents <= MAX_INT ? cents : refuse(`is too high. The most is ${showPrice(MAX_INT, context)}.`);
  },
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

export interface Question {
  key: string;
  label: string;
  required: boolean;
  choices: readonly string[];
}

/** A new question gets its key from its label. It then keeps it, or its answers would be orphaned. */
export const questions = (label: string): Field<readonly Question[]> => ({
  label,
  control: 'questions',
  show: (value) => JSON.stringify(value),
  read(typed) {
    const given = JSON.parse(typed) as Question[];
    const keys = new Set(given.map(({ key }) => key));
    return given.map(({ key, label, required, choices }) => {
      const stem =
        label
          .normalize('NFKD')
          .replace(/\p{Mark}/gu, '')
          .toLowerCase()
          .replaceAll('ß', 'ss')
          .match(/[a-z][a-z0-9]*/g)
          ?.join('_')
          .slice(0, 30) ?? 'question';
      for (let n = 1; !key; n++)
        key = [n === 1 ? stem : `${stem}_${n}`].find((free) => !keys.has(free)) ?? '';
      keys.add(key);
      return {
        key,
        label: label.trim() || refuse('each need their wording.'),
        required,
        choices: [...new Set(choices.map((choice) => choice.trim()).filter(Boolean))],
      };
    });
  },
});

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

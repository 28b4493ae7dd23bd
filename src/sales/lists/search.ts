// Postgres's own `ilike` and `lower` depend on the database's locale, and `normalize` on its encoding. So the
// rules are applied here, and Postgres only compares ASCII: the text's UTF-8, as `encode(…, 'escape')` writes it.
import { raw, type Sql, sql } from '../../adapters/public.js';
import { fold } from '../shared/fold.js';

/** The code points outside ASCII that can have a case or a decomposition. The gaps hold only ideographs and symbols. */
const RANGES = [
  [0x80, 0x33ff],
  [0xa640, 0xd7ff],
  [0xf900, 0x1efff],
  [0x2f800, 0x2fa1f],
] as const;

/** Patterns over escaped text: any one byte, a combining accent (U+0300 to U+036F), and the dot above (U+0307). */
const BYTE = String.raw`(?:[^\\]|\\\\|\\[0-7]{3})`;
const ACCENT = String.raw`(?:\\314\\2..|\\315\\2[0-5].)`;
const DOT = String.raw`(?:\\314\\207)`;

let folds: [character: string, folded: string][] | undefined;

/** Every character that folding changes. Listing them takes a tenth of a second, so it waits for the first search. */
function listFolds(): NonNullable<typeof folds> {
  const changed: typeof folds = [];
  for (const [first, last] of RANGES) {
    for (let code: number = first; code <= last; code++) {
      const character = String.fromCodePoint(code);
      const folded = fold(character);
      if (folded !== character) changed.push([character, folded]);
    }
  }
  return changed;
}

const escaped = (text: string): string =>
  Array.from(Buffer.from(text), (byte) =>
    byte > 0x7f ? `\\${byte.toString(8)}` : String.fromCharCode(byte).replace('\\', '\\\\'),
  ).join('');

const literal = (text: string): string => escaped(text).replace(/\W/g, '\\$&');

function patternFor(folded: string): string {
  const pieces = folded.match(/[\u0300-\u036f]{1,4}|./gsu)!.map((piece) => {
    if (/[α-ω]/.test(piece)) return `${literal(piece)}${ACCENT}*`;
    if (piece === 'i') return `i${DOT}?`;
    // The accents of one letter may have been typed in any order.
    const accents = [...piece];
    return accents.length > 1 ? `(?:${accents.map(literal).join('|')}){${accents.length}}` : literal(piece);
  });
  // A match does not end before a letter's accent.
  return `${pieces.join('')}(?!${ACCENT})`;
}

/** The characters that can be part of a match for this folded text. A few Korean letters make thousands of syllables. */
export function spellingsIn(folded: string): NonNullable<typeof folds> {
  const letters = new Set(folded);
  return (folds ??= listFolds()).filter(([character, spelling]) =>
    /[가-힣]/.test(character)
      ? folded.includes(spelling)
      : [...spelling].every((letter) => letters.has(letter)),
  );
}

function matches(column: string, before: string, search: string): Sql {
  const folded = fold(search);
  const text = spellingsIn(folded).reduce(
    (inner, [character, spelling]) => sql`replace(${inner}, ${escaped(character)}, ${escaped(spelling)})`,
    sql`lower(encode(convert_to(${raw(column)}, 'UTF8'), 'escape') collate "C")`,
  );
  return sql`${text} ~ ${`^${before}${patternFor(folded)}`}`;
}

/**
 * Whether a column contains this text, which is not empty, in any letter case and any Unicode form. A match begins
 * at a whole byte, or `303` would be found in an escape.
 */
export const contains = (column: string, search: string): Sql => matches(column, `${BYTE}*`, search);

/** As `contains`, but only at the start of the column. */
export const startsWith = (column: string, search: string): Sql => matches(column, '', search);

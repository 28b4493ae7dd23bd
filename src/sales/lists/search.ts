// Postgres's own `ilike` and `lower` depend on the database's locale, and `normalize` on its encoding. So the
// rules are applied here, and Postgres only compares ASCII: the text's UTF-8, as `encode(…, 'escape')` writes it.
import { raw, type Sql, sql } from '../../adapters/public.js';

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

/**
 * One spelling for every letter case and Unicode form: small letters, with accents apart. Going through capitals
 * joins ß with ss, and ı with i. Turkish İ loses its dot, and Greek its accents, which its capitals do not have.
 */
const fold = (text: string): string =>
  text
    .normalize('NFD')
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/([α-ω])[\u0300-\u036f]+|(i)\u0307/g, '$1$2');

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
  // A match begins at a whole byte, or `303` would be found in an escape. Nor does it end before a letter's accent.
  return `^${BYTE}*${pieces.join('')}(?!${ACCENT})`;
}

/** Whether a column contains this text, which is not empty, in any letter case and any Unicode form. */
export function contains(column: string, search: string): Sql {
  const folded = fold(search);
  const letters = new Set(folded);
  // Only the characters that can be part of a match are folded. A few Korean letters make thousands of syllables.
  const relevant = (folds ??= listFolds()).filter(([character, spelling]) =>
    /[가-힣]/.test(character)
      ? folded.includes(spelling)
      : [...spelling].every((letter) => letters.has(letter)),
  );
  const text = relevant.reduce(
    (inner, [character, spelling]) => sql`replace(${inner}, ${escaped(character)}, ${escaped(spelling)})`,
    sql`lower(encode(convert_to(${raw(column)}, 'UTF8'), 'escape') collate "C")`,
  );
  return sql`${text} ~ ${patternFor(folded)}`;
}

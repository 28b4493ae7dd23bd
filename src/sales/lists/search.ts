// Postgres's own `ilike` and `lower` depend on the database's locale, `normalize` on its encoding, and `unaccent` is
// an extension. So the rules are applied here, and Postgres only looks each character up in a table that it is sent.
// It sees the text as ASCII: the UTF-8, as `encode(…, 'escape')` writes it.
import { raw, type Sql, sql } from '../../adapters/public.js';
import { fold } from '../shared/fold.js';

/** The code points outside ASCII that can have a case or a decomposition. The gaps hold only ideographs and symbols. */
const RANGES = [
  [0x80, 0x33ff],
  [0xa640, 0xd7ff],
  [0xf900, 0x1efff],
  [0x2f800, 0x2fa1f],
] as const;

/** What people type for the characters that Unicode does not take apart, and for the apostrophe of phones. */
const TYPED_AS: Record<string, string> = {
  æ: 'ae',
  đ: 'd',
  ð: 'd',
  ħ: 'h',
  ł: 'l',
  ø: 'o',
  œ: 'oe',
  þ: 'th',
  '’': "'",
};

/** In escaped text, this matches one character outside ASCII, a backslash, or a run of anything else. */
const PIECE = String.raw`\\3..(?:\\2..)*|\\\\|[^\\]+`;

/** The spelling that searches compare: small letters, no accents, and single spaces. */
export const plain = (text: string): string =>
  fold(text)
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/\p{Zs}+/gu, ' ')
    .replace(/\P{ASCII}/gu, (character) => TYPED_AS[character] ?? character);

type Spelling = readonly [character: string, spelling: string];

let spellings: Spelling[] | undefined;

/** Every character that `plain` changes. Listing them takes a tenth of a second, so it waits for the first search. */
function listSpellings(): Spelling[] {
  const changed: Spelling[] = [];
  for (const [first, last] of RANGES) {
    for (let code: number = first; code <= last; code++) {
      const character = String.fromCodePoint(code);
      const spelling = plain(character);
      if (spelling !== character) changed.push([character, spelling]);
    }
  }
  return changed;
}

/** The characters that can be part of a match for this plain text. A few Korean letters make thousands of syllables. */
export function spellingsIn(letters: string): Spelling[] {
  const known = new Set(letters);
  return (spellings ??= listSpellings()).filter(([character, spelling]) =>
    /[가-힣]/.test(character)
      ? letters.includes(spelling)
      : !spelling || [...spelling].some((letter) => known.has(letter)),
  );
}

const escaped = (text: string): string =>
  Array.from(Buffer.from(text), (byte) =>
    byte > 0x7f ? `\\${byte.toString(8)}` : String.fromCharCode(byte).replace('\\', '\\\\'),
  ).join('');

/** Where a column has the search, counting from 1, or else 0. It compares bytes, or `303` would be found in an escape. */
function positionIn(column: string, search: string): Sql {
  const letters = plain(search);
  const table = JSON.stringify(Object.fromEntries(spellingsIn(letters).map((pair) => pair.map(escaped))));
  const stored = sql`lower(encode(convert_to(${raw(column)}, 'UTF8'), 'escape') collate "C")`;
  const respelled = sql`string_agg(coalesce(${table}::jsonb ->> piece[1], piece[1]), '')`;
  return sql`(select position(
      decode(${escaped(letters)}, 'escape') in decode(regexp_replace(${respelled}, '  +', ' ', 'g'), 'escape')
    ) from regexp_matches(${stored}, ${PIECE}, 'g') as piece)`;
}

/** Whether a column contains this text, when both are spelled plainly. */
export const contains = (column: string, search: string): Sql => sql`${positionIn(column, search)} > 0`;

/** As `contains`, but only at the start of the column. */
export const startsWith = (column: string, search: string): Sql => sql`${positionIn(column, search)} = 1`;

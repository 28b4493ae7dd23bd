// CSV in which no one's text becomes a formula. A spreadsheet may split the file at another separator than ours. It
// then ignores our quotes, so a cell can begin in the middle of an answer: `vegan;=1+2`.
import { stringify } from 'csv-stringify/sync';

export type Cell = string | number | null;

const SIGN = '[=+\\-@＝＋－＠]';
/** Where a cell can begin, and what a spreadsheet may skip there. */
const [BREAK, SKIPPED] = [String.raw`(?:^|[,;|\t-\r\x85\u2028\u2029])`, String.raw`[\s"\p{Cc}\p{Cf}]*`];
/** A space is a separator for some too. After one, a lone sign or a signed whole number is only prose. */
const NOT_PROSE = String.raw`(?!.\s|[+\-]\d+(?:\s|$))`;
// The sign is matched first. Looking behind from every character would take quadratic time on a run of spaces.
const FORMULA_START = new RegExp(`(?=${SIGN})(?:(?<=${BREAK}${SKIPPED})|(?<= ${SKIPPED})${NOT_PROSE})`, 'gu');

const asText = (text: string): string =>
  /^-\d+(\.\d+)?$/.test(text) ? text : text.replace(FORMULA_START, "'");

export const toCsv = (records: Cell[][], { bom = false } = {}): string =>
  stringify(records, {
    bom,
    record_delimiter: 'windows',
    // With that delimiter, a lone line break would go unquoted. A semicolon or a tab separates cells for some.
    quoted_match: /[\r\n;\t]/,
    cast: { string: asText },
  });

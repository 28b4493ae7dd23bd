// Reads just enough of a host's SQL to find the statements that begin and end transactions.

/** A comment, a string, a quoted name or a word, in none of which a semicolon ends a statement; or a semicolon. */
const TOKEN =
  /--[^\n\r]*|\/\*|[eE]'(?:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*"|(\$(?:[\p{L}_][\p{L}\d_]*)?\$).*?\1|[\p{L}_][\p{L}\d_$]*|;/gsu;

/** Spares nearly every statement the scan below. */
const MAY_CONTROL = /(?:^|[;\n\r]|\*\/)\s*(?:begin|start|commit|end|rollback|abort|prepare|set)\b/i;

const KINDS = {
  begin: /^(begin|start transaction)\b/,
  unsupported: /^(prepare transaction\b|(commit|end|rollback|abort)\b.* and chain$)/,
  commit: /^(commit|end)( work| transaction)?( and no chain)?$/,
  rollback: /^(rollback|abort)( work| transaction)?( and no chain)?$/,
  modes: /^set( local| session)? transaction\b/,
};

export interface Statement {
  text: string;
  /** Its keywords and unquoted names, in lower case, with one space between them. */
  words: string;
  /** Undefined unless it controls a transaction. */
  kind: keyof typeof KINDS | undefined;
}

/** Block comments nest. */
function endOfComment(text: string, start: number): number {
  let depth = 0;
  for (const mark of text.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return start + mark.index + 2;
  }
  return text.length;
}

/** A function's body in `begin atomic … end` has semicolons of its own. */
const isInFunctionBody = (words: string[]): boolean =>
  words[0] === 'create' &&
  words.join(' ').includes(' begin atomic') &&
  words.filter((word) => word === 'end').length <= words.filter((word) => word === 'case').length;

/** The statements of a text, if any of them controls a transaction. */
export function splitAtControl(text: string): Statement[] | undefined {
  if (!MAY_CONTROL.test(text)) return undefined;
  const statements: Statement[] = [];
  let start = 0;
  let found: string[] = [];
  const endAt = (end: number): void => {
    const words = found.join(' ');
    const kind = (Object.keys(KINDS) as (keyof typeof KINDS)[]).find((each) => KINDS[each].test(words));
    if (words) statements.push({ text: text.slice(start, end), words, kind });
    [start, found] = [end + 1, []];
  };
  const tokens = new RegExp(TOKEN);
  for (let token; (token = tokens.exec(text));) {
    if (token[0] === '/*') tokens.lastIndex = endOfComment(text, token.index);
    else if (/^[\p{L}_][^']*$/u.test(token[0])) found.push(token[0].toLowerCase());
    else if (token[0] === ';' && !isInFunctionBody(found)) endAt(token.index);
  }
  endAt(text.length);
  return statements.some(({ kind }) => kind) ? statements : undefined;
}

const SET_LOCAL =
  /(?:^|;|\*\/)\s*set\s+local\s+(time\s+zone|session\s+authorization|xml\s+option|[\w."$]+)/gim;
const SET_CONFIG = /\bset_config"?\s*\(\s*(?:(?:'([^']*)'|\$(\d+))(?:::\w+)?\s*,)?/gi;

const SETTING_OF: Record<string, string> = {
  'time zone': 'timezone',
  'session authorization': 'session_authorization',
  'xml option': 'xmloption',
  schema: 'search_path',
  names: 'client_encoding',
};

/** The settings that a statement sets locally. Undefined stands for a name that the statement computes. */
export function settingsSetBy(text: string, values: readonly unknown[] = []): (string | undefined)[] {
  const set = [...text.matchAll(SET_LOCAL)].map(([, name]) => name!.replaceAll('"', '').replace(/\s+/, ' '));
  const configured = [...text.matchAll(SET_CONFIG)].map(
    ([, name, parameter]) => name ?? (parameter && String(values[Number(parameter) - 1])),
  );
  return [...set.map((name) => SETTING_OF[name.toLowerCase()] ?? name), ...configured];
}

import { type DocumentNode, GraphQLError, Lexer, parse, Source, TokenKind } from 'graphql';
import { enforce, maxOf } from '../limits/limits.js';

// graphql-js finds an error's line by scanning the source, for each error. A long document with a failing
// field in a list would take seconds, so errors in long documents come without `locations`.
const LOCATED = { lines: 500, characters: 20_000 };

const OPENING = new Set([TokenKind.BRACE_L, TokenKind.BRACKET_L]);
const CLOSING = new Set([TokenKind.BRACE_R, TokenKind.BRACKET_R]);

/** Parses, once a flat scan has shown that the recursive parser will not run out of stack or time. */
export function parseWithinLimits(text: string): { document: DocumentNode; tokens: number } {
  const { tokens, lines } = scan(text.slice(0, maxOf('document')));
  enforce('document', text.length);
  const noLocation = lines > LOCATED.lines || text.length > LOCATED.characters;
  return { document: parse(text, { noLocation }), tokens };
}

function scan(text: string): { tokens: number; lines: number } {
  const lexer = new Lexer(new Source(text));
  let tokens = 0;
  let nesting = 0;
  try {
    for (let token = lexer.advance(); token.kind !== TokenKind.EOF; token = lexer.advance()) {
      enforce('tokens', ++tokens);
      if (OPENING.has(token.kind)) enforce('nesting', ++nesting);
      else if (CLOSING.has(token.kind)) nesting--;
    }
  } catch (error) {
    // The parser stops at the same syntax error, and reports it.
    if (!(error instanceof GraphQLError) || error.extensions.limit) throw error;
  }
  return { tokens, lines: lexer.line };
}

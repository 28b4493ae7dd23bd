import { GraphQLError } from 'graphql';

/** What one request may hold: the most, and of what. Each is well above what real clients send. */
export const LIMITS = {
  body: [1_048_576, 'bytes'],
  batch: [20, 'operations'],
  document: [100_000, 'characters'],
  tokens: [5000, 'tokens in a document'],
  depth: [20, 'levels of fields'],
  nesting: [64, 'levels of depth in brackets or fragments'],
  aliases: [100, 'aliases'],
  directives: [200, 'directives'],
  selections: [2000, 'fields and fragments, once fragments are expanded'],
  repetition: [100_000, 'comparisons between repeated fields'],
  cost: [50_000, 'fields in the answer, counting `first`'],
  values: [100_000, 'fields and items of lists in the answer'],
  answer: [4_000_000, 'characters in the answer'],
  loaded: [16_000_000, 'characters in the rows that it loads'],
  variableDepth: [20, 'levels in variables'],
  variableValues: [10_000, 'values in variables'],
} as const;

/** The most that `first` may be, in any connection. */
export const MAX_PAGE_SIZE = 100;

export type LimitName = keyof typeof LIMITS;

export const maxOf = (limit: LimitName): number => LIMITS[limit][0];

export function overLimit(limit: LimitName): GraphQLError {
  const [max, unit] = LIMITS[limit];
  // With `spec`, a client that accepts only application/json gets a 200, as for any invalid document.
  const http = limit === 'body' || limit === 'batch' ? { status: 413 } : { status: 400, spec: true };
  return new GraphQLError(`The request is over the ${limit} limit of ${max} ${unit}.`, {
    extensions: { code: 'BAD_USER_INPUT', limit, max, http },
  });
}

export function enforce(limit: LimitName, amount: number): void {
  if (amount > maxOf(limit)) throw overLimit(limit);
}

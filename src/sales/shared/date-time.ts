import { GraphQLScalarType, Kind, TokenKind, type ValueNode } from 'graphql';
import { badInput } from '../../adapters/public.js';

const EXAMPLE = '2031-03-04T10:00:00+08:00';
const FORM =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:\.(\d+))?)? ?(?:(Z)|([+-]\d\d)(?::?(\d\d))?)?)?$/;

/** Postgres has no year 0, and the output has four digits for the year. */
export const isWritableInstant = (date: Date): boolean =>
  date.getUTCFullYear() >= 1 && date.getUTCFullYear() <= 9999;

function parseInstant(value: unknown, subject = 'A DateTime'): Date {
  const parts = typeof value === 'string' && FORM.exec(value.trim().toUpperCase());
  if (!parts) throw badInput(`${subject} must be a string in RFC 3339 form, such as ${EXAMPLE}.`);
  const [, day, time, seconds = '00', fraction = '', utc, offsetHours, offsetMinutes = '00'] = parts;
  if (!utc && !offsetHours) {
    throw badInput(
      `${subject} is ambiguous without a time and its offset: end it with Z or an offset, as in ${EXAMPLE}.`,
    );
  }

  const local = `${day}T${time}:${seconds}.${fraction.padEnd(3, '0').slice(0, 3)}`;
  const instant = new Date(`${local}${utc ?? `${offsetHours}:${offsetMinutes}`}`);
  // Date would read 30 February as 2 March, so the day and time must also come back as they went in.
  if (Number.isNaN(instant.getTime()) || new Date(`${local}Z`).toJSON() !== `${local}Z`) {
    throw badInput(`${subject} must be a date, time and offset that exist.`);
  }
  if (!isWritableInstant(instant)) throw badInput(`${subject} must be within the years 0001 to 9999 in UTC.`);
  return instant;
}

/** GraphQL names the place of a bad variable but not of a bad literal, so take the name before its colon. */
function nameBefore(literal: ValueNode): string | undefined {
  const colon = literal.loc?.startToken.prev;
  return colon?.kind === TokenKind.COLON ? colon.prev?.value : undefined;
}

export const DateTime = new GraphQLScalarType<Date, string>({
  name: 'DateTime',
  // Loaded values have been through JSON, so they are in this form already.
  serialize: (value) => (typeof value === 'string' ? value : (value as Date).toISOString()),
  parseValue: (value) => parseInstant(value),
  parseLiteral: (node) => parseInstant(node.kind === Kind.STRING ? node.value : null, nameBefore(node)),
});

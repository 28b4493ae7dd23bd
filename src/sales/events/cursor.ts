import { badInput, canonicalUuid } from '../../adapters/public.js';

/** The id tells whether the number still means the same event: after a restore, numbers are given out again. */
export interface FeedPosition {
  number: number;
  id: string;
}

export const toCursor = ({ number, id }: FeedPosition): string =>
  Buffer.from(`event ${number} ${id}`).toString('base64url');

export function fromCursor(typed: string): FeedPosition {
  const cursor = typed.trim();
  const [, digits, uuid = ''] = Buffer.from(cursor, 'base64url').toString().split(' ');
  const [number, id] = [Number(digits), canonicalUuid(uuid)];
  if (id && Number.isSafeInteger(number) && number > 0 && toCursor({ number, id }) === cursor)
    return { number, id };
  throw badInput('after must be a cursor from an earlier page of events.');
}

import { badInput, canonicalUuid } from '../../adapters/public.js';
import { isWritableInstant } from './date-time.js';

/** Where a row stands in a list. It stays valid when the row is deleted. */
export interface Position {
  /** What the list is sorted by: a time in milliseconds, a rank in a line, or an event's number. */
  sortKey: number;
  id: string;
}

export interface Cursors {
  write(position: Position): string;
  read(cursor: string): Position;
}

const isTime = (ms: number): boolean => isWritableInstant(new Date(ms));

/** The cursors of one kind of list. A cursor of another kind is refused. */
export function cursorsOf(kind: string, isSortKey = isTime): Cursors {
  const write = ({ sortKey, id }: Position): string =>
    Buffer.from(`${kind} ${sortKey} ${id}`).toString('base64url');
  return {
    write,
    read(typed) {
      const [, digits, uuid = ''] = Buffer.from(typed.trim(), 'base64url').toString().split(' ');
      const [sortKey, id] = [Number(digits), canonicalUuid(uuid)];
      // Decoding base64 forgives much, so a cursor is accepted only if we would have written exactly that text.
      if (
        id &&
        Number.isSafeInteger(sortKey) &&
        isSortKey(sortKey) &&
        write({ sortKey, id }) === typed.trim()
      )
        return { sortKey, id };
      throw badInput('after must be a cursor from an earlier page of this connection.');
    },
  };
}

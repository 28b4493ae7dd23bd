import { count } from '../shared/format.js';

const MAX_RANKS_NAMED = 10;

export interface Draw {
  commitment: string;
  seed: string;
  /** In the order drawn. */
  ids: readonly string[];
  /** The commitment as this browser first saw it, if that was before the draw. */
  promised?: string;
}

async function sha256(text: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** What is wrong with a draw, if anything is. */
export async function faultOf({
  commitment,
  seed,
  ids,
  promised = commitment,
}: Draw): Promise<string | undefined> {
  if (promised !== commitment) return 'The commitment is not the one that was shown before the draw.';
  if ((await sha256(seed)) !== commitment) return 'The seed does not match the commitment.';
  const hashes = await Promise.all(ids.map((id) => sha256(`${seed}:${id.toLowerCase()}`)));
  const inOrder = hashes.every((hash, index) => index === 0 || hashes[index - 1]! < hash);
  return inOrder ? undefined : 'The entries are not in the order that the seed gives.';
}

/** An organiser cannot change the order, but could make someone win by removing those ahead. This tells of it. */
export function removalsOf(
  drawnIds: readonly string[],
  removedIds: readonly string[],
  ownId?: string,
): string | undefined {
  if (removedIds.length === 0) return undefined;
  const removed = new Set(removedIds);
  const ranks = drawnIds.flatMap((id, index) => (removed.has(id) ? [index + 1] : []));
  const named =
    ranks.slice(0, MAX_RANKS_NAMED).join(', ') + (ranks.length > MAX_RANKS_NAMED ? ' and later' : '');
  return [
    `${count(removed.size, 'entry was', 'entries were')} taken out of the line by the organiser.`,
    ranks.length > 0 && `Of those, ${ranks.length.toLocaleString()} had been drawn, as number ${named}.`,
    ownId && removed.has(ownId) && 'Yours is one of those taken out.',
  ]
    .filter(Boolean)
    .join(' ');
}

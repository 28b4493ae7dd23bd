import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { query } from '../shared/api.js';
import { count } from '../shared/format.js';
import { keyedSlots } from '../shared/storage.js';
import { faultOf, removalsOf } from './check-draw.js';
import { DrawnDocument, type LineFragment, RemovedDocument } from './generated.js';
import type { Message } from './standing.js';

const PAGE_SIZE = 10_000;

/**
 * A commitment proves nothing unless it was seen before the draw. It binds the organiser only once somebody has
 * entered: until then the draw may be set up again, with another seed.
 */
const seen = keyedSlots<{ commitment: string; binding: boolean }>('localStorage', 'commitments', 50);

function promisedFor(saleId: string, commitment: string): string | undefined {
  const before = seen.read(saleId);
  return before?.binding || before?.commitment === commitment ? before.commitment : undefined;
}

async function allIds(list: typeof DrawnDocument, id: string): Promise<string[]> {
  const ids: string[] = [];
  for (;;) {
    const { data, errors } = await query(list, { id, skip: ids.length }, { fresh: true });
    if (errors || !data?.node || !('waitlist' in data.node)) throw new Error('No list');
    ids.push(...data.node.waitlist.ids);
    if (data.node.waitlist.ids.length < PAGE_SIZE) return ids;
  }
}

async function check(saleId: string, commitment: string, seed: string, entryId?: string): Promise<Message> {
  if (!isSecureContext) return { tone: 'warn', text: 'A browser can check it only over HTTPS.' };
  const [ids, removedIds] = await Promise.all(
    [DrawnDocument, RemovedDocument].map((list) => allIds(list, saleId)),
  ).catch(() => []);
  if (!ids || !removedIds)
    return { tone: 'warn', text: 'The entries could not be loaded. Please try again.' };
  const promised = promisedFor(saleId, commitment);
  const fault = await faultOf({ commitment, seed, ids, promised });
  if (fault) return { tone: 'bad', text: `The draw does not check out. ${fault}` };
  const rank = ids.indexOf(entryId ?? '') + 1;
  const removals = removalsOf(ids, removedIds, entryId);
  const details = [
    `The seed matches the commitment, and gives this order of ${count(ids.length, 'entry', 'entries')}.`,
    rank > 0 && `Yours was drawn as number ${rank.toLocaleString()}.`,
    entryId && rank === 0 && 'Yours is not among them: only those waiting at the opening are drawn.',
    removals,
    !promised && 'This browser did not see this commitment before the draw.',
  ];
  return {
    tone: removals ? 'warn' : 'good',
    text: 'The draw checks out.',
    detail: details.filter(Boolean).join(' '),
  };
}

interface Props {
  saleId: string;
  line: LineFragment;
  entryId?: string;
}

export function Draw({
  saleId,
  line: { drawCommitment: commitment, drawSeed: seed, mode, waiting },
  entryId,
}: Props): VNode | null {
  const [result, setResult] = useState<Message>();
  useEffect(() => {
    if (commitment && !seed && !seen.read(saleId)?.binding)
      seen.write(saleId, { commitment, binding: waiting > 0 });
  }, [commitment, seed, waiting > 0]);
  if (!commitment || (!seed && mode !== 'DRAW')) return null;

  async function run(): Promise<void> {
    setResult({ tone: 'plain', text: 'Checking…' });
    setResult(await check(saleId, commitment!, seed!, entryId));
  }
  return (
    <details class="draw">
      <summary>{seed ? 'The draw has been made' : 'How the draw works'}</summary>
      <div class="stack">
        <p class="muted">
          Entries made before the opening are shuffled by a secret seed, so coming early gains nothing. The
          seed is fixed beforehand by its SHA-256 hash, the commitment, and shown after the draw.
        </p>
        <dl>
          <dt>Commitment</dt>
          <dd>{commitment}</dd>
          <dt>Seed</dt>
          <dd>{seed ?? 'Secret until the draw'}</dd>
        </dl>
        {seed && (
          <button type="button" onClick={() => void run()}>
            Check the draw
          </button>
        )}
        <p role="status" class="notice" data-tone={result?.tone}>
          {result && [result.text, result.detail].join(' ')}
        </p>
      </div>
    </details>
  );
}

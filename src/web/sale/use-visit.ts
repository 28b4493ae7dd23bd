// Ties a Visit to the view, and remembers the visitor's own state for a reload during an outage.
import { useEffect, useLayoutEffect, useMemo } from 'preact/hooks';
import type { Live } from '../shared/live.js';
import { shield } from '../shared/shield.js';
import { keyedSlots } from '../shared/storage.js';
import { useStore } from '../shared/store.js';
import { whileVisible } from '../shared/waiting.js';
import type { SaleStatus } from './generated.js';
import type { Own } from './own.js';
import { session, viewerChanges } from './session.js';
import { type Draft, type Setup, Visit } from './visit.js';
import { mayStream } from './windows.js';

const memory = keyedSlots<Live<Own>>('localStorage', 'own', 20);
session.listen(({ kind }) => kind === 'out' && memory.clear());

interface Options extends Pick<Setup, 'userId' | 'id' | 'read' | 'onRefused'> {
  statusOf(saleId: string, draft: Draft): SaleStatus | undefined;
  /** A draw gives out positions without an event on the visitor's stream, so a new seed makes it read again. */
  seeds: string | null | undefined;
}

export function useVisit({ statusOf, seeds, ...setup }: Options): {
  visit: Visit;
  own: Live<Own>;
  draft: Draft;
  busy: boolean;
} {
  const name = `${setup.userId} ${setup.id}`;
  const visit = useMemo(
    () => new Visit({ ...setup, as: session, changes: viewerChanges, mayStream, onMove: shield }),
    [name],
  );
  const [live, draft] = [useStore(visit.own), useStore(visit.draft)];
  const busy = useStore(visit.clicks).kind === 'underWay';
  useEffect(() => whileVisible((signal) => visit.own.run(signal)), [visit]);
  useEffect(() => visit.review((saleId) => statusOf(saleId, draft)));
  useEffect(() => void (seeds && visit.own.refresh()), [seeds]);
  useLayoutEffect(() => {
    // A reload in the middle of a cancellation must not bring the place back.
    if (busy) memory.write(name, undefined);
    else if (live.kind === 'known' && live.current) memory.write(name, { ...live, current: false });
  }, [live, busy]);
  return { visit, own: live.kind === 'failed' ? (memory.read(name) ?? live) : live, draft, busy };
}

/** What a line does by itself, a moment after the write that let it. */
import { createHash } from 'node:crypto';
import type { Json } from '../../support/index.js';
import { awaitsDraw, entriesOf, hasCome, passesLimit, phaseOf, placeOf, productOf } from './state.js';
import { roomIn, setStatus, sharersOf, type State, take, waitingFor } from './state.js';

export const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

/** The name of the registration or order that an entry was served with. */
export const prizeOf = (entryId: string) => `prize of ${entryId}`;

export const isDrawDue = (sale: Json) => awaitsDraw(sale) && hasCome(sale.opensAt);

export function draw(state: State, sale: Json, seed: string, uuidOf: (name: string) => string): void {
  const rank = (id: string) => sha256(`${seed}:${uuidOf(id)}`);
  const ids = waitingFor(state, sale).map(({ id }) => id);
  Object.assign(sale, { drawn: true, seed, drawnIds: ids.sort((a, b) => (rank(a) < rank(b) ? -1 : 1)) });
}

const mayBeServed = (state: State, sale: Json, { userId }: Json) =>
  !passesLimit(state, sale, userId, 1) && !(sale.kind === 'activity' && placeOf(state, sale, userId));

/** The lines that have someone to give a unit to, the next to get one first. `kept` has a sale for each turn kept. */
function linesInTurn(state: State, sales: Json[], kept: Json[]): Json[] {
  const lines = sales.flatMap((sale) => {
    const turnsKept = kept.filter((each) => each === sale).length;
    const entry = waitingFor(state, sale)[turnsKept];
    if (!entry || sale.free <= turnsKept || phaseOf(sale) !== 'CURRENT') return [];
    const since = sale.drawnIds.includes(entry.id) ? Date.parse(sale.opensAt) : entry.joinedAt;
    const turns = turnsKept + entriesOf(state, sale).filter(({ status }) => status === 'SERVED').length;
    return [{ sale, entry, since, turns }];
  });
  return lines.sort((a, b) => a.since - b.since || a.turns - b.turns);
}

function serveInTurn(state: State, sales: Json[]): void {
  const kept: Json[] = [];
  while (roomIn(state, productOf(state, sales[0])) > kept.length) {
    const [first, second] = linesInTurn(state, sales, kept);
    if (!first) return;
    if (first.sale.paused) {
      kept.push(first.sale);
      continue;
    }
    const { sale, entry } = first;
    const { id, userId, name, email, answers, code } = entry;
    const isServed = mayBeServed(state, sale, entry);
    if (isServed) take(state, sale, { id: prizeOf(id), userId, name, email, answers, code });
    setStatus(state, entry, isServed ? 'SERVED' : 'SKIPPED');

    if (isServed && code) state.notes.push('an entry hands its use on');
    if (second) state.notes.push(second.since === first.since ? 'lines tie' : 'lines share a capacity');
    if (kept.length > 0) state.notes.push('a paused line keeps its turn');
  }
}

/** Serves every line that can move, and gives the sales whose units were at stake. */
export function serve(state: State): Json[] {
  return state.sales.flatMap((sale) => {
    const [sales, before] = [sharersOf(state, sale), state.events.length];
    serveInTurn(state, sales);
    return state.events.length > before ? sales : [];
  });
}

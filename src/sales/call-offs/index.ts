import { type BreakwaterContext, canonicalUuid, inTurn, type Lock } from '../../adapters/public.js';
import type { Resolvers } from '../generated/resolvers.js';
import { cancelCalledOff } from '../inventory/cancel-called-off.js';
import { kindIfSeen } from '../inventory/handler.js';
import { KINDS, UNITS } from '../inventory/kinds.js';
import * as entities from '../model/call-offs.js';
import { defineSalesFeature } from '../shared/feature.js';
import * as commands from './commands.js';

/** An id does not say what it names. Unless a claim has told, it asks for all three rows, of which one exists. */
function locksFor(typedId: string): Lock[] {
  const id = canonicalUuid(typedId);
  if (!id) return [];
  const kind = kindIfSeen(id);
  return kind
    ? [kind.locks.counter(id)]
    : [UNITS.locks.parent(id), ...KINDS.map(({ locks }) => locks.counter(id))];
}

const resolvers: Resolvers<BreakwaterContext<Record<string, never>, typeof commands>> = {
  Mutation: {
    callOff: inTurn(
      // Like a pause, it must not wait behind the crowd.
      ({ id }) => ({ locks: locksFor(id), urgent: true }),
      (_, { id }, { commands }) => commands.callOff({ id }),
    ),
  },
};

export const callOffs = defineSalesFeature({
  name: 'call-offs',
  resolvers,
  commands,
  entities,
  jobs: { 'cancel called-off sales': cancelCalledOff },
});

import { type BreakwaterContext, inTurn } from '../../adapters/public.js';
import type { Resolvers } from '../generated/resolvers.js';
import type { MutationSetCodesArgs } from '../generated/types.js';
import { turnAt } from '../inventory/counters.js';
import { KINDS } from '../inventory/kinds.js';
import * as entities from '../model/codes.js';
import type { CodeValue } from '../model/values.js';
import { checkedCodeChanges, takingCodes } from '../shared/code.js';
import { type Connection, connection, type PageArgs } from '../shared/connection.js';
import { cursorsOf } from '../shared/cursor.js';
import { defineSalesFeature } from '../shared/feature.js';
import * as commands from './commands.js';
import * as loaders from './loaders.js';

type Context = BreakwaterContext<typeof loaders, typeof commands>;

const cursors = cursorsOf('code');

const codesOf = (
  { id }: { id: string },
  page: PageArgs,
  { loaders }: Context,
): Promise<Connection<CodeValue>> =>
  connection(page, { cursors, pages: loaders.codesOfSale, rows: loaders.code, within: id });

const setCodes = inTurn(
  // An id does not say which kind of sale it names, so both counters are asked for. Only one exists.
  ({ id }: MutationSetCodesArgs) => ({
    locks: KINDS.flatMap((kind) => turnAt(kind.locks.counter, id).locks),
  }),
  (_: unknown, args: MutationSetCodesArgs, { commands }: Context) =>
    commands.setCodes({ id: args.id, ...checkedCodeChanges(args) }),
);

const resolvers: Resolvers<Context> = {
  Activity: { codes: codesOf },
  Sku: { codes: codesOf },
  Mutation: {
    setCodes: takingCodes(setCodes),
  },
};

/** The admin's side of codes. The inventory takes their uses and gives them back. */
export const codes = defineSalesFeature({ name: 'codes', resolvers, loaders, commands, entities });

import { defineFeature } from '../../server/public.js';

const isNotOk = ({ outcome }: { outcome: string }): boolean => outcome !== 'OK';

/**
 * What every feature of the sales declares. Their resolvers learn the user from `caller()` alone and write through
 * `context.em` alone, and their one word for success is `OK`.
 */
export const defineSalesFeature: typeof defineFeature = (parts) =>
  defineFeature({
    isRefusal: isNotOk,
    finishedResponses: true,
    transactionContext: false,
    privateTables: true,
    ...parts,
  });

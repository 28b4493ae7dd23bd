// Which of a mutation's results are rolled back, and what happens where that is only a guess.
import { GraphQLError } from 'graphql';
import type { Engine } from '../engine/engine.js';
import { SetupError } from '../errors.js';
import { type IsRefusal, outcomeOf, refusalRule } from '../idempotency/command.js';
import { queueingOf } from '../idempotency/queueing.js';
import { IS_REFUSAL_EXTENSION, type MutationField } from '../idempotency/record-store.js';
import type { FieldConfig } from './arguments.js';

const REMEDY = 'Return the outcome OK for a success, or pass isRefusal, as an option or in a feature.';

export function refusalsOf(
  { options, services, warnOnce }: Engine,
  field: FieldConfig,
  coordinate: string,
): Omit<MutationField, 'name'> {
  const own = field.extensions?.[IS_REFUSAL_EXTENSION] as IsRefusal | undefined;
  const handler = queueingOf(field)?.handler;
  if (handler && own) services.records.judgeClaims?.(handler, own);
  const declared = own ?? options.isRefusal;
  if (declared) return { isRefusal: refusalRule(declared) };

  // A group writes for many claims at once, so nothing can show afterwards that one's CREATED meant success.
  if (handler)
    throw new SetupError(
      `${coordinate}: inGroups needs isRefusal, as an option or in a feature, to tell which of its results are refusals.`,
    );
  return {
    isRefusal: refusalRule(),
    errorIfWritten(result) {
      const message =
        `${coordinate} wrote and then returned the outcome ${JSON.stringify(outcomeOf(result))}, ` +
        `which counts as a refusal, so its writes were rolled back. ${REMEDY}`;
      warnOnce({ field: coordinate }, message);
      // Not masked: it holds nothing but what the client would have been sent.
      return new GraphQLError(message, { extensions: { code: 'INTERNAL_SERVER_ERROR' } });
    },
  };
}

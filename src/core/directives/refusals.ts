// Which of a mutation's results are rolled back, and what happens where that is only a guess.
import { getNullableType, GraphQLError, isEnumType, isInterfaceType, isObjectType } from 'graphql';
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

  // A refused claim's SQL is never sent, so no look at the transaction would find this mistake later.
  if (handler && cannotBeOk(field))
    throw new SetupError(
      `${coordinate}: its outcome is never OK, so every claim would be refused. ${REMEDY}`,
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

function cannotBeOk(field: FieldConfig): boolean {
  const payload = getNullableType(field.type);
  if (!isObjectType(payload) && !isInterfaceType(payload)) return false;
  const { outcome } = payload.getFields();
  const type = getNullableType(outcome?.type);
  return isEnumType(type) && !outcome!.resolve && !type.getValues().some(({ value }) => value === 'OK');
}

// What a feature declares holds for its own resolvers, and changes nothing for any other feature's.
import { type GraphQLSchema, isAbstractType, isObjectType } from 'graphql';
import {
  findOperation,
  IS_REFUSAL_EXTENSION,
  PER_REQUEST_EXTENSION,
  TRANSACTION_CONTEXT_EXTENSION,
} from '../../core/index.js';
import type { Feature } from './feature.js';

/** The answer that is being made is neither kept nor shared. */
export function keepNothing(context: unknown): void {
  const operation = findOperation(context as object);
  if (operation) operation.dependencies.uncached = true;
}

/** For a resolver that may learn the user in a way that we cannot see, such as from a header. */
const unkept =
  <Args extends unknown[], Result>(resolve: (...args: Args) => Result, contextAt: number) =>
  (...args: Args): Result => {
    keepNothing(args[contextAt]);
    return resolve(...args);
  };

export function applyDeclarations(schema: GraphQLSchema, feature: Feature): void {
  const { resolvers = {}, isRefusal, transactionContext, finishedResponses } = feature;
  for (const [name, own] of Object.entries(resolvers as Record<string, object>)) {
    const type = schema.getType(name);
    const fields = isObjectType(type)
      ? Object.values(type.getFields()).filter((field) => field.name in own)
      : [];
    if (type === schema.getMutationType()) {
      const declared = {
        [IS_REFUSAL_EXTENSION]: isRefusal,
        [TRANSACTION_CONTEXT_EXTENSION]: transactionContext,
      };
      for (const field of fields) field.extensions = { ...field.extensions, ...declared };
    } else if (!finishedResponses) {
      for (const field of fields) {
        if (!field.resolve) continue;
        field.resolve = unkept(field.resolve, 2);
        field.extensions = { ...field.extensions, [PER_REQUEST_EXTENSION]: true };
      }
      if (isAbstractType(type) && '__resolveType' in own) type.resolveType &&= unkept(type.resolveType, 1);
      if (isObjectType(type) && '__isTypeOf' in own) type.isTypeOf &&= unkept(type.isTypeOf, 1);
    }
  }
}

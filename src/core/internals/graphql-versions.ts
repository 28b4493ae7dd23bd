// What differs between graphql 16 and 17, either of which may be the host's.
import * as graphql from 'graphql';
import type {
  ExecutionArgs,
  GraphQLArgument,
  GraphQLInputField,
  GraphQLInputType,
  GraphQLResolveInfo,
  ValueNode,
} from 'graphql';

export const IS_GRAPHQL_17 = graphql.versionInfo.major >= 17;

type Values = Record<string, unknown>;

interface Graphql17 {
  coerceInputLiteral(literal: ValueNode, type: GraphQLInputType): unknown;
  validateSubscriptionArgs(args: ExecutionArgs): ExecutionArgs | graphql.GraphQLError[];
}

/** The names are read from a copy, because a bundler would warn of each one that the host's version lacks. */
const graphql17 = { ...graphql } as unknown as Graphql17;

/** An argument's or input field's default, as a resolver gets it. Version 17 keeps it as it was written. */
export function defaultOf(definition: GraphQLArgument | GraphQLInputField): unknown {
  const written = (definition as { default?: { literal?: ValueNode; value?: unknown } }).default;
  if (!written) return definition.defaultValue;
  return written.literal
    ? graphql17.coerceInputLiteral(written.literal, definition.type)
    : graphql.coerceInputValue(written.value, definition.type);
}

/** `createSourceEventStream`, which in version 17 takes only arguments that it has checked. */
export async function sourceEventStream(
  args: ExecutionArgs,
): ReturnType<typeof graphql.createSourceEventStream> {
  const checked = IS_GRAPHQL_17 ? graphql17.validateSubscriptionArgs(args) : args;
  return Array.isArray(checked) ? { errors: checked } : graphql.createSourceEventStream(checked);
}

/** Version 17 wraps the coerced variables in an object that also has them as they were sent. */
const wrappers = new WeakMap<Values, Values>();

/** `getVariableValues`, with the result that version 16 gives. */
export const coerceVariables: typeof graphql.getVariableValues = (...args) => {
  const result = graphql.getVariableValues(...args);
  const { variableValues } = result as { variableValues?: { coerced: Values } };
  if (!variableValues) return result;
  wrappers.set(variableValues.coerced, variableValues);
  return { coerced: variableValues.coerced };
};

/** Coerced variables, as `getArgumentValues` and `getDirectiveValues` take them. */
export const asVariableValues = (coerced: Values): Values =>
  IS_GRAPHQL_17 ? (wrappers.get(coerced) ?? { coerced, sources: {} }) : coerced;

const ASYNC_HELPERS = {
  promiseAll: (values: unknown[]) => Promise.all(values),
  // Nothing waits for such work, but its failure must not end the process.
  track: (values: unknown[]) => void Promise.allSettled(values),
};
const ONLY_IN_17 = { getAbortSignal: () => undefined, getAsyncHelpers: () => ASYNC_HELPERS };

/** Version 16's `info`, as resolvers expect it. */
export const asResolveInfo = (info: GraphQLResolveInfo): GraphQLResolveInfo =>
  IS_GRAPHQL_17 ? { ...info, ...ONLY_IN_17, variableValues: asVariableValues(info.variableValues) } : info;

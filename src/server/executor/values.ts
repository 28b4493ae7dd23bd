// Most operations pass plain scalars through variables. Those are read here, from what was looked up once, and
// everything else by graphql-js, which has the rules for nulls, literals and errors.
import {
  type FieldNode,
  getArgumentValues,
  getNullableType,
  type GraphQLField,
  type GraphQLSchema,
  isLeafType,
  Kind,
  type OperationDefinitionNode,
  typeFromAST,
} from 'graphql';
import { asVariableValues, coerceVariables, defaultOf, IS_GRAPHQL_17 } from '../../core/index.js';

export type Values = Record<string, unknown>;
export type ReadVariables = (given: Values) => ReturnType<typeof coerceVariables>;
export type ReadArguments = (variables: Values) => Values;

const ERRORS = { maxErrors: 50 };

export function variablesReader(
  schema: GraphQLSchema,
  { variableDefinitions = [] }: OperationDefinitionNode,
): ReadVariables {
  const inFull: ReadVariables = (given) => coerceVariables(schema, variableDefinitions, given, ERRORS);
  const leaves = variableDefinitions.flatMap(({ variable, type: node }) => {
    const [name, type] = [variable.name.value, getNullableType(typeFromAST(schema, node))];
    return isLeafType(type) && !(name in {}) ? { name, type } : [];
  });
  // Version 17 also needs them as they were sent.
  if (IS_GRAPHQL_17 || leaves.length < variableDefinitions.length) return inFull;
  return (given) => {
    const coerced: Values = {};
    try {
      for (const { name, type } of leaves) {
        if (given[name] == null || (coerced[name] = type.parseValue(given[name])) === undefined)
          return inFull(given);
      }
    } catch {
      return inFull(given);
    }
    return { coerced };
  };
}

export function argumentsReader(definition: GraphQLField<unknown, unknown>, node: FieldNode): ReadArguments {
  const inFull: ReadArguments = (variables) =>
    getArgumentValues(definition, node, asVariableValues(variables));
  const sources = definition.args.map((declared) => {
    const { name } = declared;
    const value = node.arguments?.find((argument) => argument.name.value === name)?.value;
    return {
      name,
      defaultValue: defaultOf(declared),
      value,
      variable: value?.kind === Kind.VARIABLE ? value.name.value : undefined,
    };
  });
  if (sources.some(({ value, variable }) => value && (!variable || variable in {}))) return inFull;
  return (variables) => {
    const args: Values = {};
    for (const { name, defaultValue, variable } of sources) {
      const value = variable ? variables[variable] : defaultValue;
      if (variable && value == null) return inFull(variables);
      if (value !== undefined) args[name] = value;
    }
    return args;
  };
}

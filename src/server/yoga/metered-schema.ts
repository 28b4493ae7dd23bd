import { MapperKind, mapSchema } from '@graphql-tools/utils';
import { defaultFieldResolver, type GraphQLSchema } from 'graphql';
import { shapeOf } from '../executor/plan.js';
import type { MeteredField, Metering } from './metering.js';

export const METERING = Symbol('breakwater.metering');

export type WithMetering = { [METERING]: Metering };

const copies = new WeakMap<GraphQLSchema, GraphQLSchema>();
const originals = new WeakMap<GraphQLSchema, GraphQLSchema>();

/** A copy in which each field goes through the context's metering, outside whatever plugins have wrapped it in. */
export function metered(schema: GraphQLSchema): GraphQLSchema {
  let copy = copies.get(schema);
  if (copy) return copy;
  copy = mapSchema(schema, {
    [MapperKind.OBJECT_FIELD](definition) {
      const { resolve, type, args = {} } = definition;
      const field: MeteredField = { resolve, shape: shapeOf(type), isPage: 'first' in args, definition };
      const call = resolve ?? defaultFieldResolver;
      return {
        ...definition,
        resolve: (parent, given: Record<string, unknown>, context: WithMetering, info) =>
          context[METERING].field(field, () => call(parent, given, context, info), given.first, info),
      };
    },
  });
  copies.set(schema, copy);
  originals.set(copy, schema);
  return copy;
}

/** For our own executor, which counts by itself. */
export const unmetered = (schema: GraphQLSchema): GraphQLSchema => originals.get(schema) ?? schema;

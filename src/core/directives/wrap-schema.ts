import { MapperKind, mapSchema } from '@graphql-tools/utils';
import {
  defaultFieldResolver,
  type GraphQLResolveInfo,
  type GraphQLSchema,
  isAbstractType,
  isObjectType,
} from 'graphql';
import { SetupError } from '../errors.js';
import type { FirstFields } from '../operation/first-field.js';
import { keepMarks, withDirectives } from './apply.js';
import { type FieldConfig, readDirectives } from './arguments.js';
import { uncached } from './field-resolvers.js';
import type { Resolver } from './idempotent-field.js';

/** Gives a schema whose directives work under any server's `execute` and `subscribe`. */
export function wrapSchema(given: GraphQLSchema, firstFields: FirstFields): GraphQLSchema {
  const schema = withDirectives(given, firstFields.engine);
  checkResolvers(given);
  const entering =
    (resolve: Resolver): Resolver =>
    (parent, args, context, info) =>
      firstFields.enter(context, info, (own) => resolve(parent, args, own, info));

  const wrapped = mapSchema(schema, {
    [MapperKind.OBJECT_FIELD](field: FieldConfig, _name, type) {
      // A root field without a resolver is answered by the server's `rootValue`, of which nothing is known.
      const resolve =
        field.resolve ?? (type === schema.getQueryType()?.name ? uncached(defaultFieldResolver) : undefined);
      if (!resolve) return field;
      return {
        ...field,
        resolve: entering(resolve),
        subscribe: field.subscribe && entering(field.subscribe),
      };
    },
  });
  keepMarks(schema, wrapped);

  // graphql-jit gives `isTypeOf` no `info`, without which there is no operation to find.
  const typing =
    <Rest extends unknown[], T>(
      decide: (value: unknown, context: unknown, info: GraphQLResolveInfo, ...rest: Rest) => T,
    ) =>
    (value: unknown, context: unknown, info: GraphQLResolveInfo, ...rest: Rest): T =>
      info
        ? (firstFields.enter(context, info, (own) => decide(value, own, info, ...rest)) as T)
        : decide(value, context, info, ...rest);
  // `mapSchema` has copied these types, so they may be changed. The types of introspection are shared.
  for (const type of Object.values(wrapped.getTypeMap())) {
    if (isAbstractType(type) && type.resolveType) type.resolveType = typing(type.resolveType);
    if (isObjectType(type) && type.isTypeOf) type.isTypeOf = typing(type.isTypeOf);
  }
  return wrapped;
}

/** Resolvers that are added later, as by Mercurius's option `resolvers`, would replace the directives unseen. */
function checkResolvers(schema: GraphQLSchema): void {
  const refuse = (problem: string): never => {
    throw new SetupError(
      `${problem}. Give wrapSchema a schema that has its resolvers: in Mercurius, through schemaTransforms.`,
    );
  };
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
  const fields = roots.flatMap((type) =>
    Object.entries(type?.toConfig().fields ?? {}).map(([name, field]) => ({
      coordinate: `${type!.name}.${name}`,
      field: field as FieldConfig,
    })),
  );
  if (!fields.some(({ field }) => field.resolve ?? field.subscribe)) refuse('No root field has a resolver');
  for (const { coordinate, field } of fields) {
    if (!field.resolve && readDirectives(schema, field, coordinate).idempotent)
      refuse(`${coordinate} has @idempotent and no resolver`);
  }
}

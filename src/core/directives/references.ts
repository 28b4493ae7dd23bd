// Federation's `__resolveReference`, which belongs to a type and is called by the field `_entities`.
import {
  type GraphQLInterfaceType,
  type GraphQLObjectType,
  type GraphQLResolveInfo,
  type GraphQLSchema,
  isUnionType,
} from 'graphql';
import type { Resolver } from './idempotent-field.js';

/** Apollo's takes the reference, the context and the info. Mercurius's takes arguments before the context. */
type ReferenceResolver = (reference: unknown, ...rest: unknown[]) => unknown;

/** Apollo keeps the resolver in the type's extensions, and Mercurius on the type itself. */
export type Entity = (GraphQLObjectType | GraphQLInterfaceType) & { resolveReference?: ReferenceResolver };

type Apollo = { subgraph?: { resolveReference?: ReferenceResolver } } | undefined;

const apolloOf = (type: Entity): Apollo => type.extensions.apollo as Apollo;

/** Whether `_entities` answers for this type with a resolver of the host's. Only types with a `@key` are in its union. */
export function resolvesReferences(schema: GraphQLSchema, type: Entity): boolean {
  const entities = schema.getType('_Entity');
  const hasKey = isUnionType(entities) && entities.getTypes().some(({ name }) => name === type.name);
  return hasKey && Boolean(apolloOf(type)?.subgraph?.resolveReference ?? type.resolveReference);
}

/** Changes the type, so that its reference resolver is wrapped as a field's resolver would be. */
export function wrapReferenceResolver(type: Entity, wrap: (resolve: Resolver) => Resolver): void {
  const apollo = apolloOf(type);
  if (apollo?.subgraph?.resolveReference) {
    const subgraph = {
      ...apollo.subgraph,
      resolveReference: wrapped(apollo.subgraph.resolveReference, wrap),
    };
    type.extensions = { ...type.extensions, apollo: { ...apollo, subgraph } };
  }
  if (type.resolveReference) type.resolveReference = wrapped(type.resolveReference, wrap);
}

function wrapped(own: ReferenceResolver, wrap: (resolve: Resolver) => Resolver): ReferenceResolver {
  const resolve = wrap((reference, { before }, context, info) =>
    own(reference, ...(before as unknown[]), context, info),
  );
  // It is async so that a refusal fails one entity, and not the whole list.
  return async (reference, ...rest) => {
    const [context, info] = rest.splice(-2) as [object, GraphQLResolveInfo];
    const entity: unknown = await resolve(reference, { before: rest }, context, info);
    // The subgraph writes `__typename` on what it is given, and a loaded value is frozen because it is shared.
    return typeof entity === 'object' && entity !== null && !Object.isExtensible(entity)
      ? (Object.setPrototypeOf({ ...entity }, Reflect.getPrototypeOf(entity)) as unknown)
      : entity;
  };
}

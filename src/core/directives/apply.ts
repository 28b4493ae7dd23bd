import { MapperKind, mapSchema } from '@graphql-tools/utils';
import {
  defaultFieldResolver,
  type GraphQLObjectType,
  GraphQLSchema,
  isInterfaceType,
  isObjectType,
} from 'graphql';
import type { Policy } from '../cache/policy.js';
import { SetupError } from '../errors.js';
import { queueingOf } from '../idempotency/queueing.js';
import { describe, type Directives, type FieldConfig, readDirectives } from './arguments.js';
import type { Engine } from '../engine/engine.js';
import {
  authorized,
  cached,
  caughtUpAfter,
  limited,
  mutation,
  perEvent,
  uncached,
} from './field-resolvers.js';
import { authOn, checkAuthLocations, refuseUnenforced } from './auth.js';
import { clearingSuspects, suspected } from './idle-cache.js';
import { idempotentResolver, type Resolver } from './idempotent-field.js';
import { PER_REQUEST_EXTENSION, runsPerRequest } from './per-request.js';
import { type Entity, resolvesReferences, wrapReferenceResolver } from './references.js';

/** Marks a field as done: another plugin may hand back a schema made from ours. */
const APPLIED = 'breakwater';

/** Gives each field the behaviour that its directives declare. A directive that makes no sense stops the start. */
export function withDirectives(given: unknown, engine: Engine): GraphQLSchema {
  // In production graphql does not notice a second copy of itself, and its type checks just say no.
  if (!(given instanceof GraphQLSchema)) {
    throw new SetupError(
      'The schema was made with another copy of graphql than Breakwater uses. `npm ls graphql` shows both.',
    );
  }
  let result = engine.schemas.get(given);
  if (!result) {
    result = applyDirectives(given, engine);
    engine.schemas.set(given, result).set(result, result);
  }
  return result;
}

function applyDirectives(schema: GraphQLSchema, engine: Engine): GraphQLSchema {
  // Fields with equal policies get one object, and so share a request's DataLoaders.
  const policies = new Map<string, Policy>();
  let changed = false;
  const { authorize } = engine.options;
  if (authorize !== 'host') checkAuthLocations(schema);
  const directivesOf = (type: Entity, coordinate: string, field?: FieldConfig): Directives => {
    const directives = readDirectives(schema, field ?? type, coordinate);
    // A field is guarded by the `@auth` of its type, of that type's interfaces, and its own.
    const auth = [...type.getInterfaces(), type, field].flatMap((part) =>
      part ? authOn(schema, part, coordinate) : [],
    );
    if (auth.length > 0) {
      if (!authorize) refuseUnenforced(coordinate, 'Pass a function as the option authorize');
      directives.auth = auth;
    }
    if (directives.cache) {
      const text = JSON.stringify(directives.cache);
      policies.set(text, (directives.cache = policies.get(text) ?? directives.cache));
    }
    return directives;
  };

  const mapped = mapSchema(schema, {
    [MapperKind.INTERFACE_FIELD](field: FieldConfig, name, type) {
      const [misplaced] = Object.keys(readDirectives(schema, field, `${type}.${name}`));
      if (misplaced)
        throw new SetupError(`${type}.${name}: @${misplaced} belongs on the fields of object types.`);
      return field;
    },
    [MapperKind.OBJECT_FIELD](field: FieldConfig, name, type) {
      if (field.extensions?.[APPLIED]) return field;
      changed = true;
      const coordinate = `${type}.${name}`;
      const directives = directivesOf(schema.getType(type) as GraphQLObjectType, coordinate, field);
      const kind =
        type === schema.getMutationType()?.name
          ? 'mutation'
          : type === schema.getSubscriptionType()?.name
            ? 'subscription'
            : 'other';
      const { cache, auth, rateLimit } = directives;
      const isPerRequest =
        runsPerRequest(field) ||
        auth !== undefined ||
        // A subscription is counted when it opens, and not for each event.
        (rateLimit !== undefined && kind === 'other' && engine.options.rateLimit !== false) ||
        (cache ? cache.scope === 'PRIVATE' : field.resolve !== undefined);
      return {
        ...field,
        ...resolversFor(engine, field, coordinate, kind, directives),
        description:
          [field.description, describe(directives).join(' ')].filter(Boolean).join('\n\n') || undefined,
        extensions: { ...field.extensions, [APPLIED]: true, [PER_REQUEST_EXTENSION]: isPerRequest },
      };
    },
  });
  if (!changed) return schema;
  keepMarks(schema, mapped);
  // `mapSchema` has copied these types, so they may be changed. The types of introspection are shared.
  for (const type of typesWithFields(mapped)) {
    if (type.name.startsWith('__') || type.extensions[APPLIED]) continue;
    const directives = directivesOf(type, type.name);
    if (directives.cache && !resolvesReferences(mapped, type)) {
      throw new SetupError(
        `${type.name}: @cache on a type covers its __resolveReference, so it needs one, and a @key. Put it on fields otherwise.`,
      );
    }
    wrapReferenceResolver(
      type,
      (resolve) => resolversFor(engine, { type, resolve }, type.name, 'other', directives).resolve!,
    );
    type.extensions = { ...type.extensions, [APPLIED]: true };
  }
  return mapped;
}

const typesWithFields = (schema: GraphQLSchema): Entity[] =>
  Object.values(schema.getTypeMap()).filter((type) => isObjectType(type) || isInterfaceType(type));

/**
 * Copies what `mapSchema` drops. A plugin that has wrapped a resolver marks the field with a symbol, as
 * `useOnResolve` does, and without its mark would wrap it again.
 */
export function keepMarks(from: GraphQLSchema, to: GraphQLSchema): void {
  for (const type of typesWithFields(from)) {
    const copy = to.getType(type.name) as Entity;
    if (type.resolveReference) copy.resolveReference = type.resolveReference;
    const copies = copy.getFields();
    for (const field of Object.values(type.getFields())) {
      for (const mark of Object.getOwnPropertySymbols(field))
        Reflect.set(copies[field.name]!, mark, Reflect.get(field, mark));
    }
  }
}

function resolversFor(
  engine: Engine,
  field: FieldConfig,
  coordinate: string,
  kind: 'mutation' | 'subscription' | 'other',
  { cache, idempotent, rateLimit, auth }: Directives,
): Pick<FieldConfig, 'resolve' | 'subscribe'> {
  const refuse = (problem: string): never => {
    throw new SetupError(`${coordinate}: ${problem}.`);
  };
  if (cache && kind === 'mutation') refuse("a mutation cannot have @cache; put it on the payload's fields");
  if (idempotent && kind !== 'mutation') refuse('@idempotent belongs on a mutation');
  const queueing = queueingOf(field);
  if (!idempotent && queueing) refuse(`${queueing.handler ? 'inGroups' : 'inTurn'} needs @idempotent`);

  // Authorization wraps everything else, so that a replay is authorized and counted like the first call.
  const authorize = (inner: Resolver): Resolver =>
    (auth ?? []).reduceRight((next, each) => authorized(next, engine, each), inner);
  const guard = (inner: Resolver): Resolver =>
    authorize(rateLimit && engine.options.rateLimit !== false ? limited(inner, engine, rateLimit) : inner);

  const own: Resolver = field.resolve ?? defaultFieldResolver;
  if (kind === 'mutation') {
    const write = idempotent
      ? idempotentResolver(engine, field, coordinate, idempotent)
      : caughtUpAfter(own, engine);
    return { resolve: mutation(guard(write), engine) };
  }
  const isWatched = process.env.NODE_ENV !== 'production';
  const watched = isWatched ? clearingSuspects(own) : own;
  const read = cache
    ? cached(isWatched ? suspected(watched, coordinate, engine.warnOnce) : own, cache)
    : field.resolve
      ? uncached(watched)
      : own;
  if (kind === 'subscription') {
    return {
      subscribe: guard(field.subscribe ?? defaultFieldResolver),
      resolve: perEvent(authorize(read), engine),
    };
  }
  const resolve = guard(read);
  // A plain field keeps no resolver, and so costs an operation nothing.
  return resolve === defaultFieldResolver ? {} : { resolve };
}

// `@auth` is the host's own directive, with any arguments. Breakwater finds where it stands.
import { getDirective } from '@graphql-tools/utils';
import { type GraphQLSchema, isEnumType, isInputObjectType, isInterfaceType, isObjectType } from 'graphql';
import { SetupError } from '../errors.js';

type Guarded = Parameters<typeof getDirective>[1];

/** The arguments of each `@auth` on a part of the schema. It may be repeatable. */
export function authOn(schema: GraphQLSchema, part: Guarded, coordinate: string): Record<string, unknown>[] {
  try {
    return getDirective(schema, part, 'auth')?.map((given) => ({ ...given })) ?? [];
  } catch (error) {
    throw new SetupError(`${coordinate}: @auth: ${(error as Error).message}`);
  }
}

/** Stops the start for an `@auth` that would leave its part of the schema open. */
export function refuseUnenforced(coordinate: string, remedy: string): never {
  throw new SetupError(
    `${coordinate} has @auth, which nothing would check. ${remedy}, or pass authorize: 'host' if you enforce it yourself.`,
  );
}

/** Refuses an `@auth` that stands where no resolver could check it. */
export function checkAuthLocations(schema: GraphQLSchema): void {
  const check = (part: Guarded, coordinate: string): void => {
    if (authOn(schema, part, coordinate).length > 0)
      refuseUnenforced(coordinate, "Move it to an object type, an object type's field or an interface");
  };
  check(schema, 'The schema');
  for (const { name, args } of schema.getDirectives())
    for (const argument of args) check(argument, `@${name}(${argument.name}:)`);
  for (const type of Object.values(schema.getTypeMap())) {
    if (isObjectType(type) || isInterfaceType(type)) {
      for (const field of Object.values(type.getFields())) {
        if (isInterfaceType(type)) check(field, `${type.name}.${field.name}`);
        for (const argument of field.args) check(argument, `${type.name}.${field.name}(${argument.name}:)`);
      }
      continue;
    }
    check(type, type.name);
    const parts = isEnumType(type)
      ? type.getValues()
      : isInputObjectType(type)
        ? Object.values(type.getFields())
        : [];
    for (const part of parts) check(part, `${type.name}.${part.name}`);
  }
}

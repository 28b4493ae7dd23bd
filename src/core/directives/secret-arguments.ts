import type { GraphQLResolveInfo } from 'graphql';

/**
 * A mutation's arguments without those that its `extensions.secretArguments` names, at any depth. If the call gave
 * none of them, the result is the same object.
 */
export function withoutSecrets<Args>(args: Args, { parentType, fieldName }: GraphQLResolveInfo): Args {
  const names = parentType.getFields()[fieldName]!.extensions.secretArguments as string[] | undefined;
  return names ? (without(names, args) as Args) : args;
}

function without(names: readonly string[], value: unknown): unknown {
  if (Array.isArray(value)) {
    const items = value.map((item) => without(names, item));
    return items.some((item, index) => item !== value[index]) ? items : value;
  }
  if (!isInputObject(value)) return value;
  let rest = value;
  for (const name in value) {
    const given = value[name];
    const shown = given !== null && names.includes(name) ? undefined : without(names, given);
    if (shown === given) continue;
    if (rest === value) rest = { ...value };
    if (shown === undefined) delete rest[name];
    else rest[name] = shown;
  }
  return rest;
}

/** A custom scalar may be an instance of any class, and is not looked into. */
const isInputObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' &&
  value !== null &&
  (Object.getPrototypeOf(value) ?? Object.prototype) === Object.prototype;

import { getNullableType, type GraphQLInputType, isInputObjectType } from 'graphql';
import { badInput, SetupError } from '../errors.js';
import { KEY_ARGUMENT } from '../idempotency/fingerprint.js';
import { isStorableText } from '../support/plain.js';
import type { FieldConfig } from './arguments.js';

const MAX_KEY_CHARACTERS = 255;

/** Checks that `path` leads through the field's arguments to a string, and gives the function that reads it, if given. */
export function keyReader(
  field: FieldConfig,
  coordinate: string,
  path: string,
): (args: object) => string | undefined {
  const [argument, ...names] = path.split('.');
  let type: GraphQLInputType | undefined = field.args?.[argument!]?.type;
  for (const name of names) {
    const object = getNullableType(type);
    type = isInputObjectType(object) ? object.getFields()[name]?.type : undefined;
  }
  if (path === KEY_ARGUMENT && !/^(String|ID)!?$/.test(String(type)))
    throw new SetupError(`${coordinate}: @idempotent needs the argument ${KEY_ARGUMENT}: String!.`);
  if (!/^(String|ID)!?$/.test(String(type))) {
    const got = type ? `is ${String(type)}` : 'names no argument or input field';
    throw new SetupError(`${coordinate}: @idempotent(key:) must lead to a String, but "${path}" ${got}.`);
  }

  return (args) => {
    let key = (args as Record<string, unknown>)[argument!];
    for (const name of names) key = (key as Record<string, unknown> | null | undefined)?.[name];
    if (key === undefined || key === null) return undefined;
    if (
      typeof key !== 'string' ||
      key.length === 0 ||
      (key.length > MAX_KEY_CHARACTERS && [...key].length > MAX_KEY_CHARACTERS)
    )
      throw badInput(`${path} must be 1 to ${MAX_KEY_CHARACTERS} characters long.`);
    if (!isStorableText(key))
      throw badInput(`${path} must not contain a NUL character or half a surrogate pair.`);
    return key;
  };
}

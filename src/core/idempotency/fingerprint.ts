import { hash } from 'node:crypto';
import {
  getNullableType,
  type GraphQLArgument,
  type GraphQLInputField,
  type GraphQLInputType,
  isInputObjectType,
  isListType,
} from 'graphql';
import { canonicalUuid } from '../cache/keys.js';
import { defaultOf } from '../internals/graphql-versions.js';
import { canonicalJson } from '../support/plain.js';

export const KEY_ARGUMENT = 'idempotencyKey';

type Definition = GraphQLArgument | GraphQLInputField;

/** In a rush most calls have the same arguments, so the last call's hash is kept. */
let last = { call: '', hash: '' };

/**
 * The same for two calls that ask for the same thing, however they were spelt. Fingerprints are stored, and
 * a retry may reach the next release, so what this gives for a call must never change.
 */
export function fingerprint(
  field: string,
  definitions: readonly Definition[],
  args: object,
  keyPath = KEY_ARGUMENT,
): string {
  // A key inside an input object is hashed with it. That is harmless: only calls with one key are compared.
  const given = definitions.filter(({ name }) => name !== keyPath);
  const call = `${field}(${canonicalFields(given, args)})`;
  if (call !== last.call) last = { call, hash: hash('sha256', call, 'base64url') };
  return last.hash;
}

/** A value equal to its default is left out, so that a later release can add an argument that has one. */
function canonicalFields(definitions: readonly Definition[], values: object): string {
  const parts: string[] = [];
  for (const definition of definitions) {
    const { name, type } = definition;
    const value = (values as Record<string, unknown>)[name];
    if (value === undefined) continue;
    const text = canonical(type, value);
    const defaultValue = defaultOf(definition);
    if (defaultValue === undefined || text !== canonical(type, defaultValue)) parts.push(`${name}:${text}`);
  }
  return parts.sort().join();
}

function canonical(declared: GraphQLInputType, value: unknown): string {
  const type = getNullableType(declared);
  if (value === null) return 'null';
  if (isListType(type)) return `[${(value as unknown[]).map((item) => canonical(type.ofType, item)).join()}]`;
  if (isInputObjectType(type))
    return `{${canonicalFields(Object.values(type.getFields()), value as object)}}`;
  if (type.name === 'ID') return JSON.stringify(canonicalUuid(value as string) ?? value);
  return canonicalJson(value);
}

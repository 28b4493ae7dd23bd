import { randomUUID } from 'node:crypto';
import * as assert from 'uvu/assert';
import type { Client } from '../service.js';

/** A value as a GraphQL literal. It has no enums. */
export const literal = (value) => JSON.stringify(value).replace(/([{,])"(\w+)":/g, '$1$2:');

/** The whole response to a mutation with these arguments. */
export const attempt = (client: Client, name: string, args: object, fields = '') =>
  client.send(
    `mutation { payload: ${name}(${literal({ idempotencyKey: randomUUID(), ...args }).slice(1, -1)}) { outcome ${fields} } }`,
  );

export async function call(client: Client, name: string, args: object, fields = '') {
  const { data, errors } = await attempt(client, name, args, fields);
  assert.equal(errors, undefined, JSON.stringify(errors));
  return data.payload;
}

export const asked = (key: string, rest = {}) => ({
  key,
  label: key.toUpperCase(),
  required: false,
  choices: [],
  ...rest,
});

export const answersOf = (values: object) => Object.entries(values).map(([key, value]) => ({ key, value }));

/** A host with one `@idempotent` mutation, and the three kinds of resolver that it may have. */
import { defineLock, inGroups, inTurn, IS_REFUSAL_EXTENSION, sql } from '../../../src/core/index.js';
import { startHost } from './host.js';

export const ACT = `type Payload { outcome: String replayed: Boolean }
  type Mutation { act(idempotencyKey: String!): Payload @idempotent }`;

/** `act` sends one key of its own, unless it is given another. It gives the payload, or the error's message. */
export async function hostWith(database, resolver, options = {}) {
  const host = await startHost(database, {
    typeDefs: ACT,
    resolvers: { Mutation: { act: resolver } },
    ...options,
  });
  const ownKey = crypto.randomUUID();
  const act = (key = ownKey, headers = {}) =>
    host.ask(`mutation { act(idempotencyKey: "${key}") { outcome replayed } }`, headers);
  return { ...host, act };
}

export const MADE = { outcome: 'OK', replayed: false };
export const REPLAYED = { outcome: 'OK', replayed: true };

export const addBike = (em) => em.insert('Bike', { tenant: 'a', name: 'New' });

/** Removes the bikes that were added, and says how many there were. */
export const takeAdded = async (database) =>
  (await database.query('delete from bike where id > 2 returning id')).length;

const bikeLock = defineLock({ table: 'bike', by: 'id', key: 'integer' });

export const atFirstBike = (resolve) => inTurn(() => ({ locks: [bikeLock('1')] }), resolve);

/** A claim handler that adds a bike for each claim. */
export const adding = (result = () => ({ outcome: 'OK' })) => ({
  name: 'add',
  locks: () => [bikeLock('1')],
  read: () => sql`select 1 as one`,
  decide: (_state, claims) => ({
    results: claims.map(result),
    write: () => [
      sql`insert into bike (tenant, name) select 'a', 'New' from generate_series(1, ${claims.length})`,
    ],
  }),
});

/** It has a rule of its own, as a feature would give it, by which no result is a refusal. */
export function addingInGroups() {
  const field = inGroups(adding(), () => ({}));
  return { ...field, extensions: { ...field.extensions, [IS_REFUSAL_EXTENSION]: () => false } };
}

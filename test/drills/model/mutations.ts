/** The schema's mutations: how each is sent, and what the model makes of a request. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSchema, getDirectiveValues, getNamedType, type GraphQLObjectType, print } from 'graphql';
import { type Json, ROOT } from '../../support/index.js';
import { ADMIN_RULES } from './admin-rules.js';
import { CROWD_RULES } from './crowd-rules.js';
import { MEMBERS } from './inputs.js';
import type { State } from './state.js';
import { type Caller, Refusal, refuseIf } from './verdict.js';

export interface Request {
  name: string;
  key: string;
  args: Json;
}

const schema = buildSchema(readFileSync(join(ROOT, 'schema.graphql'), 'utf8'));
const ROLES = ['USER', 'PAYMENTS', 'ADMIN'];
const RULES = { ...CROWD_RULES, ...ADMIN_RULES };

/** Taken from the schema, so that a new mutation fails the test until the model has it. */
export const MUTATIONS = Object.fromEntries(
  Object.values(schema.getMutationType()!.getFields()).map(({ name, args, type, astNode }) => {
    // After `outcome` and `replayed`, a payload's first field is what it is about.
    const [, , subject] = Object.keys((getNamedType(type) as GraphQLObjectType).getFields());
    const skus = subject === 'product' ? 'skus { id }' : '';
    const made = subject
      ? `made: ${subject} { id ${skus} } ${subject === 'orders' ? 'refusedIndex' : ''}`
      : '';
    const declared = args.map(({ astNode: arg }) => `$${print({ ...arg!, description: undefined })}`);
    const passed = args.map((arg) => `${arg.name}: $${arg.name}`);
    const document = `mutation (${declared}) { payload: ${name}(${passed}) { outcome replayed ${made} } }`;
    const role = getDirectiveValues(schema.getDirective('auth')!, astNode!)!.role as string;
    return [name, { document, role }];
  }),
);

const DEFAULTS = { quantity: 1, revive: false, onlyIfHeld: false, restock: true, uses: 1 };

const textOf = ({ name, args }: Request) =>
  name + JSON.stringify(args, (field, value) => (DEFAULTS[field] === value ? undefined : value));

/** A token's claims change from step to step, and some have none. */
export function callerAt(userId: string, at: number): Caller {
  const role = ({ admin: 'ADMIN', till: 'PAYMENTS' } as const)[userId] ?? 'USER';
  const roles = role !== 'USER' ? [role.toLowerCase()] : MEMBERS.includes(userId) ? ['member'] : [];
  const [name, email] = at % 4 === 0 ? [null, null] : [`${userId} at ${at}`, `${userId}${at}@example.com`];
  return { userId, role, roles, name, email, newId: (kind) => kind + at };
}

/** Names what came of a request, for the count of what the histories have met. */
export function labelsOf({ name, args }: Request, verdict: string, cause?: Json): string[] {
  const label = `${name}${args.for ? ' for' : ''} ${verdict}`;
  return [
    verdict,
    label,
    ...(typeof cause === 'string' ? [`${label}: ${cause}`, `${verdict}: ${cause}`] : []),
  ];
}

/** The state after a request, and the answer that it must get. A refusal leaves the state as it was. */
export function decide(before: State, request: Request, caller: Caller) {
  const { name, key, args } = request;
  const state = structuredClone({ ...before, notes: [] });
  const used = state.keys[caller.userId]?.[key];
  try {
    refuseIf({ FORBIDDEN: ROLES.indexOf(caller.role) < ROLES.indexOf(MUTATIONS[name]!.role) });
    if (used?.request === textOf(request)) return { state: before, ids: used.ids, replayed: true };
    const ids = RULES[name]!(state, args, caller);
    refuseIf({ IDEMPOTENCY_KEY_REUSED: Boolean(used) });
    (state.keys[caller.userId] ??= {})[key] = { request: textOf(request), ids };
    return { state, ids, replayed: false };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!used) return { state: before, refusal: error };
    // An error in the request itself may come first. An outcome may not.
    const errors = Object.entries(error.reasons).filter(([code]) => /FORBIDDEN|BAD_USER_INPUT/.test(code));
    return {
      state: before,
      refusal: new Refusal({ IDEMPOTENCY_KEY_REUSED: true, ...Object.fromEntries(errors) }),
    };
  }
}

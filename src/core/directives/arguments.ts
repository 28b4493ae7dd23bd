import { getDirective } from '@graphql-tools/utils';
import type { GraphQLFieldConfig, GraphQLNamedType, GraphQLSchema } from 'graphql';
import { z } from 'zod';
import { KEY_ARGUMENT } from '../idempotency/fingerprint.js';
import type { Policy } from '../cache/policy.js';
import { SetupError } from '../errors.js';

export type FieldConfig = GraphQLFieldConfig<unknown, object, Record<string, unknown>>;

const atLeast = (least: number): z.ZodNumber => z.number().min(least, `must be at least ${least}`);

const ARGUMENTS = {
  cache: z.object({
    ttlSeconds: atLeast(1),
    jitter: atLeast(0).max(1, 'is a fraction, and must be at most 1').default(0.2),
    missTtlSeconds: atLeast(0).default(60),
    staleSeconds: atLeast(0).default(0),
    localTtlSeconds: atLeast(0).default(10),
    bloom: z.boolean().default(false),
    scope: z.enum(['PUBLIC', 'PRIVATE']).default('PUBLIC'),
  }) satisfies z.ZodType<Policy>,
  idempotent: z.object({
    retainHours: atLeast(1).max(876_000, 'must be at most a century').default(24),
    key: z.string().default(KEY_ARGUMENT),
  }),
  rateLimit: z.object({ max: atLeast(1), windowSeconds: atLeast(1) }),
};

type Name = keyof typeof ARGUMENTS;

export type Directives = { [N in Name]?: z.output<(typeof ARGUMENTS)[N]> } & {
  /** The arguments of each `@auth` that guards the field: its own, and its type's. */
  auth?: Record<string, unknown>[];
};

/** The directives on one field or type, checked. `coordinate` names it, as in `Query.activity`. */
export function readDirectives(
  schema: GraphQLSchema,
  part: FieldConfig | GraphQLNamedType,
  coordinate: string,
): Directives {
  const read = (name: Name): [Name, unknown][] => {
    let given: Record<string, unknown> | undefined;
    try {
      given = getDirective(schema, part, name)?.[0];
    } catch (error) {
      throw new SetupError(`${coordinate}: @${name}: ${(error as Error).message}`);
    }
    if (!given) return [];
    const { data, error } = ARGUMENTS[name].safeParse({ ...given });
    if (!error) return [[name, data]];
    const { path, message } = error.issues[0]!;
    const argument = String(path[0]);
    throw new SetupError(
      `${coordinate}: @${name}(${argument}:) ${message}, got ${JSON.stringify(given[argument])}.`,
    );
  };
  return Object.fromEntries((Object.keys(ARGUMENTS) as Name[]).flatMap(read));
}

/** Introspection does not show a field's directives, so explorers are told in its description. */
export function describe({ cache, idempotent, rateLimit, auth }: Directives): string[] {
  const notes: string[] = [];
  for (const { role } of auth ?? [])
    notes.push(typeof role === 'string' ? `Needs the role ${role}.` : 'Needs authorization.');
  if (cache) {
    const terms = [
      `Cached ${cache.scope === 'PRIVATE' ? 'for each user ' : ''}for ${cache.ttlSeconds} s, or until it changes`,
      cache.staleSeconds > 0 && `served ${cache.staleSeconds} s longer while it is refreshed`,
      cache.missTtlSeconds > 0 && `"not found" is kept for ${cache.missTtlSeconds} s`,
      cache.bloom && 'a Bloom filter turns away unknown ids',
    ];
    notes.push(`${terms.filter(Boolean).join('; ')}.`);
  }
  if (idempotent) notes.push(`A retry with the same key is replayed for ${idempotent.retainHours} h.`);
  if (rateLimit) notes.push(`At most ${rateLimit.max} calls in ${rateLimit.windowSeconds} s.`);
  return notes;
}

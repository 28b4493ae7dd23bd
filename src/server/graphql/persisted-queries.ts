import { createHash } from 'node:crypto';
import { GraphQLError } from 'graphql';
import type { GraphQLParams } from 'graphql-yoga';
import { LRUCache } from 'lru-cache';
import type { BreakwaterHandle } from '../../core/index.js';
import type { Documents } from '../documents/documents.js';
import { badRequest } from '../http/bad-request.js';

const LOCAL_BYTES = 4 * 1024 * 1024;
const MAX_QUERY_LENGTH = 32_000;
const SHARED_TTL_MS = 24 * 3_600_000;
/** A query in use is written to Redis again this often, so it outlives its TTL there, and a flush. */
const RESHARE_MS = 60_000;

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/** A mutation with a string in its text may hold a code or a person's answers, and those must stay out of Redis. */
const maySpellOutSecrets = (query: string): boolean => query.includes('"') && /\bmutation\b/.test(query);

export const teaches = (params: GraphQLParams | null): boolean =>
  params?.query != null && params.extensions?.persistedQuery != null;

export interface PersistedQueries {
  /** The parameters with the query that their hash names. Throws if the hash is malformed, wrong or unknown. */
  find(params: GraphQLParams): GraphQLParams | Promise<GraphQLParams>;
  /** For parameters that teach a query, once they have been run: keeps the query if it proved valid. */
  learn(params: GraphQLParams): Promise<void>;
}

/** Apollo's automatic persisted queries. A query that one instance has been taught, all of them know. */
export function createPersistedQueries(
  shared: BreakwaterHandle['shared'],
  documents: Documents,
): PersistedQueries {
  const local = new LRUCache<string, { query: string; sharedAtMs: number }>({
    maxSize: LOCAL_BYTES,
    sizeCalculation: ({ query }) => 2 * query.length + 200,
  });

  async function keep(hash: string, query: string): Promise<void> {
    local.set(hash, { query, sharedAtMs: Date.now() });
    if (!maySpellOutSecrets(query)) await shared.set(`apq:${hash}`, query, SHARED_TTL_MS);
  }

  function findHere(hash: string): string | undefined {
    const known = local.get(hash);
    if (known && Date.now() - known.sharedAtMs > RESHARE_MS) void keep(hash, known.query);
    return known?.query;
  }

  async function findShared(hash: string): Promise<string> {
    const query = await shared.get(`apq:${hash}`);
    // Redis is not trusted here either.
    if (query === undefined || sha256(query) !== hash) {
      // Clients match this message, and then send the query.
      throw new GraphQLError('PersistedQueryNotFound', { extensions: { code: 'PERSISTED_QUERY_NOT_FOUND' } });
    }
    local.set(hash, { query, sharedAtMs: Date.now() });
    return query;
  }

  return {
    find(params) {
      const extension: unknown = params.extensions?.persistedQuery;
      if (extension == null) return params;
      const hash = hashIn(extension);
      if (params.query == null) {
        const query = findHere(hash);
        return query ? { ...params, query } : findShared(hash).then((found) => ({ ...params, query: found }));
      }
      if (sha256(params.query) === hash) return params;
      throw badRequest(400, 'persistedQuery.sha256Hash is not the SHA-256 hash of the query.');
    },
    async learn({ query = '' }) {
      if (query.length <= MAX_QUERY_LENGTH && documents.isValid(query)) await keep(sha256(query), query);
    },
  };
}

function hashIn(extension: NonNullable<unknown>): string {
  const { version, sha256Hash } = extension as Record<string, unknown>;
  if (version === 1 && typeof sha256Hash === 'string' && /^[\da-f]{64}$/i.test(sha256Hash)) {
    return sha256Hash.toLowerCase();
  }
  throw badRequest(400, 'persistedQuery needs version 1, and a sha256Hash of 64 hexadecimal digits.');
}

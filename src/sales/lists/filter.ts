import { z } from 'zod';
import { type Caller, forbidden, type Sql, sql } from '../../adapters/public.js';
import { hasRole } from '../../server/public.js';
import type { ListFilter, Phase } from '../generated/types.js';
import { hasExternalId } from '../shared/external-id.js';
import { checked, MAX_NAME_LENGTH, name, text } from '../shared/input.js';
import { contains } from './search.js';

/** Part of a cache key, so it has only what narrows or widens the list. */
export interface Filter {
  phase?: Phase;
  externalId?: string;
  search?: string;
  includeUnlisted?: true;
  seriesId?: string;
}

const texts = z.object({
  externalId: name.nullish(),
  search: text(MAX_NAME_LENGTH, z.string().trim()).nullish(),
});

/** It asks who is calling only when it must, as that makes the answer private. */
export function checkedFilter(
  given: ListFilter | null | undefined,
  caller: () => Caller | null,
): Filter | undefined {
  if (!given) return undefined;
  const restricted = typeof given.search === 'string' ? 'search' : given.includeUnlisted && 'includeUnlisted';
  if (restricted && !hasRole(caller(), 'admin'))
    throw forbidden(`filter.${restricted} needs a token whose roles include "admin".`);
  const entries = Object.entries({ ...given, ...checked(texts, given, 'filter') }).filter(
    ([, value]) => value,
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** All but the phase, as conditions on `activity` or `product`. */
export function conditions(titleColumn: string, filter: Filter = {}): Sql[] {
  const { externalId, search, includeUnlisted, seriesId } = filter;
  return [
    !includeUnlisted && sql`not unlisted`,
    externalId && hasExternalId(externalId),
    seriesId && sql`series_id = ${seriesId}`,
    search && contains(titleColumn, search),
  ].filter((condition) => typeof condition === 'object');
}

// A sale's `requires`, between the API and its three columns. The inventory judges claims by them.
import { z } from 'zod';
import { canonicalUuid, type Query, sql } from '../../adapters/public.js';
import type { Requirements } from '../generated/types.js';
import type { SaleRequirements } from '../model/columns.js';
import { name } from './input.js';

export const requirements = z
  .object({ code: z.boolean(), role: name.nullish(), productId: z.string().nullish() })
  .nullish();

type Given = z.infer<typeof requirements>;

/** The columns to write, which are none if `requires` was left out. It gives null if no such product exists. */
export async function requirementColumns(
  query: Query,
  given: Given,
): Promise<Partial<SaleRequirements> | null> {
  if (given === undefined) return {};
  const { code = false, role = null, productId = null } = given ?? {};
  const requiresProductId = productId && canonicalUuid(productId);
  if (productId !== null) {
    const found = requiresProductId
      ? await query(sql`select from product where id = ${requiresProductId}`)
      : [];
    if (found.length === 0) return null;
  }
  return { requiresCode: code, requiresRole: role, requiresProductId };
}

export const requirementsOf = (sale: SaleRequirements): Requirements => ({
  code: sale.requiresCode,
  role: sale.requiresRole,
  productId: sale.requiresProductId,
});

// Gives each transaction a batcher of its own. Prisma would otherwise send one request's `findUnique` in another's transaction.
import type { CustomTypesConfig } from 'pg';

/** Gathers a Prisma client's requests, and sends all of one tick in the async context of the first. */
export interface PrismaBatcher {
  options: unknown;
  request(request: unknown): Promise<unknown>;
}

/** A client shares it with the clients that extend it, and with its transactions. */
export function batcherOf(client: unknown): PrismaBatcher | undefined {
  const batcher = (client as { _requestHandler?: { dataloader?: Partial<PrismaBatcher> } } | null)
    ?._requestHandler?.dataloader;
  return batcher?.options && batcher.request ? (batcher as PrismaBatcher) : undefined;
}

export const newBatcherLike = (batcher: PrismaBatcher): PrismaBatcher =>
  new (batcher.constructor as new (options: unknown) => PrismaBatcher)(batcher.options);

const MONEY_OID = 790;

/** Prisma's adapter does not name itself, but its statements bring parsers that cut the sign off money. */
export function isPrismaStatement(config: unknown): boolean {
  const { rowMode, types } = (config ?? {}) as { rowMode?: string; types?: CustomTypesConfig };
  if (rowMode !== 'array' || !types) return false;
  try {
    return (types.getTypeParser(MONEY_OID, 'text') as (text: string) => unknown)('#1') === '1';
  } catch {
    return false;
  }
}

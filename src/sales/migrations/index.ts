import type { MigrationObject } from '@mikro-orm/postgresql';
import { Initial } from './0001-initial.js';
import { BulkDeletes } from './0002-bulk-deletes.js';
import { WholeSale } from './0003-whole-sale.js';
import { ComposedText } from './0004-composed-text.js';
import { DrawsInSteps } from './0005-draws-in-steps.js';
import { RulesOfSale } from './0006-rules-of-sale.js';

/** In the order they run. Listed, not found by a glob, so that they are the same from src, dist or a bundle. */
export const migrations: MigrationObject[] = [
  { name: '0001-initial', class: Initial },
  { name: '0002-bulk-deletes', class: BulkDeletes },
  { name: '0003-whole-sale', class: WholeSale },
  { name: '0004-composed-text', class: ComposedText },
  { name: '0005-draws-in-steps', class: DrawsInSteps },
  { name: '0006-rules-of-sale', class: RulesOfSale },
];

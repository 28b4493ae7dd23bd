import { EntitySchema, type OptionalProps } from '@mikro-orm/postgresql';
import { createdAtColumn, idColumn, parentColumn } from './columns.js';

/** It is written only under the lock of its sale's counter, and deleted only with its sale. */
export interface Code {
  [OptionalProps]?: 'uses' | 'used' | 'createdAt';
  id: string;
  /** The same as whichever of the next two is set. */
  saleId: string;
  activityId: string | null;
  skuId: string | null;
  /** From `digestOf`. A claim finds its code by this. */
  digest: Buffer;
  /** A secret, as the admin first typed it. */
  code: string;
  uses: number;
  used: number;
  createdAt: Date;
}

const sale = { kind: 'm:1', ...parentColumn, nullable: true, index: true } as const;

export const Code = new EntitySchema<Code>({
  name: 'Code',
  tableName: 'sale_code',
  properties: {
    id: idColumn,
    saleId: { type: 'uuid' },
    activityId: { ...sale, entity: 'Activity', fieldName: 'activity_id' },
    skuId: { ...sale, entity: 'Sku', fieldName: 'sku_id' },
    digest: { type: 'blob' },
    code: { type: 'text' },
    uses: { type: 'integer', default: 1 },
    used: { type: 'integer', default: 0 },
    createdAt: createdAtColumn,
  },
});

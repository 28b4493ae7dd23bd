import { EntitySchema, type OptionalProps } from '@mikro-orm/postgresql';
import { createdAtColumn } from './columns.js';

/** An activity or a SKU has this row from when it is called off until its last person has been cancelled. */
export interface CallOff {
  [OptionalProps]?: 'createdAt';
  saleId: string;
  createdAt: Date;
}

export const CallOff = new EntitySchema<CallOff>({
  name: 'CallOff',
  properties: { saleId: { type: 'uuid', primary: true }, createdAt: createdAtColumn },
});

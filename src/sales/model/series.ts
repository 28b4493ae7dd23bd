import { EntitySchema, type OptionalProps } from '@mikro-orm/postgresql';
import { createdAtColumn, idColumn } from './columns.js';

export interface Series {
  [OptionalProps]?: 'limitedAt' | 'createdAt';
  id: string;
  title: string;
  perUserLimit: number;
  /** When the limit was last set, or an activity last moved in. Registrations from before may exceed it. */
  limitedAt: Date;
  createdAt: Date;
}

export const Series = new EntitySchema<Series>({
  name: 'Series',
  properties: {
    id: idColumn,
    title: { type: 'text' },
    perUserLimit: { type: 'integer' },
    limitedAt: createdAtColumn,
    createdAt: createdAtColumn,
  },
});

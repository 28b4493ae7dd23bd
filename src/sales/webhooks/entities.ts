import { EntitySchema } from '@mikro-orm/postgresql';
import { type Contact, contactColumns, instantColumn, optionalText } from '../model/columns.js';

interface Cursor {
  /** A receiver's name. */
  receiver: string;
  /** Stands for its latest URL, which may hold a secret and is not stored. */
  address: string | null;
  deliveredThrough: bigint;
  /** In a row, of the next event. */
  failures: number;
  lastFailure: string | null;
  /** `infinity` after a 410. */
  retryAt: Date | null;
}

export const WebhookCursor = new EntitySchema<Cursor>({
  name: 'WebhookCursor',
  properties: {
    receiver: { type: 'text', primary: true },
    address: optionalText,
    deliveredThrough: { type: 'bigint' },
    failures: { type: 'integer', default: 0 },
    lastFailure: optionalText,
    retryAt: { ...instantColumn, nullable: true },
  },
});

interface DeletedSubject extends Contact {
  subjectId: string;
  userId: string;
  lastEventAt: Date;
  /** This and the next three are set only for an order. */
  quantity: number | null;
  unitPriceCents: number | null;
  currency: string | null;
  reference: string | null;
}

/** What webhooks say of a deleted registration, order or entry, for as long as one of its events is kept. */
export const WebhookContact = new EntitySchema<DeletedSubject>({
  name: 'WebhookContact',
  properties: {
    subjectId: { type: 'uuid', primary: true },
    userId: { type: 'text', index: true },
    ...contactColumns,
    lastEventAt: { ...instantColumn, index: true },
    quantity: { type: 'integer', nullable: true },
    unitPriceCents: { type: 'integer', nullable: true },
    currency: optionalText,
    reference: optionalText,
  },
});

// `export type SkuValue` says what the resolvers of `Sku` get as their parent. Codegen finds these by their names.
import type { Plain } from '../../adapters/public.js';
import type { Activity, Registration } from './activities.js';
import type { Product, Sku } from './catalog.js';
import type { Code } from './codes.js';
import type { Order } from './orders.js';
import type { Asking, Question } from './questions.js';
import type { Series } from './series.js';
import type { Waitlist, WaitlistEntry } from './waitlists.js';

export type ViewerValue = { id: string; userId: string };
export type ActivityValue = Omit<Plain<Activity>, keyof Asking>;
export type QuestionValue = Omit<Question, 'choices'> & { owner: 'activity' | 'product'; ownerId: string };
export type RegistrationValue = Plain<Registration>;
export type SeriesValue = Plain<Series>;
export type ProductValue = Omit<Plain<Product>, keyof Asking>;
export type CodeValue = Pick<Code, 'id' | 'code' | 'uses' | 'used'>;
export type SkuValue = Plain<Sku>;
export type OrderValue = Plain<Order>;
export type WaitlistEntryValue = Plain<WaitlistEntry>;

export interface WaitlistValue {
  id: string;
  saleId: string;
  mode: Waitlist['mode'];
  waiting: number;
  drawCommitment: string | null;
  drawSeed: string | null;
  drawnCount: number;
}

export interface EventValue {
  /** Its position in the feed. */
  number: number;
  id: string;
  type: string;
  userId: string;
  subjectId: string;
  saleId: string;
  createdAt: string;
}

/** A mutation's result is stored and replayed, so it holds ids only. The payload loads the objects as they are by then. */
export type Payload<Id extends string> = { outcome: string } & { [Name in Id]?: string };

/** The rows that the mutation has just inserted. They are not stored with its result. */
type With<Row> = { made?: Row[] };

export type ActivityPayloadValue = Payload<'activityId'>;
export type RegistrationPayloadValue = Payload<'registrationId' | 'activityId'> & With<RegistrationValue>;
export type SeriesPayloadValue = Payload<'seriesId'>;
export type ProductPayloadValue = Payload<'productId'>;
export type SkuPayloadValue = Payload<'skuId'>;
export type OrderPayloadValue = Payload<'orderId' | 'skuId'> & With<OrderValue>;
export type OrdersPayloadValue = Payload<never> &
  With<OrderValue> & { orderIds?: string[]; refusedIndex?: number };
export type WaitlistPayloadValue = Payload<'entryId'>;
export type NodePayloadValue = Payload<
  'activityId' | 'productId' | 'skuId' | 'registrationId' | 'orderId' | 'entryId'
>;
export type ErasurePayloadValue = Payload<never>;

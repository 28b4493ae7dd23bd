// `export type SkuValue` says what the resolvers of `Sku` get as their parent. Codegen finds these by their names.
import type { Plain } from '../../adapters/public.js';
import type { Activity, Registration } from './activities.js';
import type { Product, Sku } from './catalog.js';
import type { Order } from './orders.js';
import type { Question } from './questions.js';
import type { Series } from './series.js';
import type { Waitlist, WaitlistEntry } from './waitlists.js';

export type ViewerValue = { userId: string };
export type ActivityValue = Omit<Plain<Activity>, 'questions'>;
export type QuestionValue = Omit<Question, 'choices'> & { activityId: string };
export type RegistrationValue = Plain<Registration>;
export type SeriesValue = Plain<Series>;
export type ProductValue = Plain<Product>;
export type SkuValue = Plain<Sku>;
export type OrderValue = Plain<Order>;
export type WaitlistEntryValue = Plain<WaitlistEntry>;

export interface WaitlistValue {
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

export type ActivityPayloadValue = Payload<'activityId'>;
export type RegistrationPayloadValue = Payload<'registrationId' | 'activityId'>;
export type SeriesPayloadValue = Payload<'seriesId'>;
export type ProductPayloadValue = Payload<'productId'>;
export type SkuPayloadValue = Payload<'skuId'>;
export type OrderPayloadValue = Payload<'orderId' | 'skuId'>;
export type OrdersPayloadValue = Payload<never> & { orderIds?: string[]; refusedIndex?: number };
export type WaitlistPayloadValue = Payload<'entryId'>;
export type ErasurePayloadValue = Payload<never>;

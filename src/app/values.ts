// What each type's resolvers get as their parent. codegen.ts maps the schema's types to these.
import type { Context } from './context.js';

type Loaded<Name extends keyof Context['loaders']> = NonNullable<
  Awaited<ReturnType<Context['loaders'][Name]['load']>>
>;

export type ActivityValue = Loaded<'activity'>;
export type RegistrationValue = Loaded<'registration'>;
export type ProductValue = Loaded<'product'>;
export type SkuValue = Loaded<'sku'>;
export type OrderValue = Loaded<'order'>;

export interface ViewerValue {
  userId: string;
}

export type {
  ActivityResult as ActivityPayloadValue,
  OrderResult as OrderPayloadValue,
  ProductResult as ProductPayloadValue,
  RegistrationResult as RegistrationPayloadValue,
  SkuResult as SkuPayloadValue,
} from './shared/results.js';

/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
export type AnswerInput = {
  readonly key: string;
  readonly value: string;
};

export type CreateActivityInput = {
  readonly capacity: number;
  readonly closesAt?: string | null | undefined;
  readonly description?: string;
  readonly externalId?: string | null | undefined;
  readonly opensAt?: string | null | undefined;
  readonly questions?: ReadonlyArray<QuestionInput> | null | undefined;
  readonly requires?: RequirementsInput | null | undefined;
  readonly seriesId?: string | number | null | undefined;
  readonly title: string;
  readonly unlisted?: boolean | null | undefined;
  readonly waitlist?: WaitlistMode | null | undefined;
};

export type CreateProductInput = {
  readonly capacity?: number | null | undefined;
  readonly description?: string;
  readonly entriesPerUser?: number | null | undefined;
  readonly externalId?: string | null | undefined;
  readonly name: string;
  readonly perUserLimit?: number | null | undefined;
  readonly questions?: ReadonlyArray<QuestionInput> | null | undefined;
  readonly skus?: ReadonlyArray<SkuInput>;
  readonly unlisted?: boolean | null | undefined;
};

export type CreateSeriesInput = {
  readonly perUserLimit: number;
  readonly title: string;
};

export type ListFilter = {
  readonly externalId?: string | null | undefined;
  readonly includeUnlisted?: boolean | null | undefined;
  readonly phase?: Phase | null | undefined;
  readonly search?: string | null | undefined;
};

export type OrderStatus =
  | 'CANCELLED'
  | 'CONFIRMED'
  | 'EXPIRED'
  | 'HELD';

export type Outcome =
  | 'ALREADY_CANCELLED'
  | 'ALREADY_CONFIRMED'
  | 'ALREADY_EXISTS'
  | 'ALREADY_REGISTERED'
  | 'ALREADY_WAITING'
  | 'CLOSED'
  | 'EXPIRED'
  | 'IN_USE'
  | 'LIMIT_REACHED'
  | 'NOT_ELIGIBLE'
  | 'NOT_FOUND'
  | 'NOT_OPEN'
  | 'NO_WAITLIST'
  | 'OK'
  | 'PAUSED'
  | 'PRICE_CHANGED'
  | 'SOLD_OUT';

export type PersonInput = {
  readonly email?: string | null | undefined;
  readonly name?: string | null | undefined;
  readonly userId: string;
};

export type Phase =
  | 'CURRENT'
  | 'PAST'
  | 'UPCOMING';

export type QuestionInput = {
  readonly choices?: ReadonlyArray<string>;
  readonly key: string;
  readonly label: string;
  readonly required?: boolean;
};

export type RegistrationStatus =
  | 'CANCELLED'
  | 'CONFIRMED';

export type RequirementsInput = {
  readonly code?: boolean;
  readonly productId?: string | number | null | undefined;
  readonly role?: string | null | undefined;
};

export type SaleStatus =
  | 'CLOSED'
  | 'OPEN'
  | 'PAUSED'
  | 'SOLD_OUT'
  | 'UPCOMING';

export type SkuInput = {
  readonly closesAt?: string | null | undefined;
  readonly currency?: string;
  readonly holdSeconds?: number;
  readonly name: string;
  readonly opensAt?: string | null | undefined;
  readonly perUserLimit?: number;
  readonly priceCents: number;
  readonly requires?: RequirementsInput | null | undefined;
  readonly stock: number;
  readonly waitlist?: WaitlistMode | null | undefined;
};

export type UpdateActivityInput = {
  readonly capacity?: number | null | undefined;
  readonly closesAt?: string | null | undefined;
  readonly description?: string | null | undefined;
  readonly externalId?: string | null | undefined;
  readonly opensAt?: string | null | undefined;
  readonly paused?: boolean | null | undefined;
  readonly questions?: ReadonlyArray<QuestionInput> | null | undefined;
  readonly requires?: RequirementsInput | null | undefined;
  readonly seriesId?: string | number | null | undefined;
  readonly title?: string | null | undefined;
  readonly unlisted?: boolean | null | undefined;
  readonly waitlist?: WaitlistMode | null | undefined;
};

export type UpdateProductInput = {
  readonly capacity?: number | null | undefined;
  readonly description?: string | null | undefined;
  readonly entriesPerUser?: number | null | undefined;
  readonly externalId?: string | null | undefined;
  readonly name?: string | null | undefined;
  readonly perUserLimit?: number | null | undefined;
  readonly questions?: ReadonlyArray<QuestionInput> | null | undefined;
  readonly unlisted?: boolean | null | undefined;
};

export type UpdateSeriesInput = {
  readonly perUserLimit?: number | null | undefined;
  readonly title?: string | null | undefined;
};

export type UpdateSkuInput = {
  readonly closesAt?: string | null | undefined;
  readonly holdSeconds?: number | null | undefined;
  readonly name?: string | null | undefined;
  readonly opensAt?: string | null | undefined;
  readonly paused?: boolean | null | undefined;
  readonly perUserLimit?: number | null | undefined;
  readonly priceCents?: number | null | undefined;
  readonly requires?: RequirementsInput | null | undefined;
  readonly waitlist?: WaitlistMode | null | undefined;
};

export type WaitlistMode =
  | 'DRAW'
  | 'IN_ORDER'
  | 'OFF';

export type WaitlistStatus =
  | 'LEFT'
  | 'SERVED'
  | 'SKIPPED'
  | 'WAITING';

export type PageFragment = { readonly hasNextPage: boolean, readonly endCursor: string | null };

export type AskedQuestionFragment = { readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> };

export type GivenAnswerFragment = { readonly key: string, readonly value: string };

export type SaleRequiresFragment = { readonly code: boolean, readonly role: string | null, readonly productId: string | null };

export type ActivitiesQueryVariables = Exact<{
  after?: string | null | undefined;
  filter: ListFilter;
}>;


export type ActivitiesQuery = { readonly activities: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly title: string, readonly status: SaleStatus, readonly opensAt: string, readonly unlisted: boolean, readonly capacity: number, readonly remaining: number, readonly calledOffAt: string | null, readonly waitlist: { readonly waiting: number } }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } };

export type ProductsQueryVariables = Exact<{
  after?: string | null | undefined;
  filter: ListFilter;
}>;


export type ProductsQuery = { readonly products: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly name: string, readonly unlisted: boolean, readonly capacity: number | null, readonly skus: ReadonlyArray<{ readonly calledOffAt: string | null, readonly stock: number, readonly held: number, readonly sold: number | null }> }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } };

export type ProductNamesQueryVariables = Exact<{
  id: string | number;
}>;


export type ProductNamesQuery = { readonly products: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly name: string }> }, readonly product: { readonly name: string } | null };

export type SeriesQueryVariables = Exact<{
  id: string | number;
}>;


export type SeriesQuery = { readonly series: { readonly title: string, readonly perUserLimit: number } | null };

export type AllSeriesQueryVariables = Exact<{
  first: number;
  after?: string | null | undefined;
}>;


export type AllSeriesQuery = { readonly allSeries: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly title: string, readonly perUserLimit: number }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } };

export type SettingsFragment = { readonly id: string, readonly title: string, readonly description: string, readonly status: SaleStatus, readonly opensAt: string, readonly closesAt: string | null, readonly capacity: number, readonly remaining: number, readonly paused: boolean, readonly unlisted: boolean, readonly externalId: string | null, readonly calledOffAt: string | null, readonly questions: ReadonlyArray<{ readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> }>, readonly formerQuestions: ReadonlyArray<{ readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> }> | null, readonly requires: { readonly code: boolean, readonly role: string | null, readonly productId: string | null }, readonly series: { readonly id: string, readonly title: string, readonly perUserLimit: number } | null, readonly waitlist: { readonly mode: WaitlistMode, readonly waiting: number } };

export type ActivityQueryVariables = Exact<{
  id: string | number;
}>;


export type ActivityQuery = { readonly activity: { readonly id: string, readonly title: string, readonly description: string, readonly status: SaleStatus, readonly opensAt: string, readonly closesAt: string | null, readonly capacity: number, readonly remaining: number, readonly paused: boolean, readonly unlisted: boolean, readonly externalId: string | null, readonly calledOffAt: string | null, readonly questions: ReadonlyArray<{ readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> }>, readonly formerQuestions: ReadonlyArray<{ readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> }> | null, readonly requires: { readonly code: boolean, readonly role: string | null, readonly productId: string | null }, readonly series: { readonly id: string, readonly title: string, readonly perUserLimit: number } | null, readonly waitlist: { readonly mode: WaitlistMode, readonly waiting: number } } | null };

export type SkuFragment = { readonly id: string, readonly name: string, readonly status: SaleStatus, readonly priceCents: number, readonly currency: string, readonly perUserLimit: number, readonly holdSeconds: number, readonly opensAt: string, readonly closesAt: string | null, readonly paused: boolean, readonly stock: number, readonly held: number, readonly sold: number | null, readonly writtenOff: number | null, readonly calledOffAt: string | null, readonly requires: { readonly code: boolean, readonly role: string | null, readonly productId: string | null }, readonly waitlist: { readonly mode: WaitlistMode, readonly waiting: number } };

export type SkuQueryVariables = Exact<{
  id: string | number;
}>;


export type SkuQuery = { readonly sku: { readonly id: string, readonly name: string, readonly status: SaleStatus, readonly priceCents: number, readonly currency: string, readonly perUserLimit: number, readonly holdSeconds: number, readonly opensAt: string, readonly closesAt: string | null, readonly paused: boolean, readonly stock: number, readonly held: number, readonly sold: number | null, readonly writtenOff: number | null, readonly calledOffAt: string | null, readonly requires: { readonly code: boolean, readonly role: string | null, readonly productId: string | null }, readonly waitlist: { readonly mode: WaitlistMode, readonly waiting: number } } | null };

export type ProductSettingsFragment = { readonly id: string, readonly name: string, readonly description: string, readonly perUserLimit: number | null, readonly capacity: number | null, readonly entriesPerUser: number | null, readonly unlisted: boolean, readonly externalId: string | null, readonly questions: ReadonlyArray<{ readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> }>, readonly formerQuestions: ReadonlyArray<{ readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> }> | null, readonly skus: ReadonlyArray<{ readonly id: string, readonly name: string, readonly status: SaleStatus, readonly priceCents: number, readonly currency: string, readonly perUserLimit: number, readonly holdSeconds: number, readonly opensAt: string, readonly closesAt: string | null, readonly paused: boolean, readonly stock: number, readonly held: number, readonly sold: number | null, readonly writtenOff: number | null, readonly calledOffAt: string | null, readonly requires: { readonly code: boolean, readonly role: string | null, readonly productId: string | null }, readonly waitlist: { readonly mode: WaitlistMode, readonly waiting: number } }> };

export type ProductQueryVariables = Exact<{
  id: string | number;
}>;


export type ProductQuery = { readonly product: { readonly id: string, readonly name: string, readonly description: string, readonly perUserLimit: number | null, readonly capacity: number | null, readonly entriesPerUser: number | null, readonly unlisted: boolean, readonly externalId: string | null, readonly questions: ReadonlyArray<{ readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> }>, readonly formerQuestions: ReadonlyArray<{ readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> }> | null, readonly skus: ReadonlyArray<{ readonly id: string, readonly name: string, readonly status: SaleStatus, readonly priceCents: number, readonly currency: string, readonly perUserLimit: number, readonly holdSeconds: number, readonly opensAt: string, readonly closesAt: string | null, readonly paused: boolean, readonly stock: number, readonly held: number, readonly sold: number | null, readonly writtenOff: number | null, readonly calledOffAt: string | null, readonly requires: { readonly code: boolean, readonly role: string | null, readonly productId: string | null }, readonly waitlist: { readonly mode: WaitlistMode, readonly waiting: number } }> } | null };

export type RegistrationsQueryVariables = Exact<{
  id: string | number;
  status?: RegistrationStatus | null | undefined;
  search?: string | null | undefined;
  after?: string | null | undefined;
}>;


export type RegistrationsQuery = { readonly activity: { readonly registrations: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly userId: string, readonly name: string | null, readonly email: string | null, readonly status: RegistrationStatus, readonly createdAt: string, readonly answers: ReadonlyArray<{ readonly key: string, readonly value: string }> }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } | null } | null };

export type ListedOrderFragment = { readonly id: string, readonly userId: string, readonly name: string | null, readonly email: string | null, readonly status: OrderStatus, readonly createdAt: string, readonly expiresAt: string | null, readonly confirmedAt: string | null, readonly quantity: number, readonly unitPriceCents: number, readonly currency: string, readonly reference: string | null, readonly answers: ReadonlyArray<{ readonly key: string, readonly value: string }> };

export type OrdersQueryVariables = Exact<{
  id: string | number;
  status?: OrderStatus | null | undefined;
  search?: string | null | undefined;
  after?: string | null | undefined;
}>;


export type OrdersQuery = { readonly sku: { readonly orders: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly userId: string, readonly name: string | null, readonly email: string | null, readonly status: OrderStatus, readonly createdAt: string, readonly expiresAt: string | null, readonly confirmedAt: string | null, readonly quantity: number, readonly unitPriceCents: number, readonly currency: string, readonly reference: string | null, readonly answers: ReadonlyArray<{ readonly key: string, readonly value: string }> }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } | null } | null };

export type EntriesFragment = { readonly removedIds: ReadonlyArray<string>, readonly entries: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly userId: string, readonly name: string | null, readonly email: string | null, readonly status: WaitlistStatus, readonly createdAt: string, readonly position: number | null, readonly answers: ReadonlyArray<{ readonly key: string, readonly value: string }> }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } | null };

export type EntriesQueryVariables = Exact<{
  id: string | number;
  status?: WaitlistStatus | null | undefined;
  search?: string | null | undefined;
  after?: string | null | undefined;
}>;


export type EntriesQuery = { readonly node:
    | { readonly waitlist: { readonly removedIds: ReadonlyArray<string>, readonly entries: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly userId: string, readonly name: string | null, readonly email: string | null, readonly status: WaitlistStatus, readonly createdAt: string, readonly position: number | null, readonly answers: ReadonlyArray<{ readonly key: string, readonly value: string }> }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } | null } }
    | { readonly waitlist: { readonly removedIds: ReadonlyArray<string>, readonly entries: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly userId: string, readonly name: string | null, readonly email: string | null, readonly status: WaitlistStatus, readonly createdAt: string, readonly position: number | null, readonly answers: ReadonlyArray<{ readonly key: string, readonly value: string }> }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } | null } }
    | Record<PropertyKey, never>
   | null };

export type AnswersQueryVariables = Exact<{
  id: string | number;
}>;


export type AnswersQuery = { readonly node:
    | { readonly answers: ReadonlyArray<{ readonly key: string, readonly value: string }> }
    | { readonly answers: ReadonlyArray<{ readonly key: string, readonly value: string }> }
    | { readonly answers: ReadonlyArray<{ readonly key: string, readonly value: string }> }
    | Record<PropertyKey, never>
   | null };

export type CodeFragment = { readonly code: string, readonly uses: number, readonly used: number };

export type CodesQueryVariables = Exact<{
  id: string | number;
  after?: string | null | undefined;
}>;


export type CodesQuery = { readonly node:
    | { readonly codes: { readonly nodes: ReadonlyArray<{ readonly code: string, readonly uses: number, readonly used: number }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } | null }
    | { readonly codes: { readonly nodes: ReadonlyArray<{ readonly code: string, readonly uses: number, readonly used: number }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } | null }
    | Record<PropertyKey, never>
   | null };

export type WaitingMatchesFragment = { readonly entries: { readonly nodes: ReadonlyArray<{ readonly userId: string, readonly name: string | null, readonly email: string | null }>, readonly pageInfo: { readonly hasNextPage: boolean } } | null };

export type SearchActivitiesQueryVariables = Exact<{
  search: string;
  after?: string | null | undefined;
}>;


export type SearchActivitiesQuery = { readonly activities: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly title: string, readonly registrations: { readonly nodes: ReadonlyArray<{ readonly userId: string, readonly name: string | null, readonly email: string | null }>, readonly pageInfo: { readonly hasNextPage: boolean } } | null, readonly waitlist: { readonly entries: { readonly nodes: ReadonlyArray<{ readonly userId: string, readonly name: string | null, readonly email: string | null }>, readonly pageInfo: { readonly hasNextPage: boolean } } | null } }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } };

export type SearchProductsQueryVariables = Exact<{
  search: string;
  after?: string | null | undefined;
}>;


export type SearchProductsQuery = { readonly products: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly name: string, readonly skus: ReadonlyArray<{ readonly id: string, readonly name: string, readonly orders: { readonly nodes: ReadonlyArray<{ readonly userId: string, readonly name: string | null, readonly email: string | null }>, readonly pageInfo: { readonly hasNextPage: boolean } } | null, readonly waitlist: { readonly entries: { readonly nodes: ReadonlyArray<{ readonly userId: string, readonly name: string | null, readonly email: string | null }>, readonly pageInfo: { readonly hasNextPage: boolean } } | null } }> }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } };

export type CreateActivityMutationVariables = Exact<{
  key: string;
  input: CreateActivityInput;
}>;


export type CreateActivityMutation = { readonly result: { readonly outcome: Outcome, readonly replayed: boolean, readonly activity: { readonly id: string } | null } | null };

export type CreateProductMutationVariables = Exact<{
  key: string;
  input: CreateProductInput;
}>;


export type CreateProductMutation = { readonly result: { readonly outcome: Outcome, readonly replayed: boolean, readonly product: { readonly id: string } | null } | null };

export type UpdateActivityMutationVariables = Exact<{
  key: string;
  id: string | number;
  input: UpdateActivityInput;
}>;


export type UpdateActivityMutation = { readonly result: { readonly outcome: Outcome } | null };

export type DeleteActivityMutationVariables = Exact<{
  key: string;
  id: string | number;
}>;


export type DeleteActivityMutation = { readonly result: { readonly outcome: Outcome } | null };

export type CreateSeriesMutationVariables = Exact<{
  key: string;
  input: CreateSeriesInput;
}>;


export type CreateSeriesMutation = { readonly result: { readonly outcome: Outcome, readonly replayed: boolean } | null };

export type UpdateSeriesMutationVariables = Exact<{
  key: string;
  id: string | number;
  input: UpdateSeriesInput;
}>;


export type UpdateSeriesMutation = { readonly result: { readonly outcome: Outcome } | null };

export type DeleteSeriesMutationVariables = Exact<{
  key: string;
  id: string | number;
}>;


export type DeleteSeriesMutation = { readonly result: { readonly outcome: Outcome } | null };

export type UpdateProductMutationVariables = Exact<{
  key: string;
  id: string | number;
  input: UpdateProductInput;
}>;


export type UpdateProductMutation = { readonly result: { readonly outcome: Outcome } | null };

export type DeleteProductMutationVariables = Exact<{
  key: string;
  id: string | number;
}>;


export type DeleteProductMutation = { readonly result: { readonly outcome: Outcome } | null };

export type AddSkuMutationVariables = Exact<{
  key: string;
  productId: string | number;
  input: SkuInput;
}>;


export type AddSkuMutation = { readonly result: { readonly outcome: Outcome, readonly replayed: boolean } | null };

export type UpdateSkuMutationVariables = Exact<{
  key: string;
  id: string | number;
  input: UpdateSkuInput;
}>;


export type UpdateSkuMutation = { readonly result: { readonly outcome: Outcome } | null };

export type AdjustStockMutationVariables = Exact<{
  key: string;
  skuId: string | number;
  delta: number;
}>;


export type AdjustStockMutation = { readonly result: { readonly outcome: Outcome, readonly replayed: boolean } | null };

export type CancelRegistrationMutationVariables = Exact<{
  key: string;
  id: string | number;
}>;


export type CancelRegistrationMutation = { readonly result: { readonly outcome: Outcome } | null };

export type LeaveWaitlistMutationVariables = Exact<{
  key: string;
  id: string | number;
}>;


export type LeaveWaitlistMutation = { readonly result: { readonly outcome: Outcome } | null };

export type ConfirmOrderMutationVariables = Exact<{
  key: string;
  id: string | number;
  revive: boolean;
  reference?: string | null | undefined;
}>;


export type ConfirmOrderMutation = { readonly result: { readonly outcome: Outcome } | null };

export type CancelOrderMutationVariables = Exact<{
  key: string;
  id: string | number;
  onlyIfHeld: boolean;
  restock: boolean;
}>;


export type CancelOrderMutation = { readonly result: { readonly outcome: Outcome } | null };

export type EraseUserMutationVariables = Exact<{
  key: string;
  userId: string;
}>;


export type EraseUserMutation = { readonly result: { readonly outcome: Outcome } | null };

export type DeleteSkuMutationVariables = Exact<{
  key: string;
  id: string | number;
}>;


export type DeleteSkuMutation = { readonly result: { readonly outcome: Outcome } | null };

export type CallOffMutationVariables = Exact<{
  key: string;
  id: string | number;
}>;


export type CallOffMutation = { readonly result: { readonly outcome: Outcome } | null };

export type SetCodesMutationVariables = Exact<{
  key: string;
  id: string | number;
  codes: ReadonlyArray<string> | string;
  uses: number;
}>;


export type SetCodesMutation = { readonly result: { readonly outcome: Outcome } | null };

export type UpdateAnswersMutationVariables = Exact<{
  key: string;
  id: string | number;
  answers: ReadonlyArray<AnswerInput> | AnswerInput;
}>;


export type UpdateAnswersMutation = { readonly result: { readonly outcome: Outcome } | null };

export type RegisterMutationVariables = Exact<{
  key: string;
  id: string | number;
  for: PersonInput;
  answers: ReadonlyArray<AnswerInput> | AnswerInput;
}>;


export type RegisterMutation = { readonly result: { readonly outcome: Outcome } | null };

export type PlaceOrderMutationVariables = Exact<{
  key: string;
  id: string | number;
  quantity: number;
  for: PersonInput;
  answers: ReadonlyArray<AnswerInput> | AnswerInput;
}>;


export type PlaceOrderMutation = { readonly result: { readonly outcome: Outcome, readonly replayed: boolean, readonly order: { readonly id: string } | null } | null };

export class TypedDocumentString<TResult, TVariables>
  extends String
  implements DocumentTypeDecoration<TResult, TVariables>
{
  __apiType?: NonNullable<DocumentTypeDecoration<TResult, TVariables>['__apiType']>;
  private value: string;
  public __meta__?: Record<string, any> | undefined;

  constructor(value: string, __meta__?: Record<string, any> | undefined) {
    super(value);
    this.value = value;
    this.__meta__ = __meta__;
  }

  override toString(): string & DocumentTypeDecoration<TResult, TVariables> {
    return this.value;
  }
}
export const AskedQuestionFragmentDoc = new TypedDocumentString(`
    fragment AskedQuestion on Question {
  key
  label
  required
  choices
}
    `, {"fragmentName":"AskedQuestion"}) as unknown as TypedDocumentString<AskedQuestionFragment, unknown>;
export const SaleRequiresFragmentDoc = new TypedDocumentString(`
    fragment SaleRequires on Requirements {
  code
  role
  productId
}
    `, {"fragmentName":"SaleRequires"}) as unknown as TypedDocumentString<SaleRequiresFragment, unknown>;
export const SettingsFragmentDoc = new TypedDocumentString(`
    fragment Settings on Activity {
  id
  title
  description
  status
  opensAt
  closesAt
  capacity
  remaining
  paused
  unlisted
  externalId
  questions {
    ...AskedQuestion
  }
  formerQuestions {
    ...AskedQuestion
  }
  calledOffAt
  requires {
    ...SaleRequires
  }
  series {
    id
    title
    perUserLimit
  }
  waitlist {
    mode
    waiting
  }
}
    fragment AskedQuestion on Question {
  key
  label
  required
  choices
}
fragment SaleRequires on Requirements {
  code
  role
  productId
}`, {"fragmentName":"Settings"}) as unknown as TypedDocumentString<SettingsFragment, unknown>;
export const SkuFragmentDoc = new TypedDocumentString(`
    fragment Sku on Sku {
  id
  name
  status
  priceCents
  currency
  perUserLimit
  holdSeconds
  opensAt
  closesAt
  paused
  stock
  held
  sold
  writtenOff
  calledOffAt
  requires {
    ...SaleRequires
  }
  waitlist {
    mode
    waiting
  }
}
    fragment SaleRequires on Requirements {
  code
  role
  productId
}`, {"fragmentName":"Sku"}) as unknown as TypedDocumentString<SkuFragment, unknown>;
export const ProductSettingsFragmentDoc = new TypedDocumentString(`
    fragment ProductSettings on Product {
  id
  name
  description
  perUserLimit
  capacity
  entriesPerUser
  unlisted
  externalId
  questions {
    ...AskedQuestion
  }
  formerQuestions {
    ...AskedQuestion
  }
  skus {
    ...Sku
  }
}
    fragment AskedQuestion on Question {
  key
  label
  required
  choices
}
fragment SaleRequires on Requirements {
  code
  role
  productId
}
fragment Sku on Sku {
  id
  name
  status
  priceCents
  currency
  perUserLimit
  holdSeconds
  opensAt
  closesAt
  paused
  stock
  held
  sold
  writtenOff
  calledOffAt
  requires {
    ...SaleRequires
  }
  waitlist {
    mode
    waiting
  }
}`, {"fragmentName":"ProductSettings"}) as unknown as TypedDocumentString<ProductSettingsFragment, unknown>;
export const GivenAnswerFragmentDoc = new TypedDocumentString(`
    fragment GivenAnswer on Answer {
  key
  value
}
    `, {"fragmentName":"GivenAnswer"}) as unknown as TypedDocumentString<GivenAnswerFragment, unknown>;
export const ListedOrderFragmentDoc = new TypedDocumentString(`
    fragment ListedOrder on Order {
  id
  userId
  name
  email
  status
  createdAt
  answers {
    ...GivenAnswer
  }
  expiresAt
  confirmedAt
  quantity
  unitPriceCents
  currency
  reference
}
    fragment GivenAnswer on Answer {
  key
  value
}`, {"fragmentName":"ListedOrder"}) as unknown as TypedDocumentString<ListedOrderFragment, unknown>;
export const PageFragmentDoc = new TypedDocumentString(`
    fragment Page on PageInfo {
  hasNextPage
  endCursor
}
    `, {"fragmentName":"Page"}) as unknown as TypedDocumentString<PageFragment, unknown>;
export const EntriesFragmentDoc = new TypedDocumentString(`
    fragment Entries on Waitlist {
  removedIds
  entries(status: $status, search: $search, after: $after) {
    nodes {
      id
      userId
      name
      email
      status
      createdAt
      answers {
        ...GivenAnswer
      }
      position
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment Page on PageInfo {
  hasNextPage
  endCursor
}
fragment GivenAnswer on Answer {
  key
  value
}`, {"fragmentName":"Entries"}) as unknown as TypedDocumentString<EntriesFragment, unknown>;
export const CodeFragmentDoc = new TypedDocumentString(`
    fragment Code on Code {
  code
  uses
  used
}
    `, {"fragmentName":"Code"}) as unknown as TypedDocumentString<CodeFragment, unknown>;
export const WaitingMatchesFragmentDoc = new TypedDocumentString(`
    fragment WaitingMatches on Waitlist {
  entries(first: 10, search: $search) {
    nodes {
      userId
      name
      email
    }
    pageInfo {
      hasNextPage
    }
  }
}
    `, {"fragmentName":"WaitingMatches"}) as unknown as TypedDocumentString<WaitingMatchesFragment, unknown>;
export const ActivitiesDocument = new TypedDocumentString(`
    query Activities($after: String, $filter: ListFilter!) {
  activities(after: $after, filter: $filter) {
    nodes {
      id
      title
      status
      opensAt
      unlisted
      capacity
      remaining
      calledOffAt
      waitlist {
        waiting
      }
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<ActivitiesQuery, ActivitiesQueryVariables>;
export const ProductsDocument = new TypedDocumentString(`
    query Products($after: String, $filter: ListFilter!) {
  products(after: $after, filter: $filter) {
    nodes {
      id
      name
      unlisted
      capacity
      skus {
        calledOffAt
        stock
        held
        sold
      }
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<ProductsQuery, ProductsQueryVariables>;
export const ProductNamesDocument = new TypedDocumentString(`
    query ProductNames($id: ID!) {
  products(first: 100, filter: {includeUnlisted: true}) {
    nodes {
      id
      name
    }
  }
  product(id: $id) {
    name
  }
}
    `) as unknown as TypedDocumentString<ProductNamesQuery, ProductNamesQueryVariables>;
export const SeriesDocument = new TypedDocumentString(`
    query Series($id: ID!) {
  series(id: $id) {
    title
    perUserLimit
  }
}
    `) as unknown as TypedDocumentString<SeriesQuery, SeriesQueryVariables>;
export const AllSeriesDocument = new TypedDocumentString(`
    query AllSeries($first: Int!, $after: String) {
  allSeries(first: $first, after: $after) {
    nodes {
      id
      title
      perUserLimit
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment Page on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<AllSeriesQuery, AllSeriesQueryVariables>;
export const ActivityDocument = new TypedDocumentString(`
    query Activity($id: ID!) {
  activity(id: $id) {
    ...Settings
  }
}
    fragment AskedQuestion on Question {
  key
  label
  required
  choices
}
fragment SaleRequires on Requirements {
  code
  role
  productId
}
fragment Settings on Activity {
  id
  title
  description
  status
  opensAt
  closesAt
  capacity
  remaining
  paused
  unlisted
  externalId
  questions {
    ...AskedQuestion
  }
  formerQuestions {
    ...AskedQuestion
  }
  calledOffAt
  requires {
    ...SaleRequires
  }
  series {
    id
    title
    perUserLimit
  }
  waitlist {
    mode
    waiting
  }
}`) as unknown as TypedDocumentString<ActivityQuery, ActivityQueryVariables>;
export const SkuDocument = new TypedDocumentString(`
    query Sku($id: ID!) {
  sku(id: $id) {
    ...Sku
  }
}
    fragment SaleRequires on Requirements {
  code
  role
  productId
}
fragment Sku on Sku {
  id
  name
  status
  priceCents
  currency
  perUserLimit
  holdSeconds
  opensAt
  closesAt
  paused
  stock
  held
  sold
  writtenOff
  calledOffAt
  requires {
    ...SaleRequires
  }
  waitlist {
    mode
    waiting
  }
}`) as unknown as TypedDocumentString<SkuQuery, SkuQueryVariables>;
export const ProductDocument = new TypedDocumentString(`
    query Product($id: ID!) {
  product(id: $id) {
    ...ProductSettings
  }
}
    fragment AskedQuestion on Question {
  key
  label
  required
  choices
}
fragment SaleRequires on Requirements {
  code
  role
  productId
}
fragment Sku on Sku {
  id
  name
  status
  priceCents
  currency
  perUserLimit
  holdSeconds
  opensAt
  closesAt
  paused
  stock
  held
  sold
  writtenOff
  calledOffAt
  requires {
    ...SaleRequires
  }
  waitlist {
    mode
    waiting
  }
}
fragment ProductSettings on Product {
  id
  name
  description
  perUserLimit
  capacity
  entriesPerUser
  unlisted
  externalId
  questions {
    ...AskedQuestion
  }
  formerQuestions {
    ...AskedQuestion
  }
  skus {
    ...Sku
  }
}`) as unknown as TypedDocumentString<ProductQuery, ProductQueryVariables>;
export const RegistrationsDocument = new TypedDocumentString(`
    query Registrations($id: ID!, $status: RegistrationStatus, $search: String, $after: String) {
  activity(id: $id) {
    registrations(status: $status, search: $search, after: $after) {
      nodes {
        id
        userId
        name
        email
        status
        createdAt
        answers {
          ...GivenAnswer
        }
      }
      pageInfo {
        ...Page
      }
    }
  }
}
    fragment Page on PageInfo {
  hasNextPage
  endCursor
}
fragment GivenAnswer on Answer {
  key
  value
}`) as unknown as TypedDocumentString<RegistrationsQuery, RegistrationsQueryVariables>;
export const OrdersDocument = new TypedDocumentString(`
    query Orders($id: ID!, $status: OrderStatus, $search: String, $after: String) {
  sku(id: $id) {
    orders(status: $status, search: $search, after: $after) {
      nodes {
        ...ListedOrder
      }
      pageInfo {
        ...Page
      }
    }
  }
}
    fragment Page on PageInfo {
  hasNextPage
  endCursor
}
fragment GivenAnswer on Answer {
  key
  value
}
fragment ListedOrder on Order {
  id
  userId
  name
  email
  status
  createdAt
  answers {
    ...GivenAnswer
  }
  expiresAt
  confirmedAt
  quantity
  unitPriceCents
  currency
  reference
}`) as unknown as TypedDocumentString<OrdersQuery, OrdersQueryVariables>;
export const EntriesDocument = new TypedDocumentString(`
    query Entries($id: ID!, $status: WaitlistStatus, $search: String, $after: String) {
  node(id: $id) {
    ... on Activity {
      waitlist {
        ...Entries
      }
    }
    ... on Sku {
      waitlist {
        ...Entries
      }
    }
  }
}
    fragment Page on PageInfo {
  hasNextPage
  endCursor
}
fragment GivenAnswer on Answer {
  key
  value
}
fragment Entries on Waitlist {
  removedIds
  entries(status: $status, search: $search, after: $after) {
    nodes {
      id
      userId
      name
      email
      status
      createdAt
      answers {
        ...GivenAnswer
      }
      position
    }
    pageInfo {
      ...Page
    }
  }
}`) as unknown as TypedDocumentString<EntriesQuery, EntriesQueryVariables>;
export const AnswersDocument = new TypedDocumentString(`
    query Answers($id: ID!) {
  node(id: $id) {
    ... on Registration {
      answers {
        ...GivenAnswer
      }
    }
    ... on Order {
      answers {
        ...GivenAnswer
      }
    }
    ... on WaitlistEntry {
      answers {
        ...GivenAnswer
      }
    }
  }
}
    fragment GivenAnswer on Answer {
  key
  value
}`) as unknown as TypedDocumentString<AnswersQuery, AnswersQueryVariables>;
export const CodesDocument = new TypedDocumentString(`
    query Codes($id: ID!, $after: String) {
  node(id: $id) {
    ... on Activity {
      codes(after: $after) {
        nodes {
          ...Code
        }
        pageInfo {
          ...Page
        }
      }
    }
    ... on Sku {
      codes(after: $after) {
        nodes {
          ...Code
        }
        pageInfo {
          ...Page
        }
      }
    }
  }
}
    fragment Page on PageInfo {
  hasNextPage
  endCursor
}
fragment Code on Code {
  code
  uses
  used
}`) as unknown as TypedDocumentString<CodesQuery, CodesQueryVariables>;
export const SearchActivitiesDocument = new TypedDocumentString(`
    query SearchActivities($search: String!, $after: String) {
  activities(first: 20, after: $after, filter: {includeUnlisted: true}) {
    nodes {
      id
      title
      registrations(first: 10, search: $search) {
        nodes {
          userId
          name
          email
        }
        pageInfo {
          hasNextPage
        }
      }
      waitlist {
        ...WaitingMatches
      }
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment Page on PageInfo {
  hasNextPage
  endCursor
}
fragment WaitingMatches on Waitlist {
  entries(first: 10, search: $search) {
    nodes {
      userId
      name
      email
    }
    pageInfo {
      hasNextPage
    }
  }
}`) as unknown as TypedDocumentString<SearchActivitiesQuery, SearchActivitiesQueryVariables>;
export const SearchProductsDocument = new TypedDocumentString(`
    query SearchProducts($search: String!, $after: String) {
  products(first: 5, after: $after, filter: {includeUnlisted: true}) {
    nodes {
      id
      name
      skus {
        id
        name
        orders(first: 10, search: $search) {
          nodes {
            userId
            name
            email
          }
          pageInfo {
            hasNextPage
          }
        }
        waitlist {
          ...WaitingMatches
        }
      }
    }
    pageInfo {
      ...Page
    }
  }
}
    fragment Page on PageInfo {
  hasNextPage
  endCursor
}
fragment WaitingMatches on Waitlist {
  entries(first: 10, search: $search) {
    nodes {
      userId
      name
      email
    }
    pageInfo {
      hasNextPage
    }
  }
}`) as unknown as TypedDocumentString<SearchProductsQuery, SearchProductsQueryVariables>;
export const CreateActivityDocument = new TypedDocumentString(`
    mutation CreateActivity($key: String!, $input: CreateActivityInput!) {
  result: createActivity(idempotencyKey: $key, input: $input) {
    outcome
    replayed
    activity {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<CreateActivityMutation, CreateActivityMutationVariables>;
export const CreateProductDocument = new TypedDocumentString(`
    mutation CreateProduct($key: String!, $input: CreateProductInput!) {
  result: createProduct(idempotencyKey: $key, input: $input) {
    outcome
    replayed
    product {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<CreateProductMutation, CreateProductMutationVariables>;
export const UpdateActivityDocument = new TypedDocumentString(`
    mutation UpdateActivity($key: String!, $id: ID!, $input: UpdateActivityInput!) {
  result: updateActivity(idempotencyKey: $key, id: $id, input: $input) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<UpdateActivityMutation, UpdateActivityMutationVariables>;
export const DeleteActivityDocument = new TypedDocumentString(`
    mutation DeleteActivity($key: String!, $id: ID!) {
  result: deleteActivity(idempotencyKey: $key, id: $id) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<DeleteActivityMutation, DeleteActivityMutationVariables>;
export const CreateSeriesDocument = new TypedDocumentString(`
    mutation CreateSeries($key: String!, $input: CreateSeriesInput!) {
  result: createSeries(idempotencyKey: $key, input: $input) {
    outcome
    replayed
  }
}
    `) as unknown as TypedDocumentString<CreateSeriesMutation, CreateSeriesMutationVariables>;
export const UpdateSeriesDocument = new TypedDocumentString(`
    mutation UpdateSeries($key: String!, $id: ID!, $input: UpdateSeriesInput!) {
  result: updateSeries(idempotencyKey: $key, id: $id, input: $input) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<UpdateSeriesMutation, UpdateSeriesMutationVariables>;
export const DeleteSeriesDocument = new TypedDocumentString(`
    mutation DeleteSeries($key: String!, $id: ID!) {
  result: deleteSeries(idempotencyKey: $key, id: $id) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<DeleteSeriesMutation, DeleteSeriesMutationVariables>;
export const UpdateProductDocument = new TypedDocumentString(`
    mutation UpdateProduct($key: String!, $id: ID!, $input: UpdateProductInput!) {
  result: updateProduct(idempotencyKey: $key, id: $id, input: $input) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<UpdateProductMutation, UpdateProductMutationVariables>;
export const DeleteProductDocument = new TypedDocumentString(`
    mutation DeleteProduct($key: String!, $id: ID!) {
  result: deleteProduct(idempotencyKey: $key, id: $id) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<DeleteProductMutation, DeleteProductMutationVariables>;
export const AddSkuDocument = new TypedDocumentString(`
    mutation AddSku($key: String!, $productId: ID!, $input: SkuInput!) {
  result: addSku(idempotencyKey: $key, productId: $productId, input: $input) {
    outcome
    replayed
  }
}
    `) as unknown as TypedDocumentString<AddSkuMutation, AddSkuMutationVariables>;
export const UpdateSkuDocument = new TypedDocumentString(`
    mutation UpdateSku($key: String!, $id: ID!, $input: UpdateSkuInput!) {
  result: updateSku(idempotencyKey: $key, id: $id, input: $input) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<UpdateSkuMutation, UpdateSkuMutationVariables>;
export const AdjustStockDocument = new TypedDocumentString(`
    mutation AdjustStock($key: String!, $skuId: ID!, $delta: Int!) {
  result: adjustStock(idempotencyKey: $key, skuId: $skuId, delta: $delta) {
    outcome
    replayed
  }
}
    `) as unknown as TypedDocumentString<AdjustStockMutation, AdjustStockMutationVariables>;
export const CancelRegistrationDocument = new TypedDocumentString(`
    mutation CancelRegistration($key: String!, $id: ID!) {
  result: cancelRegistration(idempotencyKey: $key, id: $id) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<CancelRegistrationMutation, CancelRegistrationMutationVariables>;
export const LeaveWaitlistDocument = new TypedDocumentString(`
    mutation LeaveWaitlist($key: String!, $id: ID!) {
  result: leaveWaitlist(idempotencyKey: $key, id: $id) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<LeaveWaitlistMutation, LeaveWaitlistMutationVariables>;
export const ConfirmOrderDocument = new TypedDocumentString(`
    mutation ConfirmOrder($key: String!, $id: ID!, $revive: Boolean!, $reference: String) {
  result: confirmOrder(
    idempotencyKey: $key
    id: $id
    revive: $revive
    reference: $reference
  ) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<ConfirmOrderMutation, ConfirmOrderMutationVariables>;
export const CancelOrderDocument = new TypedDocumentString(`
    mutation CancelOrder($key: String!, $id: ID!, $onlyIfHeld: Boolean!, $restock: Boolean!) {
  result: cancelOrder(
    idempotencyKey: $key
    id: $id
    onlyIfHeld: $onlyIfHeld
    restock: $restock
  ) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<CancelOrderMutation, CancelOrderMutationVariables>;
export const EraseUserDocument = new TypedDocumentString(`
    mutation EraseUser($key: String!, $userId: String!) {
  result: eraseUser(idempotencyKey: $key, userId: $userId) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<EraseUserMutation, EraseUserMutationVariables>;
export const DeleteSkuDocument = new TypedDocumentString(`
    mutation DeleteSku($key: String!, $id: ID!) {
  result: deleteSku(idempotencyKey: $key, id: $id) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<DeleteSkuMutation, DeleteSkuMutationVariables>;
export const CallOffDocument = new TypedDocumentString(`
    mutation CallOff($key: String!, $id: ID!) {
  result: callOff(idempotencyKey: $key, id: $id) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<CallOffMutation, CallOffMutationVariables>;
export const SetCodesDocument = new TypedDocumentString(`
    mutation SetCodes($key: String!, $id: ID!, $codes: [String!]!, $uses: Int!) {
  result: setCodes(idempotencyKey: $key, id: $id, codes: $codes, uses: $uses) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<SetCodesMutation, SetCodesMutationVariables>;
export const UpdateAnswersDocument = new TypedDocumentString(`
    mutation UpdateAnswers($key: String!, $id: ID!, $answers: [AnswerInput!]!) {
  result: updateAnswers(idempotencyKey: $key, id: $id, answers: $answers) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<UpdateAnswersMutation, UpdateAnswersMutationVariables>;
export const RegisterDocument = new TypedDocumentString(`
    mutation Register($key: String!, $id: ID!, $for: PersonInput!, $answers: [AnswerInput!]!) {
  result: register(
    idempotencyKey: $key
    activityId: $id
    for: $for
    answers: $answers
  ) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<RegisterMutation, RegisterMutationVariables>;
export const PlaceOrderDocument = new TypedDocumentString(`
    mutation PlaceOrder($key: String!, $id: ID!, $quantity: Int!, $for: PersonInput!, $answers: [AnswerInput!]!) {
  result: placeOrder(
    idempotencyKey: $key
    skuId: $id
    quantity: $quantity
    for: $for
    answers: $answers
  ) {
    outcome
    replayed
    order {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<PlaceOrderMutation, PlaceOrderMutationVariables>;
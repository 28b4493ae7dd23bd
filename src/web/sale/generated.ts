/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
export type AnswerInput = {
  readonly key: string;
  readonly value: string;
};

export type OrderItemInput = {
  readonly answers?: ReadonlyArray<AnswerInput> | null | undefined;
  readonly code?: string | null | undefined;
  readonly expectedPriceCents?: number | null | undefined;
  readonly quantity?: number;
  readonly skuId: string | number;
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

export type RegistrationStatus =
  | 'CANCELLED'
  | 'CONFIRMED';

export type SaleStatus =
  | 'CLOSED'
  | 'OPEN'
  | 'PAUSED'
  | 'SOLD_OUT'
  | 'UPCOMING';

export type WaitlistMode =
  | 'DRAW'
  | 'IN_ORDER'
  | 'OFF';

export type WaitlistStatus =
  | 'LEFT'
  | 'SERVED'
  | 'SKIPPED'
  | 'WAITING';

export type LineFragment = { readonly mode: WaitlistMode, readonly waiting: number, readonly drawCommitment: string | null, readonly drawSeed: string | null };

export type QuestionFragment = { readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> };

export type RequirementsFragment = { readonly code: boolean, readonly role: string | null, readonly productId: string | null };

export type ActivityFragment = { readonly id: string, readonly title: string, readonly description: string, readonly status: SaleStatus, readonly opensAt: string, readonly closesAt: string | null, readonly capacity: number, readonly remaining: number, readonly calledOffAt: string | null, readonly requires: { readonly code: boolean, readonly role: string | null, readonly productId: string | null }, readonly questions: ReadonlyArray<{ readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> }>, readonly series: { readonly title: string, readonly perUserLimit: number } | null, readonly waitlist: { readonly mode: WaitlistMode, readonly waiting: number, readonly drawCommitment: string | null, readonly drawSeed: string | null } };

export type ProductFragment = { readonly id: string, readonly name: string, readonly description: string, readonly perUserLimit: number | null, readonly entriesPerUser: number | null, readonly questions: ReadonlyArray<{ readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> }>, readonly skus: ReadonlyArray<{ readonly id: string, readonly name: string, readonly priceCents: number, readonly currency: string, readonly perUserLimit: number, readonly status: SaleStatus, readonly opensAt: string, readonly closesAt: string | null, readonly stock: number, readonly calledOffAt: string | null, readonly requires: { readonly code: boolean, readonly role: string | null, readonly productId: string | null }, readonly waitlist: { readonly mode: WaitlistMode, readonly waiting: number, readonly drawCommitment: string | null, readonly drawSeed: string | null } }> };

export type ActivityQueryVariables = Exact<{
  id: string | number;
}>;


export type ActivityQuery = { readonly activity: { readonly id: string, readonly title: string, readonly description: string, readonly status: SaleStatus, readonly opensAt: string, readonly closesAt: string | null, readonly capacity: number, readonly remaining: number, readonly calledOffAt: string | null, readonly requires: { readonly code: boolean, readonly role: string | null, readonly productId: string | null }, readonly questions: ReadonlyArray<{ readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> }>, readonly series: { readonly title: string, readonly perUserLimit: number } | null, readonly waitlist: { readonly mode: WaitlistMode, readonly waiting: number, readonly drawCommitment: string | null, readonly drawSeed: string | null } } | null };

export type ActivityChangedSubscriptionVariables = Exact<{
  id: string | number;
}>;


export type ActivityChangedSubscription = { readonly activity: { readonly id: string, readonly title: string, readonly description: string, readonly status: SaleStatus, readonly opensAt: string, readonly closesAt: string | null, readonly capacity: number, readonly remaining: number, readonly calledOffAt: string | null, readonly requires: { readonly code: boolean, readonly role: string | null, readonly productId: string | null }, readonly questions: ReadonlyArray<{ readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> }>, readonly series: { readonly title: string, readonly perUserLimit: number } | null, readonly waitlist: { readonly mode: WaitlistMode, readonly waiting: number, readonly drawCommitment: string | null, readonly drawSeed: string | null } } | null };

export type ProductQueryVariables = Exact<{
  id: string | number;
}>;


export type ProductQuery = { readonly product: { readonly id: string, readonly name: string, readonly description: string, readonly perUserLimit: number | null, readonly entriesPerUser: number | null, readonly questions: ReadonlyArray<{ readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> }>, readonly skus: ReadonlyArray<{ readonly id: string, readonly name: string, readonly priceCents: number, readonly currency: string, readonly perUserLimit: number, readonly status: SaleStatus, readonly opensAt: string, readonly closesAt: string | null, readonly stock: number, readonly calledOffAt: string | null, readonly requires: { readonly code: boolean, readonly role: string | null, readonly productId: string | null }, readonly waitlist: { readonly mode: WaitlistMode, readonly waiting: number, readonly drawCommitment: string | null, readonly drawSeed: string | null } }> } | null };

export type ProductNameQueryVariables = Exact<{
  id: string | number;
}>;


export type ProductNameQuery = { readonly product: { readonly name: string } | null };

export type ProductChangedSubscriptionVariables = Exact<{
  skuId: string | number;
}>;


export type ProductChangedSubscription = { readonly skuChanged: { readonly product: { readonly id: string, readonly name: string, readonly description: string, readonly perUserLimit: number | null, readonly entriesPerUser: number | null, readonly questions: ReadonlyArray<{ readonly key: string, readonly label: string, readonly required: boolean, readonly choices: ReadonlyArray<string> }>, readonly skus: ReadonlyArray<{ readonly id: string, readonly name: string, readonly priceCents: number, readonly currency: string, readonly perUserLimit: number, readonly status: SaleStatus, readonly opensAt: string, readonly closesAt: string | null, readonly stock: number, readonly calledOffAt: string | null, readonly requires: { readonly code: boolean, readonly role: string | null, readonly productId: string | null }, readonly waitlist: { readonly mode: WaitlistMode, readonly waiting: number, readonly drawCommitment: string | null, readonly drawSeed: string | null } }> } } | null };

export type ActivitiesQueryVariables = Exact<{
  after?: string | null | undefined;
}>;


export type ActivitiesQuery = { readonly list: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly title: string, readonly status: SaleStatus, readonly calledOffAt: string | null }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } };

export type ProductsQueryVariables = Exact<{
  after?: string | null | undefined;
}>;


export type ProductsQuery = { readonly list: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly title: string }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } };

export type DrawnQueryVariables = Exact<{
  id: string | number;
  skip: number;
}>;


export type DrawnQuery = { readonly node:
    | { readonly waitlist: { readonly ids: ReadonlyArray<string> } }
    | { readonly waitlist: { readonly ids: ReadonlyArray<string> } }
    | Record<PropertyKey, never>
   | null };

export type RemovedQueryVariables = Exact<{
  id: string | number;
  skip: number;
}>;


export type RemovedQuery = { readonly node:
    | { readonly waitlist: { readonly ids: ReadonlyArray<string> } }
    | { readonly waitlist: { readonly ids: ReadonlyArray<string> } }
    | Record<PropertyKey, never>
   | null };

export type EntryFragment = { readonly id: string, readonly status: WaitlistStatus, readonly position: number | null, readonly createdAt: string };

export type OrderFragment = { readonly id: string, readonly status: OrderStatus, readonly quantity: number, readonly unitPriceCents: number, readonly currency: string, readonly createdAt: string, readonly expiresAt: string | null, readonly confirmedAt: string | null, readonly sku: { readonly id: string, readonly name: string, readonly calledOffAt: string | null, readonly product: { readonly id: string, readonly name: string } } };

export type OwnPlaceQueryVariables = Exact<{
  id: string | number;
  afterLoss: boolean;
}>;


export type OwnPlaceQuery = { readonly viewer?: { readonly registrations: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly createdAt: string, readonly activity: { readonly id: string } }> } } | null, readonly activity: { readonly viewerRegistration: { readonly id: string } | null, readonly waitlist: { readonly viewerEntry: { readonly id: string, readonly status: WaitlistStatus, readonly position: number | null, readonly createdAt: string } | null }, readonly series: { readonly activities: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly title: string, readonly viewerRegistration: { readonly id: string } | null }> } } | null } | null };

export type OwnOrdersQueryVariables = Exact<{
  id: string | number;
}>;


export type OwnOrdersQuery = { readonly viewer: { readonly orders: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly status: OrderStatus, readonly quantity: number, readonly unitPriceCents: number, readonly currency: string, readonly createdAt: string, readonly expiresAt: string | null, readonly confirmedAt: string | null, readonly sku: { readonly id: string, readonly name: string, readonly calledOffAt: string | null, readonly product: { readonly id: string, readonly name: string } } }> } } | null, readonly product: { readonly skus: ReadonlyArray<{ readonly id: string, readonly viewerOrders: ReadonlyArray<{ readonly id: string, readonly status: OrderStatus, readonly quantity: number, readonly unitPriceCents: number, readonly currency: string, readonly createdAt: string, readonly expiresAt: string | null, readonly confirmedAt: string | null, readonly sku: { readonly id: string, readonly name: string, readonly calledOffAt: string | null, readonly product: { readonly id: string, readonly name: string } } }>, readonly waitlist: { readonly viewerEntry: { readonly id: string, readonly status: WaitlistStatus, readonly position: number | null, readonly createdAt: string } | null } }> } | null };

export type AnswersQueryVariables = Exact<{
  id: string | number;
}>;


export type AnswersQuery = { readonly node:
    | { readonly answers: ReadonlyArray<{ readonly key: string, readonly value: string }> }
    | { readonly answers: ReadonlyArray<{ readonly key: string, readonly value: string }> }
    | { readonly answers: ReadonlyArray<{ readonly key: string, readonly value: string }> }
    | Record<PropertyKey, never>
   | null };

export type MineQueryVariables = Exact<{
  registrations?: string | null | undefined;
  orders?: string | null | undefined;
  entries?: string | null | undefined;
}>;


export type MineQuery = { readonly viewer: { readonly registrations: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly status: RegistrationStatus, readonly activity: { readonly id: string, readonly title: string, readonly calledOffAt: string | null } }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } }, readonly orders: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly status: OrderStatus, readonly quantity: number, readonly unitPriceCents: number, readonly currency: string, readonly createdAt: string, readonly expiresAt: string | null, readonly confirmedAt: string | null, readonly sku: { readonly id: string, readonly name: string, readonly calledOffAt: string | null, readonly product: { readonly id: string, readonly name: string } } }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } }, readonly waitlistEntries: { readonly nodes: ReadonlyArray<{ readonly id: string, readonly status: WaitlistStatus, readonly position: number | null, readonly createdAt: string, readonly activity: { readonly id: string, readonly title: string, readonly status: SaleStatus, readonly opensAt: string, readonly calledOffAt: string | null } | null, readonly sku: { readonly id: string, readonly name: string, readonly status: SaleStatus, readonly opensAt: string, readonly calledOffAt: string | null, readonly product: { readonly id: string, readonly name: string } } | null }>, readonly pageInfo: { readonly hasNextPage: boolean, readonly endCursor: string | null } } } | null };

export type ViewerChangedSubscriptionVariables = Exact<{ [key: string]: never; }>;


export type ViewerChangedSubscription = { readonly viewerChanged: { readonly registrations: { readonly nodes: ReadonlyArray<{ readonly status: RegistrationStatus }> }, readonly orders: { readonly nodes: ReadonlyArray<{ readonly status: OrderStatus }> }, readonly waitlistEntries: { readonly nodes: ReadonlyArray<{ readonly status: WaitlistStatus }> } } | null };

export type RegisterMutationVariables = Exact<{
  key: string;
  id: string | number;
  answers?: ReadonlyArray<AnswerInput> | AnswerInput | null | undefined;
  code?: string | null | undefined;
}>;


export type RegisterMutation = { readonly result: { readonly outcome: Outcome, readonly registration: { readonly id: string, readonly status: RegistrationStatus } | null } | null };

export type SwapMutationVariables = Exact<{
  key: string;
  from: string | number;
  id: string | number;
  answers?: ReadonlyArray<AnswerInput> | AnswerInput | null | undefined;
  code?: string | null | undefined;
}>;


export type SwapMutation = { readonly result: { readonly outcome: Outcome, readonly registration: { readonly id: string, readonly status: RegistrationStatus } | null } | null };

export type CancelRegistrationMutationVariables = Exact<{
  key: string;
  id: string | number;
}>;


export type CancelRegistrationMutation = { readonly result: { readonly outcome: Outcome } | null };

export type JoinMutationVariables = Exact<{
  key: string;
  id: string | number;
  answers?: ReadonlyArray<AnswerInput> | AnswerInput | null | undefined;
  code?: string | null | undefined;
}>;


export type JoinMutation = { readonly result: { readonly outcome: Outcome } | null };

export type LeaveMutationVariables = Exact<{
  key: string;
  id: string | number;
}>;


export type LeaveMutation = { readonly result: { readonly outcome: Outcome } | null };

export type HoldMutationVariables = Exact<{
  key: string;
  items: ReadonlyArray<OrderItemInput> | OrderItemInput;
}>;


export type HoldMutation = { readonly result: { readonly outcome: Outcome, readonly refusedIndex: number | null, readonly orders: ReadonlyArray<{ readonly id: string, readonly status: OrderStatus, readonly quantity: number, readonly unitPriceCents: number, readonly currency: string, readonly createdAt: string, readonly expiresAt: string | null, readonly confirmedAt: string | null, readonly sku: { readonly id: string, readonly name: string, readonly calledOffAt: string | null, readonly product: { readonly id: string, readonly name: string } } }> } | null };

export type ReleaseMutationVariables = Exact<{
  key: string;
  id: string | number;
}>;


export type ReleaseMutation = { readonly result: { readonly outcome: Outcome } | null };

export type SaveAnswersMutationVariables = Exact<{
  key: string;
  id: string | number;
  answers: ReadonlyArray<AnswerInput> | AnswerInput;
}>;


export type SaveAnswersMutation = { readonly result: { readonly outcome: Outcome } | null };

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
export const RequirementsFragmentDoc = new TypedDocumentString(`
    fragment Requirements on Requirements {
  code
  role
  productId
}
    `, {"fragmentName":"Requirements"}) as unknown as TypedDocumentString<RequirementsFragment, unknown>;
export const QuestionFragmentDoc = new TypedDocumentString(`
    fragment Question on Question {
  key
  label
  required
  choices
}
    `, {"fragmentName":"Question"}) as unknown as TypedDocumentString<QuestionFragment, unknown>;
export const LineFragmentDoc = new TypedDocumentString(`
    fragment Line on Waitlist {
  mode
  waiting
  drawCommitment
  drawSeed
}
    `, {"fragmentName":"Line"}) as unknown as TypedDocumentString<LineFragment, unknown>;
export const ActivityFragmentDoc = new TypedDocumentString(`
    fragment Activity on Activity {
  id
  title
  description
  status
  opensAt
  closesAt
  capacity
  remaining
  calledOffAt
  requires {
    ...Requirements
  }
  questions {
    ...Question
  }
  series {
    title
    perUserLimit
  }
  waitlist {
    ...Line
  }
}
    fragment Line on Waitlist {
  mode
  waiting
  drawCommitment
  drawSeed
}
fragment Question on Question {
  key
  label
  required
  choices
}
fragment Requirements on Requirements {
  code
  role
  productId
}`, {"fragmentName":"Activity"}) as unknown as TypedDocumentString<ActivityFragment, unknown>;
export const ProductFragmentDoc = new TypedDocumentString(`
    fragment Product on Product {
  id
  name
  description
  perUserLimit
  entriesPerUser
  questions {
    ...Question
  }
  skus {
    id
    name
    priceCents
    currency
    perUserLimit
    status
    opensAt
    closesAt
    stock
    calledOffAt
    requires {
      ...Requirements
    }
    waitlist {
      ...Line
    }
  }
}
    fragment Line on Waitlist {
  mode
  waiting
  drawCommitment
  drawSeed
}
fragment Question on Question {
  key
  label
  required
  choices
}
fragment Requirements on Requirements {
  code
  role
  productId
}`, {"fragmentName":"Product"}) as unknown as TypedDocumentString<ProductFragment, unknown>;
export const EntryFragmentDoc = new TypedDocumentString(`
    fragment Entry on WaitlistEntry {
  id
  status
  position
  createdAt
}
    `, {"fragmentName":"Entry"}) as unknown as TypedDocumentString<EntryFragment, unknown>;
export const OrderFragmentDoc = new TypedDocumentString(`
    fragment Order on Order {
  id
  status
  quantity
  unitPriceCents
  currency
  createdAt
  expiresAt
  confirmedAt
  sku {
    id
    name
    calledOffAt
    product {
      id
      name
    }
  }
}
    `, {"fragmentName":"Order"}) as unknown as TypedDocumentString<OrderFragment, unknown>;
export const ActivityDocument = new TypedDocumentString(`
    query Activity($id: ID!) {
  activity(id: $id) {
    ...Activity
  }
}
    fragment Line on Waitlist {
  mode
  waiting
  drawCommitment
  drawSeed
}
fragment Question on Question {
  key
  label
  required
  choices
}
fragment Requirements on Requirements {
  code
  role
  productId
}
fragment Activity on Activity {
  id
  title
  description
  status
  opensAt
  closesAt
  capacity
  remaining
  calledOffAt
  requires {
    ...Requirements
  }
  questions {
    ...Question
  }
  series {
    title
    perUserLimit
  }
  waitlist {
    ...Line
  }
}`) as unknown as TypedDocumentString<ActivityQuery, ActivityQueryVariables>;
export const ActivityChangedDocument = new TypedDocumentString(`
    subscription ActivityChanged($id: ID!) {
  activity: activityChanged(id: $id) {
    ...Activity
  }
}
    fragment Line on Waitlist {
  mode
  waiting
  drawCommitment
  drawSeed
}
fragment Question on Question {
  key
  label
  required
  choices
}
fragment Requirements on Requirements {
  code
  role
  productId
}
fragment Activity on Activity {
  id
  title
  description
  status
  opensAt
  closesAt
  capacity
  remaining
  calledOffAt
  requires {
    ...Requirements
  }
  questions {
    ...Question
  }
  series {
    title
    perUserLimit
  }
  waitlist {
    ...Line
  }
}`) as unknown as TypedDocumentString<ActivityChangedSubscription, ActivityChangedSubscriptionVariables>;
export const ProductDocument = new TypedDocumentString(`
    query Product($id: ID!) {
  product(id: $id) {
    ...Product
  }
}
    fragment Line on Waitlist {
  mode
  waiting
  drawCommitment
  drawSeed
}
fragment Question on Question {
  key
  label
  required
  choices
}
fragment Requirements on Requirements {
  code
  role
  productId
}
fragment Product on Product {
  id
  name
  description
  perUserLimit
  entriesPerUser
  questions {
    ...Question
  }
  skus {
    id
    name
    priceCents
    currency
    perUserLimit
    status
    opensAt
    closesAt
    stock
    calledOffAt
    requires {
      ...Requirements
    }
    waitlist {
      ...Line
    }
  }
}`) as unknown as TypedDocumentString<ProductQuery, ProductQueryVariables>;
export const ProductNameDocument = new TypedDocumentString(`
    query ProductName($id: ID!) {
  product(id: $id) {
    name
  }
}
    `) as unknown as TypedDocumentString<ProductNameQuery, ProductNameQueryVariables>;
export const ProductChangedDocument = new TypedDocumentString(`
    subscription ProductChanged($skuId: ID!) {
  skuChanged(id: $skuId) {
    product {
      ...Product
    }
  }
}
    fragment Line on Waitlist {
  mode
  waiting
  drawCommitment
  drawSeed
}
fragment Question on Question {
  key
  label
  required
  choices
}
fragment Requirements on Requirements {
  code
  role
  productId
}
fragment Product on Product {
  id
  name
  description
  perUserLimit
  entriesPerUser
  questions {
    ...Question
  }
  skus {
    id
    name
    priceCents
    currency
    perUserLimit
    status
    opensAt
    closesAt
    stock
    calledOffAt
    requires {
      ...Requirements
    }
    waitlist {
      ...Line
    }
  }
}`) as unknown as TypedDocumentString<ProductChangedSubscription, ProductChangedSubscriptionVariables>;
export const ActivitiesDocument = new TypedDocumentString(`
    query Activities($after: String) {
  list: activities(first: 6, after: $after) {
    nodes {
      id
      title
      status
      calledOffAt
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    `) as unknown as TypedDocumentString<ActivitiesQuery, ActivitiesQueryVariables>;
export const ProductsDocument = new TypedDocumentString(`
    query Products($after: String) {
  list: products(first: 6, after: $after) {
    nodes {
      id
      title: name
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    `) as unknown as TypedDocumentString<ProductsQuery, ProductsQueryVariables>;
export const DrawnDocument = new TypedDocumentString(`
    query Drawn($id: ID!, $skip: Int!) {
  node(id: $id) {
    ... on Activity {
      waitlist {
        ids: drawnIds(skip: $skip)
      }
    }
    ... on Sku {
      waitlist {
        ids: drawnIds(skip: $skip)
      }
    }
  }
}
    `) as unknown as TypedDocumentString<DrawnQuery, DrawnQueryVariables>;
export const RemovedDocument = new TypedDocumentString(`
    query Removed($id: ID!, $skip: Int!) {
  node(id: $id) {
    ... on Activity {
      waitlist {
        ids: removedIds(skip: $skip)
      }
    }
    ... on Sku {
      waitlist {
        ids: removedIds(skip: $skip)
      }
    }
  }
}
    `) as unknown as TypedDocumentString<RemovedQuery, RemovedQueryVariables>;
export const OwnPlaceDocument = new TypedDocumentString(`
    query OwnPlace($id: ID!, $afterLoss: Boolean!) {
  viewer @include(if: $afterLoss) {
    registrations(first: 5) {
      nodes {
        id
        createdAt
        activity {
          id
        }
      }
    }
  }
  activity(id: $id) {
    viewerRegistration {
      id
    }
    waitlist {
      viewerEntry {
        ...Entry
      }
    }
    series {
      activities(first: 100) {
        nodes {
          id
          title
          viewerRegistration {
            id
          }
        }
      }
    }
  }
}
    fragment Entry on WaitlistEntry {
  id
  status
  position
  createdAt
}`) as unknown as TypedDocumentString<OwnPlaceQuery, OwnPlaceQueryVariables>;
export const OwnOrdersDocument = new TypedDocumentString(`
    query OwnOrders($id: ID!) {
  viewer {
    orders(first: 20) {
      nodes {
        ...Order
      }
    }
  }
  product(id: $id) {
    skus {
      id
      viewerOrders {
        ...Order
      }
      waitlist {
        viewerEntry {
          ...Entry
        }
      }
    }
  }
}
    fragment Entry on WaitlistEntry {
  id
  status
  position
  createdAt
}
fragment Order on Order {
  id
  status
  quantity
  unitPriceCents
  currency
  createdAt
  expiresAt
  confirmedAt
  sku {
    id
    name
    calledOffAt
    product {
      id
      name
    }
  }
}`) as unknown as TypedDocumentString<OwnOrdersQuery, OwnOrdersQueryVariables>;
export const AnswersDocument = new TypedDocumentString(`
    query Answers($id: ID!) {
  node(id: $id) {
    ... on Registration {
      answers {
        key
        value
      }
    }
    ... on Order {
      answers {
        key
        value
      }
    }
    ... on WaitlistEntry {
      answers {
        key
        value
      }
    }
  }
}
    `) as unknown as TypedDocumentString<AnswersQuery, AnswersQueryVariables>;
export const MineDocument = new TypedDocumentString(`
    query Mine($registrations: String, $orders: String, $entries: String) {
  viewer {
    registrations(first: 10, after: $registrations) {
      nodes {
        id
        status
        activity {
          id
          title
          calledOffAt
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
    orders(first: 10, after: $orders) {
      nodes {
        ...Order
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
    waitlistEntries(first: 10, after: $entries) {
      nodes {
        ...Entry
        activity {
          id
          title
          status
          opensAt
          calledOffAt
        }
        sku {
          id
          name
          status
          opensAt
          calledOffAt
          product {
            id
            name
          }
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
}
    fragment Entry on WaitlistEntry {
  id
  status
  position
  createdAt
}
fragment Order on Order {
  id
  status
  quantity
  unitPriceCents
  currency
  createdAt
  expiresAt
  confirmedAt
  sku {
    id
    name
    calledOffAt
    product {
      id
      name
    }
  }
}`) as unknown as TypedDocumentString<MineQuery, MineQueryVariables>;
export const ViewerChangedDocument = new TypedDocumentString(`
    subscription ViewerChanged {
  viewerChanged {
    registrations(first: 5) {
      nodes {
        status
      }
    }
    orders(first: 5) {
      nodes {
        status
      }
    }
    waitlistEntries(first: 5) {
      nodes {
        status
      }
    }
  }
}
    `) as unknown as TypedDocumentString<ViewerChangedSubscription, ViewerChangedSubscriptionVariables>;
export const RegisterDocument = new TypedDocumentString(`
    mutation Register($key: String!, $id: ID!, $answers: [AnswerInput!], $code: String) {
  result: register(
    idempotencyKey: $key
    activityId: $id
    answers: $answers
    code: $code
  ) {
    outcome
    registration {
      id
      status
    }
  }
}
    `) as unknown as TypedDocumentString<RegisterMutation, RegisterMutationVariables>;
export const SwapDocument = new TypedDocumentString(`
    mutation Swap($key: String!, $from: ID!, $id: ID!, $answers: [AnswerInput!], $code: String) {
  result: swapRegistration(
    idempotencyKey: $key
    id: $from
    toActivityId: $id
    answers: $answers
    code: $code
  ) {
    outcome
    registration {
      id
      status
    }
  }
}
    `) as unknown as TypedDocumentString<SwapMutation, SwapMutationVariables>;
export const CancelRegistrationDocument = new TypedDocumentString(`
    mutation CancelRegistration($key: String!, $id: ID!) {
  result: cancelRegistration(idempotencyKey: $key, id: $id) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<CancelRegistrationMutation, CancelRegistrationMutationVariables>;
export const JoinDocument = new TypedDocumentString(`
    mutation Join($key: String!, $id: ID!, $answers: [AnswerInput!], $code: String) {
  result: joinWaitlist(
    idempotencyKey: $key
    id: $id
    answers: $answers
    code: $code
  ) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<JoinMutation, JoinMutationVariables>;
export const LeaveDocument = new TypedDocumentString(`
    mutation Leave($key: String!, $id: ID!) {
  result: leaveWaitlist(idempotencyKey: $key, id: $id) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<LeaveMutation, LeaveMutationVariables>;
export const HoldDocument = new TypedDocumentString(`
    mutation Hold($key: String!, $items: [OrderItemInput!]!) {
  result: placeOrders(idempotencyKey: $key, items: $items) {
    outcome
    refusedIndex
    orders {
      ...Order
    }
  }
}
    fragment Order on Order {
  id
  status
  quantity
  unitPriceCents
  currency
  createdAt
  expiresAt
  confirmedAt
  sku {
    id
    name
    calledOffAt
    product {
      id
      name
    }
  }
}`) as unknown as TypedDocumentString<HoldMutation, HoldMutationVariables>;
export const ReleaseDocument = new TypedDocumentString(`
    mutation Release($key: String!, $id: ID!) {
  result: cancelOrder(idempotencyKey: $key, id: $id, onlyIfHeld: true) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<ReleaseMutation, ReleaseMutationVariables>;
export const SaveAnswersDocument = new TypedDocumentString(`
    mutation SaveAnswers($key: String!, $id: ID!, $answers: [AnswerInput!]!) {
  result: updateAnswers(idempotencyKey: $key, id: $id, answers: $answers) {
    outcome
  }
}
    `) as unknown as TypedDocumentString<SaveAnswersMutation, SaveAnswersMutationVariables>;
import type * as Types from './types.js';
import type { GraphQLResolveInfo, GraphQLScalarType, GraphQLScalarTypeConfig } from 'graphql';
import type { ViewerValue, ActivityValue, QuestionValue, RegistrationValue, SeriesValue, ProductValue, CodeValue, SkuValue, OrderValue, WaitlistEntryValue, WaitlistValue, EventValue, ActivityPayloadValue, RegistrationPayloadValue, SeriesPayloadValue, ProductPayloadValue, SkuPayloadValue, OrderPayloadValue, OrdersPayloadValue, WaitlistPayloadValue, NodePayloadValue, ErasurePayloadValue } from '../model/values.js';
export type Omit<T, K extends keyof T> = Pick<T, Exclude<keyof T, K>>;
export type RequireFields<T, K extends keyof T> = Omit<T, K> & { [P in K]-?: NonNullable<T[P]> };


export type ResolverTypeWrapper<T> = Promise<T> | T;


export type ResolverWithResolve<TResult, TParent, TContext, TArgs> = {
  resolve: ResolverFn<TResult, TParent, TContext, TArgs>;
};
export type Resolver<TResult, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>, TArgs = Record<PropertyKey, never>> = ResolverFn<TResult, TParent, TContext, TArgs> | ResolverWithResolve<TResult, TParent, TContext, TArgs>;

export type ResolverFn<TResult, TParent, TContext, TArgs> = (
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => Promise<TResult> | TResult;

export type SubscriptionSubscribeFn<TResult, TParent, TContext, TArgs> = (
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => AsyncIterable<TResult> | Promise<AsyncIterable<TResult>>;

export type SubscriptionResolveFn<TResult, TParent, TContext, TArgs> = (
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => TResult | Promise<TResult>;

export interface SubscriptionSubscriberObject<TResult, TKey extends string, TParent, TContext, TArgs> {
  subscribe: SubscriptionSubscribeFn<{ [key in TKey]: TResult }, TParent, TContext, TArgs>;
  resolve?: SubscriptionResolveFn<TResult, { [key in TKey]: TResult }, TContext, TArgs>;
}

export interface SubscriptionResolverObject<TResult, TParent, TContext, TArgs> {
  subscribe: SubscriptionSubscribeFn<any, TParent, TContext, TArgs>;
  resolve: SubscriptionResolveFn<TResult, any, TContext, TArgs>;
}

export type SubscriptionObject<TResult, TKey extends string, TParent, TContext, TArgs> =
  | SubscriptionSubscriberObject<TResult, TKey, TParent, TContext, TArgs>
  | SubscriptionResolverObject<TResult, TParent, TContext, TArgs>;

export type SubscriptionResolver<TResult, TKey extends string, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>, TArgs = Record<PropertyKey, never>> =
  | ((...args: any[]) => SubscriptionObject<TResult, TKey, TParent, TContext, TArgs>)
  | SubscriptionObject<TResult, TKey, TParent, TContext, TArgs>;

export type TypeResolveFn<TTypes, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>> = (
  parent: TParent,
  context: TContext,
  info: GraphQLResolveInfo
) => Types.Maybe<TTypes> | Promise<Types.Maybe<TTypes>>;

export type IsTypeOfResolverFn<T = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>> = (obj: T, context: TContext, info: GraphQLResolveInfo) => boolean | Promise<boolean>;

export type NextResolverFn<T> = () => Promise<T>;

export type DirectiveResolverFn<TResult = Record<PropertyKey, never>, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>, TArgs = Record<PropertyKey, never>> = (
  next: NextResolverFn<TResult>,
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => TResult | Promise<TResult>;




/** Mapping of interface types */
export type ResolversInterfaceTypes<_RefType extends Record<string, unknown>> = {
  Node:
    | ( ActivityValue )
    | ( OrderValue )
    | ( ProductValue )
    | ( RegistrationValue )
    | ( SeriesValue )
    | ( SkuValue )
    | ( WaitlistEntryValue )
  ;
};

/** Mapping between all available schema types and the resolvers types */
export type ResolversTypes = {
  Activity: ResolverTypeWrapper<ActivityValue>;
  ActivityConnection: ResolverTypeWrapper<Omit<Types.ActivityConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversTypes['ActivityEdge']>, nodes: ReadonlyArray<ResolversTypes['Activity']> }>;
  ActivityEdge: ResolverTypeWrapper<Omit<Types.ActivityEdge, 'node'> & { node: ResolversTypes['Activity'] }>;
  ActivityPayload: ResolverTypeWrapper<ActivityPayloadValue>;
  Answer: ResolverTypeWrapper<Types.Answer>;
  AnswerInput: Types.AnswerInput;
  Boolean: ResolverTypeWrapper<Types.Scalars['Boolean']['output']>;
  CacheScope: Types.CacheScope;
  Code: ResolverTypeWrapper<CodeValue>;
  CodeConnection: ResolverTypeWrapper<Omit<Types.CodeConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversTypes['CodeEdge']>, nodes: ReadonlyArray<ResolversTypes['Code']> }>;
  CodeEdge: ResolverTypeWrapper<Omit<Types.CodeEdge, 'node'> & { node: ResolversTypes['Code'] }>;
  CreateActivityInput: Types.CreateActivityInput;
  CreateProductInput: Types.CreateProductInput;
  CreateSeriesInput: Types.CreateSeriesInput;
  DateTime: ResolverTypeWrapper<Types.Scalars['DateTime']['output']>;
  ErasurePayload: ResolverTypeWrapper<ErasurePayloadValue>;
  Event: ResolverTypeWrapper<EventValue>;
  EventConnection: ResolverTypeWrapper<Omit<Types.EventConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversTypes['EventEdge']>, nodes: ReadonlyArray<ResolversTypes['Event']> }>;
  EventEdge: ResolverTypeWrapper<Omit<Types.EventEdge, 'node'> & { node: ResolversTypes['Event'] }>;
  Float: ResolverTypeWrapper<Types.Scalars['Float']['output']>;
  ID: ResolverTypeWrapper<Types.Scalars['ID']['output']>;
  Int: ResolverTypeWrapper<Types.Scalars['Int']['output']>;
  ListFilter: Types.ListFilter;
  Mutation: ResolverTypeWrapper<Record<PropertyKey, never>>;
  Node: ResolverTypeWrapper<ResolversInterfaceTypes<ResolversTypes>['Node']>;
  NodePayload: ResolverTypeWrapper<NodePayloadValue>;
  Order: ResolverTypeWrapper<OrderValue>;
  OrderConnection: ResolverTypeWrapper<Omit<Types.OrderConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversTypes['OrderEdge']>, nodes: ReadonlyArray<ResolversTypes['Order']> }>;
  OrderEdge: ResolverTypeWrapper<Omit<Types.OrderEdge, 'node'> & { node: ResolversTypes['Order'] }>;
  OrderItemInput: Types.OrderItemInput;
  OrderPayload: ResolverTypeWrapper<OrderPayloadValue>;
  OrderStatus: Types.OrderStatus;
  OrdersPayload: ResolverTypeWrapper<OrdersPayloadValue>;
  Outcome: Types.Outcome;
  PageInfo: ResolverTypeWrapper<Types.PageInfo>;
  PersonInput: Types.PersonInput;
  Phase: Types.Phase;
  Product: ResolverTypeWrapper<ProductValue>;
  ProductConnection: ResolverTypeWrapper<Omit<Types.ProductConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversTypes['ProductEdge']>, nodes: ReadonlyArray<ResolversTypes['Product']> }>;
  ProductEdge: ResolverTypeWrapper<Omit<Types.ProductEdge, 'node'> & { node: ResolversTypes['Product'] }>;
  ProductPayload: ResolverTypeWrapper<ProductPayloadValue>;
  Query: ResolverTypeWrapper<Record<PropertyKey, never>>;
  Question: ResolverTypeWrapper<QuestionValue>;
  QuestionInput: Types.QuestionInput;
  Registration: ResolverTypeWrapper<RegistrationValue>;
  RegistrationConnection: ResolverTypeWrapper<Omit<Types.RegistrationConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversTypes['RegistrationEdge']>, nodes: ReadonlyArray<ResolversTypes['Registration']> }>;
  RegistrationEdge: ResolverTypeWrapper<Omit<Types.RegistrationEdge, 'node'> & { node: ResolversTypes['Registration'] }>;
  RegistrationPayload: ResolverTypeWrapper<RegistrationPayloadValue>;
  RegistrationStatus: Types.RegistrationStatus;
  Requirements: ResolverTypeWrapper<Types.Requirements>;
  RequirementsInput: Types.RequirementsInput;
  Role: Types.Role;
  SaleStatus: Types.SaleStatus;
  Series: ResolverTypeWrapper<SeriesValue>;
  SeriesConnection: ResolverTypeWrapper<Omit<Types.SeriesConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversTypes['SeriesEdge']>, nodes: ReadonlyArray<ResolversTypes['Series']> }>;
  SeriesEdge: ResolverTypeWrapper<Omit<Types.SeriesEdge, 'node'> & { node: ResolversTypes['Series'] }>;
  SeriesPayload: ResolverTypeWrapper<SeriesPayloadValue>;
  Sku: ResolverTypeWrapper<SkuValue>;
  SkuInput: Types.SkuInput;
  SkuPayload: ResolverTypeWrapper<SkuPayloadValue>;
  String: ResolverTypeWrapper<Types.Scalars['String']['output']>;
  Subscription: ResolverTypeWrapper<Record<PropertyKey, never>>;
  UpdateActivityInput: Types.UpdateActivityInput;
  UpdateProductInput: Types.UpdateProductInput;
  UpdateSeriesInput: Types.UpdateSeriesInput;
  UpdateSkuInput: Types.UpdateSkuInput;
  Viewer: ResolverTypeWrapper<ViewerValue>;
  Waitlist: ResolverTypeWrapper<WaitlistValue>;
  WaitlistEntry: ResolverTypeWrapper<WaitlistEntryValue>;
  WaitlistEntryConnection: ResolverTypeWrapper<Omit<Types.WaitlistEntryConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversTypes['WaitlistEntryEdge']>, nodes: ReadonlyArray<ResolversTypes['WaitlistEntry']> }>;
  WaitlistEntryEdge: ResolverTypeWrapper<Omit<Types.WaitlistEntryEdge, 'node'> & { node: ResolversTypes['WaitlistEntry'] }>;
  WaitlistMode: Types.WaitlistMode;
  WaitlistPayload: ResolverTypeWrapper<WaitlistPayloadValue>;
  WaitlistStatus: Types.WaitlistStatus;
};

/** Mapping between all available schema types and the resolvers parents */
export type ResolversParentTypes = {
  Activity: ActivityValue;
  ActivityConnection: Omit<Types.ActivityConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversParentTypes['ActivityEdge']>, nodes: ReadonlyArray<ResolversParentTypes['Activity']> };
  ActivityEdge: Omit<Types.ActivityEdge, 'node'> & { node: ResolversParentTypes['Activity'] };
  ActivityPayload: ActivityPayloadValue;
  Answer: Types.Answer;
  AnswerInput: Types.AnswerInput;
  Boolean: Types.Scalars['Boolean']['output'];
  Code: CodeValue;
  CodeConnection: Omit<Types.CodeConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversParentTypes['CodeEdge']>, nodes: ReadonlyArray<ResolversParentTypes['Code']> };
  CodeEdge: Omit<Types.CodeEdge, 'node'> & { node: ResolversParentTypes['Code'] };
  CreateActivityInput: Types.CreateActivityInput;
  CreateProductInput: Types.CreateProductInput;
  CreateSeriesInput: Types.CreateSeriesInput;
  DateTime: Types.Scalars['DateTime']['output'];
  ErasurePayload: ErasurePayloadValue;
  Event: EventValue;
  EventConnection: Omit<Types.EventConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversParentTypes['EventEdge']>, nodes: ReadonlyArray<ResolversParentTypes['Event']> };
  EventEdge: Omit<Types.EventEdge, 'node'> & { node: ResolversParentTypes['Event'] };
  Float: Types.Scalars['Float']['output'];
  ID: Types.Scalars['ID']['output'];
  Int: Types.Scalars['Int']['output'];
  ListFilter: Types.ListFilter;
  Mutation: Record<PropertyKey, never>;
  Node: ResolversInterfaceTypes<ResolversParentTypes>['Node'];
  NodePayload: NodePayloadValue;
  Order: OrderValue;
  OrderConnection: Omit<Types.OrderConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversParentTypes['OrderEdge']>, nodes: ReadonlyArray<ResolversParentTypes['Order']> };
  OrderEdge: Omit<Types.OrderEdge, 'node'> & { node: ResolversParentTypes['Order'] };
  OrderItemInput: Types.OrderItemInput;
  OrderPayload: OrderPayloadValue;
  OrdersPayload: OrdersPayloadValue;
  PageInfo: Types.PageInfo;
  PersonInput: Types.PersonInput;
  Product: ProductValue;
  ProductConnection: Omit<Types.ProductConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversParentTypes['ProductEdge']>, nodes: ReadonlyArray<ResolversParentTypes['Product']> };
  ProductEdge: Omit<Types.ProductEdge, 'node'> & { node: ResolversParentTypes['Product'] };
  ProductPayload: ProductPayloadValue;
  Query: Record<PropertyKey, never>;
  Question: QuestionValue;
  QuestionInput: Types.QuestionInput;
  Registration: RegistrationValue;
  RegistrationConnection: Omit<Types.RegistrationConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversParentTypes['RegistrationEdge']>, nodes: ReadonlyArray<ResolversParentTypes['Registration']> };
  RegistrationEdge: Omit<Types.RegistrationEdge, 'node'> & { node: ResolversParentTypes['Registration'] };
  RegistrationPayload: RegistrationPayloadValue;
  Requirements: Types.Requirements;
  RequirementsInput: Types.RequirementsInput;
  Series: SeriesValue;
  SeriesConnection: Omit<Types.SeriesConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversParentTypes['SeriesEdge']>, nodes: ReadonlyArray<ResolversParentTypes['Series']> };
  SeriesEdge: Omit<Types.SeriesEdge, 'node'> & { node: ResolversParentTypes['Series'] };
  SeriesPayload: SeriesPayloadValue;
  Sku: SkuValue;
  SkuInput: Types.SkuInput;
  SkuPayload: SkuPayloadValue;
  String: Types.Scalars['String']['output'];
  Subscription: Record<PropertyKey, never>;
  UpdateActivityInput: Types.UpdateActivityInput;
  UpdateProductInput: Types.UpdateProductInput;
  UpdateSeriesInput: Types.UpdateSeriesInput;
  UpdateSkuInput: Types.UpdateSkuInput;
  Viewer: ViewerValue;
  Waitlist: WaitlistValue;
  WaitlistEntry: WaitlistEntryValue;
  WaitlistEntryConnection: Omit<Types.WaitlistEntryConnection, 'edges' | 'nodes'> & { edges: ReadonlyArray<ResolversParentTypes['WaitlistEntryEdge']>, nodes: ReadonlyArray<ResolversParentTypes['WaitlistEntry']> };
  WaitlistEntryEdge: Omit<Types.WaitlistEntryEdge, 'node'> & { node: ResolversParentTypes['WaitlistEntry'] };
  WaitlistPayload: WaitlistPayloadValue;
};

export type AuthDirectiveArgs = {
  role?: Types.Role;
};

export type AuthDirectiveResolver<Result, Parent, ContextType = unknown, Args = AuthDirectiveArgs> = DirectiveResolverFn<Result, Parent, ContextType, Args>;

export type CacheDirectiveArgs = {
  bloom?: Types.Scalars['Boolean']['input'];
  jitter?: Types.Scalars['Float']['input'];
  localTtlSeconds?: Types.Scalars['Int']['input'];
  missTtlSeconds?: Types.Scalars['Int']['input'];
  scope?: Types.CacheScope;
  staleSeconds?: Types.Scalars['Int']['input'];
  ttlSeconds: Types.Scalars['Int']['input'];
};

export type CacheDirectiveResolver<Result, Parent, ContextType = unknown, Args = CacheDirectiveArgs> = DirectiveResolverFn<Result, Parent, ContextType, Args>;

export type IdempotentDirectiveArgs = {
  key?: Types.Scalars['String']['input'];
  retainHours?: Types.Scalars['Int']['input'];
};

export type IdempotentDirectiveResolver<Result, Parent, ContextType = unknown, Args = IdempotentDirectiveArgs> = DirectiveResolverFn<Result, Parent, ContextType, Args>;

export type RateLimitDirectiveArgs = {
  max: Types.Scalars['Int']['input'];
  windowSeconds: Types.Scalars['Int']['input'];
};

export type RateLimitDirectiveResolver<Result, Parent, ContextType = unknown, Args = RateLimitDirectiveArgs> = DirectiveResolverFn<Result, Parent, ContextType, Args>;

export type ActivityResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Activity'] = ResolversParentTypes['Activity']> = {
  calledOffAt?: Resolver<Types.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  capacity?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  closesAt?: Resolver<Types.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  codes?: Resolver<Types.Maybe<ResolversTypes['CodeConnection']>, ParentType, ContextType, RequireFields<Types.ActivityCodesArgs, 'first'>>;
  description?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  externalId?: Resolver<Types.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  formerQuestions?: Resolver<Types.Maybe<ReadonlyArray<ResolversTypes['Question']>>, ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  opensAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  paused?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  questions?: Resolver<ReadonlyArray<ResolversTypes['Question']>, ParentType, ContextType>;
  registrations?: Resolver<Types.Maybe<ResolversTypes['RegistrationConnection']>, ParentType, ContextType, RequireFields<Types.ActivityRegistrationsArgs, 'first'>>;
  remaining?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  requires?: Resolver<ResolversTypes['Requirements'], ParentType, ContextType>;
  series?: Resolver<Types.Maybe<ResolversTypes['Series']>, ParentType, ContextType>;
  status?: Resolver<ResolversTypes['SaleStatus'], ParentType, ContextType>;
  title?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  unlisted?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  viewerRegistration?: Resolver<Types.Maybe<ResolversTypes['Registration']>, ParentType, ContextType>;
  waitlist?: Resolver<ResolversTypes['Waitlist'], ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export type ActivityConnectionResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['ActivityConnection'] = ResolversParentTypes['ActivityConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['ActivityEdge']>, ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['Activity']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type ActivityEdgeResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['ActivityEdge'] = ResolversParentTypes['ActivityEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Activity'], ParentType, ContextType>;
};

export type ActivityPayloadResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['ActivityPayload'] = ResolversParentTypes['ActivityPayload']> = {
  activity?: Resolver<Types.Maybe<ResolversTypes['Activity']>, ParentType, ContextType>;
  outcome?: Resolver<ResolversTypes['Outcome'], ParentType, ContextType>;
  replayed?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
};

export type AnswerResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Answer'] = ResolversParentTypes['Answer']> = {
  key?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  value?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type CodeResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Code'] = ResolversParentTypes['Code']> = {
  code?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  used?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  uses?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type CodeConnectionResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['CodeConnection'] = ResolversParentTypes['CodeConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['CodeEdge']>, ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['Code']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type CodeEdgeResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['CodeEdge'] = ResolversParentTypes['CodeEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Code'], ParentType, ContextType>;
};

export interface DateTimeScalarConfig extends GraphQLScalarTypeConfig<ResolversTypes['DateTime'], any> {
  name: 'DateTime';
}

export type ErasurePayloadResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['ErasurePayload'] = ResolversParentTypes['ErasurePayload']> = {
  outcome?: Resolver<ResolversTypes['Outcome'], ParentType, ContextType>;
  replayed?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
};

export type EventResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Event'] = ResolversParentTypes['Event']> = {
  createdAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  saleId?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  subject?: Resolver<Types.Maybe<ResolversTypes['Node']>, ParentType, ContextType>;
  subjectId?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  type?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  userId?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type EventConnectionResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['EventConnection'] = ResolversParentTypes['EventConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['EventEdge']>, ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['Event']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type EventEdgeResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['EventEdge'] = ResolversParentTypes['EventEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Event'], ParentType, ContextType>;
};

export type MutationResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Mutation'] = ResolversParentTypes['Mutation']> = {
  addSku?: Resolver<Types.Maybe<ResolversTypes['SkuPayload']>, ParentType, ContextType, RequireFields<Types.MutationAddSkuArgs, 'idempotencyKey' | 'input' | 'productId'>>;
  adjustStock?: Resolver<Types.Maybe<ResolversTypes['SkuPayload']>, ParentType, ContextType, RequireFields<Types.MutationAdjustStockArgs, 'delta' | 'idempotencyKey' | 'skuId'>>;
  callOff?: Resolver<Types.Maybe<ResolversTypes['NodePayload']>, ParentType, ContextType, RequireFields<Types.MutationCallOffArgs, 'id' | 'idempotencyKey'>>;
  cancelOrder?: Resolver<Types.Maybe<ResolversTypes['OrderPayload']>, ParentType, ContextType, RequireFields<Types.MutationCancelOrderArgs, 'id' | 'idempotencyKey' | 'onlyIfHeld' | 'restock'>>;
  cancelRegistration?: Resolver<Types.Maybe<ResolversTypes['RegistrationPayload']>, ParentType, ContextType, RequireFields<Types.MutationCancelRegistrationArgs, 'id' | 'idempotencyKey'>>;
  confirmOrder?: Resolver<Types.Maybe<ResolversTypes['OrderPayload']>, ParentType, ContextType, RequireFields<Types.MutationConfirmOrderArgs, 'id' | 'idempotencyKey' | 'revive'>>;
  confirmOrders?: Resolver<Types.Maybe<ResolversTypes['OrdersPayload']>, ParentType, ContextType, RequireFields<Types.MutationConfirmOrdersArgs, 'idempotencyKey' | 'ids' | 'revive'>>;
  createActivity?: Resolver<Types.Maybe<ResolversTypes['ActivityPayload']>, ParentType, ContextType, RequireFields<Types.MutationCreateActivityArgs, 'idempotencyKey' | 'input'>>;
  createProduct?: Resolver<Types.Maybe<ResolversTypes['ProductPayload']>, ParentType, ContextType, RequireFields<Types.MutationCreateProductArgs, 'idempotencyKey' | 'input'>>;
  createSeries?: Resolver<Types.Maybe<ResolversTypes['SeriesPayload']>, ParentType, ContextType, RequireFields<Types.MutationCreateSeriesArgs, 'idempotencyKey' | 'input'>>;
  deleteActivity?: Resolver<Types.Maybe<ResolversTypes['ActivityPayload']>, ParentType, ContextType, RequireFields<Types.MutationDeleteActivityArgs, 'id' | 'idempotencyKey'>>;
  deleteProduct?: Resolver<Types.Maybe<ResolversTypes['ProductPayload']>, ParentType, ContextType, RequireFields<Types.MutationDeleteProductArgs, 'id' | 'idempotencyKey'>>;
  deleteSeries?: Resolver<Types.Maybe<ResolversTypes['SeriesPayload']>, ParentType, ContextType, RequireFields<Types.MutationDeleteSeriesArgs, 'id' | 'idempotencyKey'>>;
  deleteSku?: Resolver<Types.Maybe<ResolversTypes['SkuPayload']>, ParentType, ContextType, RequireFields<Types.MutationDeleteSkuArgs, 'id' | 'idempotencyKey'>>;
  eraseUser?: Resolver<Types.Maybe<ResolversTypes['ErasurePayload']>, ParentType, ContextType, RequireFields<Types.MutationEraseUserArgs, 'idempotencyKey' | 'userId'>>;
  extendOrder?: Resolver<Types.Maybe<ResolversTypes['OrderPayload']>, ParentType, ContextType, RequireFields<Types.MutationExtendOrderArgs, 'id' | 'idempotencyKey' | 'seconds'>>;
  joinWaitlist?: Resolver<Types.Maybe<ResolversTypes['WaitlistPayload']>, ParentType, ContextType, RequireFields<Types.MutationJoinWaitlistArgs, 'id' | 'idempotencyKey'>>;
  leaveWaitlist?: Resolver<Types.Maybe<ResolversTypes['WaitlistPayload']>, ParentType, ContextType, RequireFields<Types.MutationLeaveWaitlistArgs, 'id' | 'idempotencyKey'>>;
  placeOrder?: Resolver<Types.Maybe<ResolversTypes['OrderPayload']>, ParentType, ContextType, RequireFields<Types.MutationPlaceOrderArgs, 'idempotencyKey' | 'quantity' | 'skuId'>>;
  placeOrders?: Resolver<Types.Maybe<ResolversTypes['OrdersPayload']>, ParentType, ContextType, RequireFields<Types.MutationPlaceOrdersArgs, 'idempotencyKey' | 'items'>>;
  register?: Resolver<Types.Maybe<ResolversTypes['RegistrationPayload']>, ParentType, ContextType, RequireFields<Types.MutationRegisterArgs, 'activityId' | 'idempotencyKey'>>;
  setCodes?: Resolver<Types.Maybe<ResolversTypes['NodePayload']>, ParentType, ContextType, RequireFields<Types.MutationSetCodesArgs, 'codes' | 'id' | 'idempotencyKey' | 'uses'>>;
  swapRegistration?: Resolver<Types.Maybe<ResolversTypes['RegistrationPayload']>, ParentType, ContextType, RequireFields<Types.MutationSwapRegistrationArgs, 'id' | 'idempotencyKey' | 'toActivityId'>>;
  updateActivity?: Resolver<Types.Maybe<ResolversTypes['ActivityPayload']>, ParentType, ContextType, RequireFields<Types.MutationUpdateActivityArgs, 'id' | 'idempotencyKey' | 'input'>>;
  updateAnswers?: Resolver<Types.Maybe<ResolversTypes['NodePayload']>, ParentType, ContextType, RequireFields<Types.MutationUpdateAnswersArgs, 'answers' | 'id' | 'idempotencyKey'>>;
  updateProduct?: Resolver<Types.Maybe<ResolversTypes['ProductPayload']>, ParentType, ContextType, RequireFields<Types.MutationUpdateProductArgs, 'id' | 'idempotencyKey' | 'input'>>;
  updateSeries?: Resolver<Types.Maybe<ResolversTypes['SeriesPayload']>, ParentType, ContextType, RequireFields<Types.MutationUpdateSeriesArgs, 'id' | 'idempotencyKey' | 'input'>>;
  updateSku?: Resolver<Types.Maybe<ResolversTypes['SkuPayload']>, ParentType, ContextType, RequireFields<Types.MutationUpdateSkuArgs, 'id' | 'idempotencyKey' | 'input'>>;
};

export type NodeResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Node'] = ResolversParentTypes['Node']> = {
  __resolveType: TypeResolveFn<'Activity' | 'Order' | 'Product' | 'Registration' | 'Series' | 'Sku' | 'WaitlistEntry', ParentType, ContextType>;
};

export type NodePayloadResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['NodePayload'] = ResolversParentTypes['NodePayload']> = {
  node?: Resolver<Types.Maybe<ResolversTypes['Node']>, ParentType, ContextType>;
  outcome?: Resolver<ResolversTypes['Outcome'], ParentType, ContextType>;
  replayed?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
};

export type OrderResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Order'] = ResolversParentTypes['Order']> = {
  answers?: Resolver<ReadonlyArray<ResolversTypes['Answer']>, ParentType, ContextType>;
  cancelledAt?: Resolver<Types.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  confirmedAt?: Resolver<Types.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  createdAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  currency?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  email?: Resolver<Types.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  expiresAt?: Resolver<Types.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  name?: Resolver<Types.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  quantity?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  reference?: Resolver<Types.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  sku?: Resolver<ResolversTypes['Sku'], ParentType, ContextType>;
  status?: Resolver<ResolversTypes['OrderStatus'], ParentType, ContextType>;
  unitPriceCents?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  userId?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export type OrderConnectionResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['OrderConnection'] = ResolversParentTypes['OrderConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['OrderEdge']>, ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['Order']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type OrderEdgeResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['OrderEdge'] = ResolversParentTypes['OrderEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Order'], ParentType, ContextType>;
};

export type OrderPayloadResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['OrderPayload'] = ResolversParentTypes['OrderPayload']> = {
  order?: Resolver<Types.Maybe<ResolversTypes['Order']>, ParentType, ContextType>;
  outcome?: Resolver<ResolversTypes['Outcome'], ParentType, ContextType>;
  replayed?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  sku?: Resolver<Types.Maybe<ResolversTypes['Sku']>, ParentType, ContextType>;
};

export type OrdersPayloadResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['OrdersPayload'] = ResolversParentTypes['OrdersPayload']> = {
  orders?: Resolver<ReadonlyArray<ResolversTypes['Order']>, ParentType, ContextType>;
  outcome?: Resolver<ResolversTypes['Outcome'], ParentType, ContextType>;
  refusedIndex?: Resolver<Types.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  replayed?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
};

export type PageInfoResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['PageInfo'] = ResolversParentTypes['PageInfo']> = {
  endCursor?: Resolver<Types.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  hasNextPage?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  hasPreviousPage?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  startCursor?: Resolver<Types.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type ProductResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Product'] = ResolversParentTypes['Product']> = {
  capacity?: Resolver<Types.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  description?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  entriesPerUser?: Resolver<Types.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  externalId?: Resolver<Types.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  formerQuestions?: Resolver<Types.Maybe<ReadonlyArray<ResolversTypes['Question']>>, ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  perUserLimit?: Resolver<Types.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  questions?: Resolver<ReadonlyArray<ResolversTypes['Question']>, ParentType, ContextType>;
  skus?: Resolver<ReadonlyArray<ResolversTypes['Sku']>, ParentType, ContextType>;
  unlisted?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export type ProductConnectionResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['ProductConnection'] = ResolversParentTypes['ProductConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['ProductEdge']>, ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['Product']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type ProductEdgeResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['ProductEdge'] = ResolversParentTypes['ProductEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Product'], ParentType, ContextType>;
};

export type ProductPayloadResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['ProductPayload'] = ResolversParentTypes['ProductPayload']> = {
  outcome?: Resolver<ResolversTypes['Outcome'], ParentType, ContextType>;
  product?: Resolver<Types.Maybe<ResolversTypes['Product']>, ParentType, ContextType>;
  replayed?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
};

export type QueryResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Query'] = ResolversParentTypes['Query']> = {
  activities?: Resolver<ResolversTypes['ActivityConnection'], ParentType, ContextType, RequireFields<Types.QueryActivitiesArgs, 'first'>>;
  activity?: Resolver<Types.Maybe<ResolversTypes['Activity']>, ParentType, ContextType, RequireFields<Types.QueryActivityArgs, 'id'>>;
  allSeries?: Resolver<ResolversTypes['SeriesConnection'], ParentType, ContextType, RequireFields<Types.QueryAllSeriesArgs, 'first'>>;
  events?: Resolver<Types.Maybe<ResolversTypes['EventConnection']>, ParentType, ContextType, RequireFields<Types.QueryEventsArgs, 'first'>>;
  node?: Resolver<Types.Maybe<ResolversTypes['Node']>, ParentType, ContextType, RequireFields<Types.QueryNodeArgs, 'id'>>;
  product?: Resolver<Types.Maybe<ResolversTypes['Product']>, ParentType, ContextType, RequireFields<Types.QueryProductArgs, 'id'>>;
  products?: Resolver<ResolversTypes['ProductConnection'], ParentType, ContextType, RequireFields<Types.QueryProductsArgs, 'first'>>;
  series?: Resolver<Types.Maybe<ResolversTypes['Series']>, ParentType, ContextType, RequireFields<Types.QuerySeriesArgs, 'id'>>;
  sku?: Resolver<Types.Maybe<ResolversTypes['Sku']>, ParentType, ContextType, RequireFields<Types.QuerySkuArgs, 'id'>>;
  viewer?: Resolver<Types.Maybe<ResolversTypes['Viewer']>, ParentType, ContextType>;
};

export type QuestionResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Question'] = ResolversParentTypes['Question']> = {
  choices?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  key?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  label?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  required?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
};

export type RegistrationResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Registration'] = ResolversParentTypes['Registration']> = {
  activity?: Resolver<ResolversTypes['Activity'], ParentType, ContextType>;
  answers?: Resolver<ReadonlyArray<ResolversTypes['Answer']>, ParentType, ContextType>;
  cancelledAt?: Resolver<Types.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  createdAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  email?: Resolver<Types.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  name?: Resolver<Types.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  status?: Resolver<ResolversTypes['RegistrationStatus'], ParentType, ContextType>;
  userId?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export type RegistrationConnectionResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['RegistrationConnection'] = ResolversParentTypes['RegistrationConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['RegistrationEdge']>, ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['Registration']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type RegistrationEdgeResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['RegistrationEdge'] = ResolversParentTypes['RegistrationEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Registration'], ParentType, ContextType>;
};

export type RegistrationPayloadResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['RegistrationPayload'] = ResolversParentTypes['RegistrationPayload']> = {
  activity?: Resolver<Types.Maybe<ResolversTypes['Activity']>, ParentType, ContextType>;
  outcome?: Resolver<ResolversTypes['Outcome'], ParentType, ContextType>;
  registration?: Resolver<Types.Maybe<ResolversTypes['Registration']>, ParentType, ContextType>;
  replayed?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
};

export type RequirementsResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Requirements'] = ResolversParentTypes['Requirements']> = {
  code?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  productId?: Resolver<Types.Maybe<ResolversTypes['ID']>, ParentType, ContextType>;
  role?: Resolver<Types.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type SeriesResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Series'] = ResolversParentTypes['Series']> = {
  activities?: Resolver<ResolversTypes['ActivityConnection'], ParentType, ContextType, RequireFields<Types.SeriesActivitiesArgs, 'first'>>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  perUserLimit?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  title?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export type SeriesConnectionResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['SeriesConnection'] = ResolversParentTypes['SeriesConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['SeriesEdge']>, ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['Series']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type SeriesEdgeResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['SeriesEdge'] = ResolversParentTypes['SeriesEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Series'], ParentType, ContextType>;
};

export type SeriesPayloadResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['SeriesPayload'] = ResolversParentTypes['SeriesPayload']> = {
  outcome?: Resolver<ResolversTypes['Outcome'], ParentType, ContextType>;
  replayed?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  series?: Resolver<Types.Maybe<ResolversTypes['Series']>, ParentType, ContextType>;
};

export type SkuResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Sku'] = ResolversParentTypes['Sku']> = {
  calledOffAt?: Resolver<Types.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  closesAt?: Resolver<Types.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  codes?: Resolver<Types.Maybe<ResolversTypes['CodeConnection']>, ParentType, ContextType, RequireFields<Types.SkuCodesArgs, 'first'>>;
  currency?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  held?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  holdSeconds?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  opensAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  orders?: Resolver<Types.Maybe<ResolversTypes['OrderConnection']>, ParentType, ContextType, RequireFields<Types.SkuOrdersArgs, 'first'>>;
  paused?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  perUserLimit?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  priceCents?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  product?: Resolver<ResolversTypes['Product'], ParentType, ContextType>;
  requires?: Resolver<ResolversTypes['Requirements'], ParentType, ContextType>;
  sold?: Resolver<Types.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  status?: Resolver<ResolversTypes['SaleStatus'], ParentType, ContextType>;
  stock?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  viewerOrders?: Resolver<ReadonlyArray<ResolversTypes['Order']>, ParentType, ContextType>;
  waitlist?: Resolver<ResolversTypes['Waitlist'], ParentType, ContextType>;
  writtenOff?: Resolver<Types.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export type SkuPayloadResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['SkuPayload'] = ResolversParentTypes['SkuPayload']> = {
  outcome?: Resolver<ResolversTypes['Outcome'], ParentType, ContextType>;
  replayed?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  sku?: Resolver<Types.Maybe<ResolversTypes['Sku']>, ParentType, ContextType>;
};

export type SubscriptionResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Subscription'] = ResolversParentTypes['Subscription']> = {
  activityChanged?: SubscriptionResolver<Types.Maybe<ResolversTypes['Activity']>, "activityChanged", ParentType, ContextType, RequireFields<Types.SubscriptionActivityChangedArgs, 'id'>>;
  skuChanged?: SubscriptionResolver<Types.Maybe<ResolversTypes['Sku']>, "skuChanged", ParentType, ContextType, RequireFields<Types.SubscriptionSkuChangedArgs, 'id'>>;
  viewerChanged?: SubscriptionResolver<Types.Maybe<ResolversTypes['Viewer']>, "viewerChanged", ParentType, ContextType>;
};

export type ViewerResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Viewer'] = ResolversParentTypes['Viewer']> = {
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  orders?: Resolver<ResolversTypes['OrderConnection'], ParentType, ContextType, RequireFields<Types.ViewerOrdersArgs, 'first'>>;
  registrations?: Resolver<ResolversTypes['RegistrationConnection'], ParentType, ContextType, RequireFields<Types.ViewerRegistrationsArgs, 'first'>>;
  userId?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  waitlistEntries?: Resolver<ResolversTypes['WaitlistEntryConnection'], ParentType, ContextType, RequireFields<Types.ViewerWaitlistEntriesArgs, 'first'>>;
};

export type WaitlistResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['Waitlist'] = ResolversParentTypes['Waitlist']> = {
  drawCommitment?: Resolver<Types.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  drawSeed?: Resolver<Types.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  drawnIds?: Resolver<ReadonlyArray<ResolversTypes['ID']>, ParentType, ContextType, RequireFields<Types.WaitlistDrawnIdsArgs, 'count' | 'skip'>>;
  entries?: Resolver<Types.Maybe<ResolversTypes['WaitlistEntryConnection']>, ParentType, ContextType, RequireFields<Types.WaitlistEntriesArgs, 'first'>>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  mode?: Resolver<ResolversTypes['WaitlistMode'], ParentType, ContextType>;
  removedIds?: Resolver<ReadonlyArray<ResolversTypes['ID']>, ParentType, ContextType, RequireFields<Types.WaitlistRemovedIdsArgs, 'count' | 'skip'>>;
  viewerEntry?: Resolver<Types.Maybe<ResolversTypes['WaitlistEntry']>, ParentType, ContextType>;
  waiting?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type WaitlistEntryResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['WaitlistEntry'] = ResolversParentTypes['WaitlistEntry']> = {
  activity?: Resolver<Types.Maybe<ResolversTypes['Activity']>, ParentType, ContextType>;
  answers?: Resolver<ReadonlyArray<ResolversTypes['Answer']>, ParentType, ContextType>;
  createdAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  email?: Resolver<Types.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  name?: Resolver<Types.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  order?: Resolver<Types.Maybe<ResolversTypes['Order']>, ParentType, ContextType>;
  position?: Resolver<Types.Maybe<ResolversTypes['Int']>, ParentType, ContextType>;
  registration?: Resolver<Types.Maybe<ResolversTypes['Registration']>, ParentType, ContextType>;
  sku?: Resolver<Types.Maybe<ResolversTypes['Sku']>, ParentType, ContextType>;
  status?: Resolver<ResolversTypes['WaitlistStatus'], ParentType, ContextType>;
  userId?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  __isTypeOf?: IsTypeOfResolverFn<ParentType, ContextType>;
};

export type WaitlistEntryConnectionResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['WaitlistEntryConnection'] = ResolversParentTypes['WaitlistEntryConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['WaitlistEntryEdge']>, ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['WaitlistEntry']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
};

export type WaitlistEntryEdgeResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['WaitlistEntryEdge'] = ResolversParentTypes['WaitlistEntryEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['WaitlistEntry'], ParentType, ContextType>;
};

export type WaitlistPayloadResolvers<ContextType = unknown, ParentType extends ResolversParentTypes['WaitlistPayload'] = ResolversParentTypes['WaitlistPayload']> = {
  entry?: Resolver<Types.Maybe<ResolversTypes['WaitlistEntry']>, ParentType, ContextType>;
  outcome?: Resolver<ResolversTypes['Outcome'], ParentType, ContextType>;
  replayed?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
};

export type Resolvers<ContextType = unknown> = {
  Activity?: ActivityResolvers<ContextType>;
  ActivityConnection?: ActivityConnectionResolvers<ContextType>;
  ActivityEdge?: ActivityEdgeResolvers<ContextType>;
  ActivityPayload?: ActivityPayloadResolvers<ContextType>;
  Answer?: AnswerResolvers<ContextType>;
  Code?: CodeResolvers<ContextType>;
  CodeConnection?: CodeConnectionResolvers<ContextType>;
  CodeEdge?: CodeEdgeResolvers<ContextType>;
  DateTime?: GraphQLScalarType;
  ErasurePayload?: ErasurePayloadResolvers<ContextType>;
  Event?: EventResolvers<ContextType>;
  EventConnection?: EventConnectionResolvers<ContextType>;
  EventEdge?: EventEdgeResolvers<ContextType>;
  Mutation?: MutationResolvers<ContextType>;
  Node?: NodeResolvers<ContextType>;
  NodePayload?: NodePayloadResolvers<ContextType>;
  Order?: OrderResolvers<ContextType>;
  OrderConnection?: OrderConnectionResolvers<ContextType>;
  OrderEdge?: OrderEdgeResolvers<ContextType>;
  OrderPayload?: OrderPayloadResolvers<ContextType>;
  OrdersPayload?: OrdersPayloadResolvers<ContextType>;
  PageInfo?: PageInfoResolvers<ContextType>;
  Product?: ProductResolvers<ContextType>;
  ProductConnection?: ProductConnectionResolvers<ContextType>;
  ProductEdge?: ProductEdgeResolvers<ContextType>;
  ProductPayload?: ProductPayloadResolvers<ContextType>;
  Query?: QueryResolvers<ContextType>;
  Question?: QuestionResolvers<ContextType>;
  Registration?: RegistrationResolvers<ContextType>;
  RegistrationConnection?: RegistrationConnectionResolvers<ContextType>;
  RegistrationEdge?: RegistrationEdgeResolvers<ContextType>;
  RegistrationPayload?: RegistrationPayloadResolvers<ContextType>;
  Requirements?: RequirementsResolvers<ContextType>;
  Series?: SeriesResolvers<ContextType>;
  SeriesConnection?: SeriesConnectionResolvers<ContextType>;
  SeriesEdge?: SeriesEdgeResolvers<ContextType>;
  SeriesPayload?: SeriesPayloadResolvers<ContextType>;
  Sku?: SkuResolvers<ContextType>;
  SkuPayload?: SkuPayloadResolvers<ContextType>;
  Subscription?: SubscriptionResolvers<ContextType>;
  Viewer?: ViewerResolvers<ContextType>;
  Waitlist?: WaitlistResolvers<ContextType>;
  WaitlistEntry?: WaitlistEntryResolvers<ContextType>;
  WaitlistEntryConnection?: WaitlistEntryConnectionResolvers<ContextType>;
  WaitlistEntryEdge?: WaitlistEntryEdgeResolvers<ContextType>;
  WaitlistPayload?: WaitlistPayloadResolvers<ContextType>;
};

export type DirectiveResolvers<ContextType = unknown> = {
  auth?: AuthDirectiveResolver<any, any, ContextType>;
  cache?: CacheDirectiveResolver<any, any, ContextType>;
  idempotent?: IdempotentDirectiveResolver<any, any, ContextType>;
  rateLimit?: RateLimitDirectiveResolver<any, any, ContextType>;
};

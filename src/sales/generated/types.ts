export type Maybe<T> = T | null;
export type InputMaybe<T> = Maybe<T>;
/** All built-in and custom scalars, mapped to their actual values */
export type Scalars = {
  ID: { input: string; output: string; }
  String: { input: string; output: string; }
  Boolean: { input: boolean; output: boolean; }
  Int: { input: number; output: number; }
  Float: { input: number; output: number; }
  DateTime: { input: Date; output: string; }
};

export type Activity = Node & {
  readonly __typename?: 'Activity';
  readonly calledOffAt?: Maybe<Scalars['DateTime']['output']>;
  readonly capacity: Scalars['Int']['output'];
  readonly closesAt?: Maybe<Scalars['DateTime']['output']>;
  readonly codes?: Maybe<CodeConnection>;
  readonly description: Scalars['String']['output'];
  readonly externalId?: Maybe<Scalars['String']['output']>;
  readonly formerQuestions?: Maybe<ReadonlyArray<Question>>;
  readonly id: Scalars['ID']['output'];
  readonly opensAt: Scalars['DateTime']['output'];
  readonly paused: Scalars['Boolean']['output'];
  readonly questions: ReadonlyArray<Question>;
  readonly registrations?: Maybe<RegistrationConnection>;
  readonly remaining: Scalars['Int']['output'];
  readonly requires: Requirements;
  readonly series?: Maybe<Series>;
  readonly status: SaleStatus;
  readonly title: Scalars['String']['output'];
  readonly unlisted: Scalars['Boolean']['output'];
  readonly viewerRegistration?: Maybe<Registration>;
  readonly waitlist: Waitlist;
};


export type ActivityCodesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
};


export type ActivityRegistrationsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
  search?: InputMaybe<Scalars['String']['input']>;
  status?: InputMaybe<RegistrationStatus>;
};

export type ActivityConnection = {
  readonly __typename?: 'ActivityConnection';
  readonly edges: ReadonlyArray<ActivityEdge>;
  readonly nodes: ReadonlyArray<Activity>;
  readonly pageInfo: PageInfo;
};

export type ActivityEdge = {
  readonly __typename?: 'ActivityEdge';
  readonly cursor: Scalars['String']['output'];
  readonly node: Activity;
};

export type ActivityPayload = {
  readonly __typename?: 'ActivityPayload';
  readonly activity?: Maybe<Activity>;
  readonly outcome: Outcome;
  readonly replayed: Scalars['Boolean']['output'];
};

export type Answer = {
  readonly __typename?: 'Answer';
  readonly key: Scalars['String']['output'];
  readonly value: Scalars['String']['output'];
};

export type AnswerInput = {
  readonly key: Scalars['String']['input'];
  readonly value: Scalars['String']['input'];
};

export type CacheScope =
  | 'PRIVATE'
  | 'PUBLIC';

export type Code = {
  readonly __typename?: 'Code';
  readonly code: Scalars['String']['output'];
  readonly used: Scalars['Int']['output'];
  readonly uses: Scalars['Int']['output'];
};

export type CodeConnection = {
  readonly __typename?: 'CodeConnection';
  readonly edges: ReadonlyArray<CodeEdge>;
  readonly nodes: ReadonlyArray<Code>;
  readonly pageInfo: PageInfo;
};

export type CodeEdge = {
  readonly __typename?: 'CodeEdge';
  readonly cursor: Scalars['String']['output'];
  readonly node: Code;
};

export type CreateActivityInput = {
  readonly capacity: Scalars['Int']['input'];
  readonly closesAt?: InputMaybe<Scalars['DateTime']['input']>;
  readonly description?: Scalars['String']['input'];
  readonly externalId?: InputMaybe<Scalars['String']['input']>;
  readonly opensAt?: InputMaybe<Scalars['DateTime']['input']>;
  readonly questions?: InputMaybe<ReadonlyArray<QuestionInput>>;
  readonly requires?: InputMaybe<RequirementsInput>;
  readonly seriesId?: InputMaybe<Scalars['ID']['input']>;
  readonly title: Scalars['String']['input'];
  readonly unlisted?: InputMaybe<Scalars['Boolean']['input']>;
  readonly waitlist?: InputMaybe<WaitlistMode>;
};

export type CreateProductInput = {
  readonly capacity?: InputMaybe<Scalars['Int']['input']>;
  readonly description?: Scalars['String']['input'];
  readonly entriesPerUser?: InputMaybe<Scalars['Int']['input']>;
  readonly externalId?: InputMaybe<Scalars['String']['input']>;
  readonly name: Scalars['String']['input'];
  readonly perUserLimit?: InputMaybe<Scalars['Int']['input']>;
  readonly questions?: InputMaybe<ReadonlyArray<QuestionInput>>;
  readonly skus?: ReadonlyArray<SkuInput>;
  readonly unlisted?: InputMaybe<Scalars['Boolean']['input']>;
};

export type CreateSeriesInput = {
  readonly perUserLimit: Scalars['Int']['input'];
  readonly title: Scalars['String']['input'];
};

export type ErasurePayload = {
  readonly __typename?: 'ErasurePayload';
  readonly outcome: Outcome;
  readonly replayed: Scalars['Boolean']['output'];
};

export type Event = {
  readonly __typename?: 'Event';
  readonly createdAt: Scalars['DateTime']['output'];
  readonly id: Scalars['ID']['output'];
  readonly saleId: Scalars['ID']['output'];
  readonly subject?: Maybe<Node>;
  readonly subjectId: Scalars['ID']['output'];
  readonly type: Scalars['String']['output'];
  readonly userId: Scalars['String']['output'];
};

export type EventConnection = {
  readonly __typename?: 'EventConnection';
  readonly edges: ReadonlyArray<EventEdge>;
  readonly nodes: ReadonlyArray<Event>;
  readonly pageInfo: PageInfo;
};

export type EventEdge = {
  readonly __typename?: 'EventEdge';
  readonly cursor: Scalars['String']['output'];
  readonly node: Event;
};

export type ListFilter = {
  readonly externalId?: InputMaybe<Scalars['String']['input']>;
  readonly includeUnlisted?: InputMaybe<Scalars['Boolean']['input']>;
  readonly phase?: InputMaybe<Phase>;
  readonly search?: InputMaybe<Scalars['String']['input']>;
};

export type Mutation = {
  readonly __typename?: 'Mutation';
  readonly addSku?: Maybe<SkuPayload>;
  readonly adjustStock?: Maybe<SkuPayload>;
  readonly callOff?: Maybe<NodePayload>;
  readonly cancelOrder?: Maybe<OrderPayload>;
  readonly cancelRegistration?: Maybe<RegistrationPayload>;
  readonly confirmOrder?: Maybe<OrderPayload>;
  readonly confirmOrders?: Maybe<OrdersPayload>;
  readonly createActivity?: Maybe<ActivityPayload>;
  readonly createProduct?: Maybe<ProductPayload>;
  readonly createSeries?: Maybe<SeriesPayload>;
  readonly deleteActivity?: Maybe<ActivityPayload>;
  readonly deleteProduct?: Maybe<ProductPayload>;
  readonly deleteSeries?: Maybe<SeriesPayload>;
  readonly deleteSku?: Maybe<SkuPayload>;
  readonly eraseUser?: Maybe<ErasurePayload>;
  readonly extendOrder?: Maybe<OrderPayload>;
  readonly joinWaitlist?: Maybe<WaitlistPayload>;
  readonly leaveWaitlist?: Maybe<WaitlistPayload>;
  readonly placeOrder?: Maybe<OrderPayload>;
  readonly placeOrders?: Maybe<OrdersPayload>;
  readonly register?: Maybe<RegistrationPayload>;
  readonly setCodes?: Maybe<NodePayload>;
  readonly swapRegistration?: Maybe<RegistrationPayload>;
  readonly updateActivity?: Maybe<ActivityPayload>;
  readonly updateAnswers?: Maybe<NodePayload>;
  readonly updateProduct?: Maybe<ProductPayload>;
  readonly updateSeries?: Maybe<SeriesPayload>;
  readonly updateSku?: Maybe<SkuPayload>;
};


export type MutationAddSkuArgs = {
  idempotencyKey: Scalars['String']['input'];
  input: SkuInput;
  productId: Scalars['ID']['input'];
};


export type MutationAdjustStockArgs = {
  delta: Scalars['Int']['input'];
  idempotencyKey: Scalars['String']['input'];
  skuId: Scalars['ID']['input'];
};


export type MutationCallOffArgs = {
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
};


export type MutationCancelOrderArgs = {
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
  onlyIfHeld?: Scalars['Boolean']['input'];
  restock?: Scalars['Boolean']['input'];
};


export type MutationCancelRegistrationArgs = {
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
};


export type MutationConfirmOrderArgs = {
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
  reference?: InputMaybe<Scalars['String']['input']>;
  revive?: Scalars['Boolean']['input'];
};


export type MutationConfirmOrdersArgs = {
  idempotencyKey: Scalars['String']['input'];
  ids: ReadonlyArray<Scalars['ID']['input']>;
  reference?: InputMaybe<Scalars['String']['input']>;
  revive?: Scalars['Boolean']['input'];
};


export type MutationCreateActivityArgs = {
  idempotencyKey: Scalars['String']['input'];
  input: CreateActivityInput;
};


export type MutationCreateProductArgs = {
  idempotencyKey: Scalars['String']['input'];
  input: CreateProductInput;
};


export type MutationCreateSeriesArgs = {
  idempotencyKey: Scalars['String']['input'];
  input: CreateSeriesInput;
};


export type MutationDeleteActivityArgs = {
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
};


export type MutationDeleteProductArgs = {
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
};


export type MutationDeleteSeriesArgs = {
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
};


export type MutationDeleteSkuArgs = {
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
};


export type MutationEraseUserArgs = {
  idempotencyKey: Scalars['String']['input'];
  userId: Scalars['String']['input'];
};


export type MutationExtendOrderArgs = {
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
  seconds: Scalars['Int']['input'];
};


export type MutationJoinWaitlistArgs = {
  answers?: InputMaybe<ReadonlyArray<AnswerInput>>;
  code?: InputMaybe<Scalars['String']['input']>;
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
};


export type MutationLeaveWaitlistArgs = {
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
};


export type MutationPlaceOrderArgs = {
  answers?: InputMaybe<ReadonlyArray<AnswerInput>>;
  code?: InputMaybe<Scalars['String']['input']>;
  expectedPriceCents?: InputMaybe<Scalars['Int']['input']>;
  for?: InputMaybe<PersonInput>;
  idempotencyKey: Scalars['String']['input'];
  quantity?: Scalars['Int']['input'];
  skuId: Scalars['ID']['input'];
};


export type MutationPlaceOrdersArgs = {
  idempotencyKey: Scalars['String']['input'];
  items: ReadonlyArray<OrderItemInput>;
};


export type MutationRegisterArgs = {
  activityId: Scalars['ID']['input'];
  answers?: InputMaybe<ReadonlyArray<AnswerInput>>;
  code?: InputMaybe<Scalars['String']['input']>;
  for?: InputMaybe<PersonInput>;
  idempotencyKey: Scalars['String']['input'];
};


export type MutationSetCodesArgs = {
  codes: ReadonlyArray<Scalars['String']['input']>;
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
  uses?: Scalars['Int']['input'];
};


export type MutationSwapRegistrationArgs = {
  answers?: InputMaybe<ReadonlyArray<AnswerInput>>;
  code?: InputMaybe<Scalars['String']['input']>;
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
  toActivityId: Scalars['ID']['input'];
};


export type MutationUpdateActivityArgs = {
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
  input: UpdateActivityInput;
};


export type MutationUpdateAnswersArgs = {
  answers: ReadonlyArray<AnswerInput>;
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
};


export type MutationUpdateProductArgs = {
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
  input: UpdateProductInput;
};


export type MutationUpdateSeriesArgs = {
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
  input: UpdateSeriesInput;
};


export type MutationUpdateSkuArgs = {
  id: Scalars['ID']['input'];
  idempotencyKey: Scalars['String']['input'];
  input: UpdateSkuInput;
};

export type Node = {
  readonly id: Scalars['ID']['output'];
};

export type NodePayload = {
  readonly __typename?: 'NodePayload';
  readonly node?: Maybe<Node>;
  readonly outcome: Outcome;
  readonly replayed: Scalars['Boolean']['output'];
};

export type Order = Node & {
  readonly __typename?: 'Order';
  readonly answers: ReadonlyArray<Answer>;
  readonly cancelledAt?: Maybe<Scalars['DateTime']['output']>;
  readonly confirmedAt?: Maybe<Scalars['DateTime']['output']>;
  readonly createdAt: Scalars['DateTime']['output'];
  readonly currency: Scalars['String']['output'];
  readonly email?: Maybe<Scalars['String']['output']>;
  readonly expiresAt?: Maybe<Scalars['DateTime']['output']>;
  readonly id: Scalars['ID']['output'];
  readonly name?: Maybe<Scalars['String']['output']>;
  readonly quantity: Scalars['Int']['output'];
  readonly reference?: Maybe<Scalars['String']['output']>;
  readonly sku: Sku;
  readonly status: OrderStatus;
  readonly unitPriceCents: Scalars['Int']['output'];
  readonly userId: Scalars['String']['output'];
};

export type OrderConnection = {
  readonly __typename?: 'OrderConnection';
  readonly edges: ReadonlyArray<OrderEdge>;
  readonly nodes: ReadonlyArray<Order>;
  readonly pageInfo: PageInfo;
};

export type OrderEdge = {
  readonly __typename?: 'OrderEdge';
  readonly cursor: Scalars['String']['output'];
  readonly node: Order;
};

export type OrderItemInput = {
  readonly answers?: InputMaybe<ReadonlyArray<AnswerInput>>;
  readonly code?: InputMaybe<Scalars['String']['input']>;
  readonly expectedPriceCents?: InputMaybe<Scalars['Int']['input']>;
  readonly quantity?: Scalars['Int']['input'];
  readonly skuId: Scalars['ID']['input'];
};

export type OrderPayload = {
  readonly __typename?: 'OrderPayload';
  readonly order?: Maybe<Order>;
  readonly outcome: Outcome;
  readonly replayed: Scalars['Boolean']['output'];
  readonly sku?: Maybe<Sku>;
};

export type OrderStatus =
  | 'CANCELLED'
  | 'CONFIRMED'
  | 'EXPIRED'
  | 'HELD';

export type OrdersPayload = {
  readonly __typename?: 'OrdersPayload';
  readonly orders: ReadonlyArray<Order>;
  readonly outcome: Outcome;
  readonly refusedIndex?: Maybe<Scalars['Int']['output']>;
  readonly replayed: Scalars['Boolean']['output'];
};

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

export type PageInfo = {
  readonly __typename?: 'PageInfo';
  readonly endCursor?: Maybe<Scalars['String']['output']>;
  readonly hasNextPage: Scalars['Boolean']['output'];
  readonly hasPreviousPage: Scalars['Boolean']['output'];
  readonly startCursor?: Maybe<Scalars['String']['output']>;
};

export type PersonInput = {
  readonly email?: InputMaybe<Scalars['String']['input']>;
  readonly name?: InputMaybe<Scalars['String']['input']>;
  readonly userId: Scalars['String']['input'];
};

export type Phase =
  | 'CURRENT'
  | 'PAST'
  | 'UPCOMING';

export type Product = Node & {
  readonly __typename?: 'Product';
  readonly capacity?: Maybe<Scalars['Int']['output']>;
  readonly description: Scalars['String']['output'];
  readonly entriesPerUser?: Maybe<Scalars['Int']['output']>;
  readonly externalId?: Maybe<Scalars['String']['output']>;
  readonly formerQuestions?: Maybe<ReadonlyArray<Question>>;
  readonly id: Scalars['ID']['output'];
  readonly name: Scalars['String']['output'];
  readonly perUserLimit?: Maybe<Scalars['Int']['output']>;
  readonly questions: ReadonlyArray<Question>;
  readonly skus: ReadonlyArray<Sku>;
  readonly unlisted: Scalars['Boolean']['output'];
};

export type ProductConnection = {
  readonly __typename?: 'ProductConnection';
  readonly edges: ReadonlyArray<ProductEdge>;
  readonly nodes: ReadonlyArray<Product>;
  readonly pageInfo: PageInfo;
};

export type ProductEdge = {
  readonly __typename?: 'ProductEdge';
  readonly cursor: Scalars['String']['output'];
  readonly node: Product;
};

export type ProductPayload = {
  readonly __typename?: 'ProductPayload';
  readonly outcome: Outcome;
  readonly product?: Maybe<Product>;
  readonly replayed: Scalars['Boolean']['output'];
};

export type Query = {
  readonly __typename?: 'Query';
  readonly activities: ActivityConnection;
  readonly activity?: Maybe<Activity>;
  readonly allSeries: SeriesConnection;
  readonly events?: Maybe<EventConnection>;
  readonly node?: Maybe<Node>;
  readonly product?: Maybe<Product>;
  readonly products: ProductConnection;
  readonly series?: Maybe<Series>;
  readonly sku?: Maybe<Sku>;
  readonly viewer?: Maybe<Viewer>;
};


export type QueryActivitiesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<ListFilter>;
  first?: Scalars['Int']['input'];
};


export type QueryActivityArgs = {
  id: Scalars['ID']['input'];
};


export type QueryAllSeriesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
};


export type QueryEventsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
};


export type QueryNodeArgs = {
  id: Scalars['ID']['input'];
};


export type QueryProductArgs = {
  id: Scalars['ID']['input'];
};


export type QueryProductsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<ListFilter>;
  first?: Scalars['Int']['input'];
};


export type QuerySeriesArgs = {
  id: Scalars['ID']['input'];
};


export type QuerySkuArgs = {
  id: Scalars['ID']['input'];
};

export type Question = {
  readonly __typename?: 'Question';
  readonly choices: ReadonlyArray<Scalars['String']['output']>;
  readonly key: Scalars['String']['output'];
  readonly label: Scalars['String']['output'];
  readonly required: Scalars['Boolean']['output'];
};

export type QuestionInput = {
  readonly choices?: ReadonlyArray<Scalars['String']['input']>;
  readonly key: Scalars['String']['input'];
  readonly label: Scalars['String']['input'];
  readonly required?: Scalars['Boolean']['input'];
};

export type Registration = Node & {
  readonly __typename?: 'Registration';
  readonly activity: Activity;
  readonly answers: ReadonlyArray<Answer>;
  readonly cancelledAt?: Maybe<Scalars['DateTime']['output']>;
  readonly createdAt: Scalars['DateTime']['output'];
  readonly email?: Maybe<Scalars['String']['output']>;
  readonly id: Scalars['ID']['output'];
  readonly name?: Maybe<Scalars['String']['output']>;
  readonly status: RegistrationStatus;
  readonly userId: Scalars['String']['output'];
};

export type RegistrationConnection = {
  readonly __typename?: 'RegistrationConnection';
  readonly edges: ReadonlyArray<RegistrationEdge>;
  readonly nodes: ReadonlyArray<Registration>;
  readonly pageInfo: PageInfo;
};

export type RegistrationEdge = {
  readonly __typename?: 'RegistrationEdge';
  readonly cursor: Scalars['String']['output'];
  readonly node: Registration;
};

export type RegistrationPayload = {
  readonly __typename?: 'RegistrationPayload';
  readonly activity?: Maybe<Activity>;
  readonly outcome: Outcome;
  readonly registration?: Maybe<Registration>;
  readonly replayed: Scalars['Boolean']['output'];
};

export type RegistrationStatus =
  | 'CANCELLED'
  | 'CONFIRMED';

export type Requirements = {
  readonly __typename?: 'Requirements';
  readonly code: Scalars['Boolean']['output'];
  readonly productId?: Maybe<Scalars['ID']['output']>;
  readonly role?: Maybe<Scalars['String']['output']>;
};

export type RequirementsInput = {
  readonly code?: Scalars['Boolean']['input'];
  readonly productId?: InputMaybe<Scalars['ID']['input']>;
  readonly role?: InputMaybe<Scalars['String']['input']>;
};

export type Role =
  | 'ADMIN'
  | 'PAYMENTS'
  | 'USER';

export type SaleStatus =
  | 'CLOSED'
  | 'OPEN'
  | 'PAUSED'
  | 'SOLD_OUT'
  | 'UPCOMING';

export type Series = Node & {
  readonly __typename?: 'Series';
  readonly activities: ActivityConnection;
  readonly id: Scalars['ID']['output'];
  readonly perUserLimit: Scalars['Int']['output'];
  readonly title: Scalars['String']['output'];
};


export type SeriesActivitiesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
};

export type SeriesConnection = {
  readonly __typename?: 'SeriesConnection';
  readonly edges: ReadonlyArray<SeriesEdge>;
  readonly nodes: ReadonlyArray<Series>;
  readonly pageInfo: PageInfo;
};

export type SeriesEdge = {
  readonly __typename?: 'SeriesEdge';
  readonly cursor: Scalars['String']['output'];
  readonly node: Series;
};

export type SeriesPayload = {
  readonly __typename?: 'SeriesPayload';
  readonly outcome: Outcome;
  readonly replayed: Scalars['Boolean']['output'];
  readonly series?: Maybe<Series>;
};

export type Sku = Node & {
  readonly __typename?: 'Sku';
  readonly calledOffAt?: Maybe<Scalars['DateTime']['output']>;
  readonly closesAt?: Maybe<Scalars['DateTime']['output']>;
  readonly codes?: Maybe<CodeConnection>;
  readonly currency: Scalars['String']['output'];
  readonly held: Scalars['Int']['output'];
  readonly holdSeconds: Scalars['Int']['output'];
  readonly id: Scalars['ID']['output'];
  readonly name: Scalars['String']['output'];
  readonly opensAt: Scalars['DateTime']['output'];
  readonly orders?: Maybe<OrderConnection>;
  readonly paused: Scalars['Boolean']['output'];
  readonly perUserLimit: Scalars['Int']['output'];
  readonly priceCents: Scalars['Int']['output'];
  readonly product: Product;
  readonly requires: Requirements;
  readonly sold?: Maybe<Scalars['Int']['output']>;
  readonly status: SaleStatus;
  readonly stock: Scalars['Int']['output'];
  readonly viewerOrders: ReadonlyArray<Order>;
  readonly waitlist: Waitlist;
  readonly writtenOff?: Maybe<Scalars['Int']['output']>;
};


export type SkuCodesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
};


export type SkuOrdersArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
  search?: InputMaybe<Scalars['String']['input']>;
  status?: InputMaybe<OrderStatus>;
};

export type SkuInput = {
  readonly closesAt?: InputMaybe<Scalars['DateTime']['input']>;
  readonly currency?: Scalars['String']['input'];
  readonly holdSeconds?: Scalars['Int']['input'];
  readonly name: Scalars['String']['input'];
  readonly opensAt?: InputMaybe<Scalars['DateTime']['input']>;
  readonly perUserLimit?: Scalars['Int']['input'];
  readonly priceCents: Scalars['Int']['input'];
  readonly requires?: InputMaybe<RequirementsInput>;
  readonly stock: Scalars['Int']['input'];
  readonly waitlist?: InputMaybe<WaitlistMode>;
};

export type SkuPayload = {
  readonly __typename?: 'SkuPayload';
  readonly outcome: Outcome;
  readonly replayed: Scalars['Boolean']['output'];
  readonly sku?: Maybe<Sku>;
};

export type Subscription = {
  readonly __typename?: 'Subscription';
  readonly activityChanged?: Maybe<Activity>;
  readonly skuChanged?: Maybe<Sku>;
  readonly viewerChanged?: Maybe<Viewer>;
};


export type SubscriptionActivityChangedArgs = {
  id: Scalars['ID']['input'];
};


export type SubscriptionSkuChangedArgs = {
  id: Scalars['ID']['input'];
};

export type UpdateActivityInput = {
  readonly capacity?: InputMaybe<Scalars['Int']['input']>;
  readonly closesAt?: InputMaybe<Scalars['DateTime']['input']>;
  readonly description?: InputMaybe<Scalars['String']['input']>;
  readonly externalId?: InputMaybe<Scalars['String']['input']>;
  readonly opensAt?: InputMaybe<Scalars['DateTime']['input']>;
  readonly paused?: InputMaybe<Scalars['Boolean']['input']>;
  readonly questions?: InputMaybe<ReadonlyArray<QuestionInput>>;
  readonly requires?: InputMaybe<RequirementsInput>;
  readonly seriesId?: InputMaybe<Scalars['ID']['input']>;
  readonly title?: InputMaybe<Scalars['String']['input']>;
  readonly unlisted?: InputMaybe<Scalars['Boolean']['input']>;
  readonly waitlist?: InputMaybe<WaitlistMode>;
};

export type UpdateProductInput = {
  readonly capacity?: InputMaybe<Scalars['Int']['input']>;
  readonly description?: InputMaybe<Scalars['String']['input']>;
  readonly entriesPerUser?: InputMaybe<Scalars['Int']['input']>;
  readonly externalId?: InputMaybe<Scalars['String']['input']>;
  readonly name?: InputMaybe<Scalars['String']['input']>;
  readonly perUserLimit?: InputMaybe<Scalars['Int']['input']>;
  readonly questions?: InputMaybe<ReadonlyArray<QuestionInput>>;
  readonly unlisted?: InputMaybe<Scalars['Boolean']['input']>;
};

export type UpdateSeriesInput = {
  readonly perUserLimit?: InputMaybe<Scalars['Int']['input']>;
  readonly title?: InputMaybe<Scalars['String']['input']>;
};

export type UpdateSkuInput = {
  readonly closesAt?: InputMaybe<Scalars['DateTime']['input']>;
  readonly holdSeconds?: InputMaybe<Scalars['Int']['input']>;
  readonly name?: InputMaybe<Scalars['String']['input']>;
  readonly opensAt?: InputMaybe<Scalars['DateTime']['input']>;
  readonly paused?: InputMaybe<Scalars['Boolean']['input']>;
  readonly perUserLimit?: InputMaybe<Scalars['Int']['input']>;
  readonly priceCents?: InputMaybe<Scalars['Int']['input']>;
  readonly requires?: InputMaybe<RequirementsInput>;
  readonly waitlist?: InputMaybe<WaitlistMode>;
};

export type Viewer = {
  readonly __typename?: 'Viewer';
  readonly id: Scalars['ID']['output'];
  readonly orders: OrderConnection;
  readonly registrations: RegistrationConnection;
  readonly userId: Scalars['String']['output'];
  readonly waitlistEntries: WaitlistEntryConnection;
};


export type ViewerOrdersArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
};


export type ViewerRegistrationsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
};


export type ViewerWaitlistEntriesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
};

export type Waitlist = {
  readonly __typename?: 'Waitlist';
  readonly drawCommitment?: Maybe<Scalars['String']['output']>;
  readonly drawSeed?: Maybe<Scalars['String']['output']>;
  readonly drawnIds: ReadonlyArray<Scalars['ID']['output']>;
  readonly entries?: Maybe<WaitlistEntryConnection>;
  readonly id: Scalars['ID']['output'];
  readonly mode: WaitlistMode;
  readonly removedIds: ReadonlyArray<Scalars['ID']['output']>;
  readonly viewerEntry?: Maybe<WaitlistEntry>;
  readonly waiting: Scalars['Int']['output'];
};


export type WaitlistDrawnIdsArgs = {
  count?: Scalars['Int']['input'];
  skip?: Scalars['Int']['input'];
};


export type WaitlistEntriesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
  search?: InputMaybe<Scalars['String']['input']>;
  status?: InputMaybe<WaitlistStatus>;
};


export type WaitlistRemovedIdsArgs = {
  count?: Scalars['Int']['input'];
  skip?: Scalars['Int']['input'];
};

export type WaitlistEntry = Node & {
  readonly __typename?: 'WaitlistEntry';
  readonly activity?: Maybe<Activity>;
  readonly answers: ReadonlyArray<Answer>;
  readonly createdAt: Scalars['DateTime']['output'];
  readonly email?: Maybe<Scalars['String']['output']>;
  readonly id: Scalars['ID']['output'];
  readonly name?: Maybe<Scalars['String']['output']>;
  readonly order?: Maybe<Order>;
  readonly position?: Maybe<Scalars['Int']['output']>;
  readonly registration?: Maybe<Registration>;
  readonly sku?: Maybe<Sku>;
  readonly status: WaitlistStatus;
  readonly userId: Scalars['String']['output'];
};

export type WaitlistEntryConnection = {
  readonly __typename?: 'WaitlistEntryConnection';
  readonly edges: ReadonlyArray<WaitlistEntryEdge>;
  readonly nodes: ReadonlyArray<WaitlistEntry>;
  readonly pageInfo: PageInfo;
};

export type WaitlistEntryEdge = {
  readonly __typename?: 'WaitlistEntryEdge';
  readonly cursor: Scalars['String']['output'];
  readonly node: WaitlistEntry;
};

export type WaitlistMode =
  | 'DRAW'
  | 'IN_ORDER'
  | 'OFF';

export type WaitlistPayload = {
  readonly __typename?: 'WaitlistPayload';
  readonly entry?: Maybe<WaitlistEntry>;
  readonly outcome: Outcome;
  readonly replayed: Scalars['Boolean']['output'];
};

export type WaitlistStatus =
  | 'LEFT'
  | 'SERVED'
  | 'SKIPPED'
  | 'WAITING';

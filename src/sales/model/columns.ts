// The entities have the columns. Indexes and constraints are written once, in the migrations.
// Operators insert rows by hand, so every column that they would not think of has a default.

export const idColumn = { type: 'uuid', primary: true, defaultRaw: 'gen_random_uuid()' } as const;

/** Milliseconds, as in JavaScript: a cursor made from a rounded time would skip or repeat rows. */
export const instantColumn = { type: 'datetime', length: 3 } as const;

export const createdAtColumn = { ...instantColumn, defaultRaw: 'clock_timestamp()' } as const;

/** A foreign key, held as the plain id. The row goes when its parent does. */
export const parentColumn = { mapToPk: true, deleteRule: 'cascade', updateRule: 'no action' } as const;

/** When something is on sale. */
export interface SaleWindow {
  opensAt: Date;
  closesAt: Date | null;
  paused: boolean;
  /** From then on the sale is closed for good, whatever `closesAt` says. */
  calledOffAt: Date | null;
}

export const saleWindowColumns = {
  opensAt: { ...instantColumn, defaultRaw: 'now()', index: true },
  closesAt: { ...instantColumn, nullable: true },
  paused: { type: 'boolean', default: false },
  calledOffAt: { ...instantColumn, nullable: true },
} as const;

/** What someone needs in order to claim it. */
export interface SaleRequirements {
  requiresCode: boolean;
  requiresRole: string | null;
  /** It is no foreign key: if that product is deleted, nobody is eligible, rather than everybody. */
  requiresProductId: string | null;
}

export const saleRequirementColumns = {
  requiresCode: { type: 'boolean', default: false },
  requiresRole: { type: 'text', nullable: true },
  requiresProductId: { type: 'uuid', nullable: true },
} as const;

export const optionalText = { type: 'text', nullable: true } as const;

export const optionalInstant = { ...instantColumn, nullable: true } as const;

export const jsonList = { type: 'json', defaultRaw: "'[]'" } as const;

/** They may be megabytes, so a page of sales must not load them. They have loaders of their own. */
export const askingColumns = {
  questions: { ...jsonList, hidden: true, lazy: true },
  formerQuestions: { ...jsonList, hidden: true, lazy: true },
} as const;

/** The code whose use a row took. It stays when the use comes back, as a revival takes it anew. */
export const codeIdColumn = { type: 'uuid', nullable: true } as const;

/** From the user's token. */
export interface Contact {
  name: string | null;
  email: string | null;
}

export const contactColumns = { name: optionalText, email: optionalText } as const;

/** How an activity or a product is found. */
export interface Listing {
  unlisted: boolean;
  externalId: string | null;
}

export const listingColumns = {
  unlisted: { type: 'boolean', default: false },
  externalId: optionalText,
} as const;

/** These are on the counter's own row, so that one read gives the free units and how many are reserved for the line. */
export interface LineCounts {
  waiting: number;
  /** Nobody waits at this rank in the line, or before it. */
  passed: number;
}

export const lineColumns = {
  waiting: { type: 'integer', default: 0 },
  passed: { type: 'integer', default: 0 },
} as const;

// The package's entry point `breakwater`: the engine's public names, and its adapters'.
// No other declaration leads a host's compiler to this file, which gives `em` its type.
import './mikro-orm/orm.js';

export * from '../core/public.js';
export { entityLoader, type EntityLoaderOptions } from './mikro-orm/entity-loader.js';
export type { EntityValue } from './mikro-orm/entity-value.js';
export { postgresOptions } from './mikro-orm/options.js';
export { trackSql } from './mikro-orm/track-sql.js';
export { type Breakwater, type BreakwaterOptions, useBreakwater } from './use-breakwater.js';

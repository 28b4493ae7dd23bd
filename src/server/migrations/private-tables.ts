import type { MikroORM } from '@mikro-orm/postgresql';
import type { Entity, Feature } from '../features/feature.js';

/** The tables that nobody should reach but through the server. Any other is its feature's to publish. */
export function privateTables(orm: MikroORM, features: readonly Feature[]): string[] {
  const entities = features
    .filter((feature) => feature.privateTables)
    .flatMap(({ entities = [] }) => Object.values<Entity>(entities));
  return ['mikro_orm_migrations', ...entities.map((entity) => orm.getMetadata(entity).tableName)];
}

import type { Client } from 'pg';

/** The types of the ORM, which its adapter adds to this interface. The engine only hands such objects on. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- see above
export interface OrmTypes {}

export type EntityManager = OrmTypes extends { em: infer T } ? T : undefined;
export type OrmInstance = OrmTypes extends { instance: infer T } ? T : undefined;

/** All that the engine needs of an ORM that has entity managers. */
export interface Orm {
  readonly instance: OrmInstance;
  /** One with an empty identity map, whose statements all go to `connection()`. It has the filters of `from`. */
  entityManager(connection: () => Client, inTransaction: boolean, from?: EntityManager): EntityManager;
  flush(em: EntityManager): Promise<void>;
  /** Whether a flush would write anything. */
  hasUnflushed(em: EntityManager): boolean;
  /** Runs `work` so that the host's repositories and services use this entity manager. */
  within<T>(em: EntityManager, work: () => Promise<T>): Promise<T>;
  /** Call it as an operation begins, while the host's async context is the current one. */
  managerOf(context: object): EntityManager | undefined;
  /** Whether it reads another Postgres schema than the ORM does. */
  hasOwnSchema(em: EntityManager): boolean;
  /** One that reads the same schema as `em`, and has nothing else of it. */
  withSchemaOf(em: EntityManager): EntityManager;
  /** The name of a filter of the whole ORM whose condition is a function. */
  findVaryingFilter(): string | undefined;
  /** The name of a filter that a request has added, or whose condition is a function. */
  findRequestFilter(em: EntityManager | undefined): string | undefined;
  /** Names the first property of a loaded entity that its `toJSON` drops or changes. */
  findJsonLoss(value: unknown): string | undefined;
}

import type { EntityManager } from '@mikro-orm/postgresql';
import {
  type AnyLoader,
  type BatchFunction,
  type Command,
  type Declared,
  type DeclaredLoader,
  type Plain,
  resolveLoaders,
  registerLoaders,
  SetupError,
} from '../core/index.js';

type Sample<V> = V | Partial<V> | Partial<Plain<V>> | null | undefined;

/** Values by key, or a function of one key. Whatever is missing is "not found". */
type LoaderFixture<L> =
  Declared<L> extends { load: BatchFunction<infer K, infer V> }
    ? Record<string, Sample<V>> | ((key: K) => Sample<V> | Promise<Sample<V>>)
    : never;

/** What answers in place of Postgres. Fixtures are read on each use, so a test may change them as it goes. */
export interface Fixtures<
  L = Record<string, AnyLoader>,
  C extends Record<string, Command> = Record<string, Command>,
> {
  loaders?: { [N in keyof L]?: LoaderFixture<L[N]> };
  /** A claim handler's fixture goes by the mutation's name, and gets one claim at a time. */
  commands?: { [N in keyof C]?: (input: Parameters<C[N]>[0]) => unknown } & Record<
    string,
    (input: never) => unknown
  >;
  /** For resolvers that use `em` themselves. */
  em?: Partial<EntityManager>;
  /** Where the clock starts. It then moves only by `advance`. */
  now?: Date | string;
}

/** Replaces every batch function and command by its fixture, and records their calls. */
export class StandIns {
  readonly batches: { loader: string; keys: unknown[] }[] = [];
  readonly calls: { command: string; input: unknown }[] = [];
  readonly loaders: Record<string, DeclaredLoader> = {};
  readonly commands: Record<string, Command> = {};
  readonly em: EntityManager;

  constructor(
    real: { loaders?: Record<string, AnyLoader>; commands?: Record<string, Command> },
    private readonly fixtures: Fixtures,
  ) {
    for (const [name, { declared }] of registerLoaders(resolveLoaders(real.loaders ?? {}, undefined))) {
      this.loaders[name] = { ...declared, load: (keys) => this.#load(name, keys) };
    }
    for (const name of Object.keys(real.commands ?? {}))
      this.commands[name] = (input) => this.run(name, input);
    const unknown = Object.keys(fixtures.loaders ?? {}).find((name) => !(name in this.loaders));
    if (unknown) {
      throw new SetupError(
        `There is no loader ${unknown}. Expected one of: ${Object.keys(this.loaders).join(', ')}.`,
      );
    }
    const missing = (_em: object, method: string | symbol): never => {
      throw new SetupError(
        `A resolver used em.${String(method)}. Give the kit an em fixture, or use a command.`,
      );
    };
    this.em = (fixtures.em ?? new Proxy({}, { get: missing })) as EntityManager;
  }

  async run(command: string, input: unknown): Promise<unknown> {
    this.calls.push({ command, input });
    const fixture = this.fixtures.commands?.[command];
    if (!fixture)
      throw new SetupError(
        `No fixture for the command ${command}. Add commands: { ${command}: (input) => result }.`,
      );
    return await fixture(input as never);
  }

  async #load(loader: string, keys: unknown[]): Promise<Map<unknown, unknown>> {
    this.batches.push({ loader, keys });
    const fixture = this.fixtures.loaders?.[loader];
    if (!fixture)
      throw new SetupError(
        `No fixture for the loader ${loader}. Add loaders: { ${loader}: { [key]: value } }.`,
      );
    const valueOf = (key: unknown): unknown => {
      if (typeof fixture === 'function') return fixture(key);
      if (typeof key === 'object') {
        throw new SetupError(
          `The fixture for ${loader} must be a function, as its keys look like ${JSON.stringify(key)}.`,
        );
      }
      return Object.hasOwn(fixture, key as string) ? fixture[key as string] : undefined;
    };
    return new Map(await Promise.all(keys.map(async (key) => [key, await valueOf(key)] as const)));
  }
}

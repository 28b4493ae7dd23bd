import type { RequestLoader } from './loader.js';
import type { RegisteredLoader } from './registered-loader.js';

export type Load = (loader: RegisteredLoader, input: unknown) => Promise<unknown>;

/** What a request remembers of its loads. Nothing here reaches another request. */
export interface Remembered {
  clear(loader: RegisteredLoader, input: unknown): void;
  clearAll(loader: RegisteredLoader): void;
  prime(loader: RegisteredLoader, input: unknown, value: unknown): void;
}

/** Without `remembered`, each load is made anew, so there is nothing to clear or to prime. */
export type LoadersFactory = (load: Load, remembered?: Remembered) => object;

const LOAD = Symbol('load');
const REMEMBERED = Symbol('remembered');

/** Makes `context.loaders`. It is made for each request and policy, so a loader costs nothing until used. */
export function loadersFactory(loaders: ReadonlyMap<string, RegisteredLoader>): LoadersFactory {
  class RequestLoaders {
    readonly [LOAD]: Load;
    readonly [REMEMBERED]: Remembered | undefined;
    constructor(load: Load, remembered: Remembered | undefined) {
      this[LOAD] = load;
      this[REMEMBERED] = remembered;
    }
  }
  for (const [property, loader] of loaders) {
    Object.defineProperty(RequestLoaders.prototype, property, {
      get(this: RequestLoaders): RequestLoader<unknown, unknown> {
        return new BoundLoader(loader, this[LOAD], this[REMEMBERED]);
      },
    });
  }
  return (load, remembered) => new RequestLoaders(load, remembered);
}

class BoundLoader implements RequestLoader<unknown, unknown> {
  // These two are not methods, so that they can be passed around, as in `ids.map(loaders.film.load)`.
  readonly load: (input: unknown) => Promise<unknown>;
  readonly loadMany: (inputs: readonly unknown[]) => Promise<unknown[]>;

  constructor(
    private readonly loader: RegisteredLoader,
    load: Load,
    private readonly remembered: Remembered | undefined,
  ) {
    this.load = (input) => load(loader, input);
    this.loadMany = (inputs) => Promise.all(inputs.map(this.load));
  }

  clear(input: unknown): this {
    this.remembered?.clear(this.loader, input);
    return this;
  }

  clearAll(): this {
    this.remembered?.clearAll(this.loader);
    return this;
  }

  prime(input: unknown, value: unknown): this {
    this.remembered?.prime(this.loader, input, value);
    return this;
  }
}

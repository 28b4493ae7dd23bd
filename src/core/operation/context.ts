import type { AnyLoader, Loaders } from '../cache/loader.js';
import type { Caller } from '../engine/options.js';
import type { Command, Commands } from '../idempotency/command.js';
import type { EntityManager } from '../postgres/orm.js';

/** What Breakwater adds to every resolver's context. */
export interface BreakwaterContext<
  L extends Record<string, AnyLoader> = Record<string, AnyLoader>,
  C extends Record<string, Command> = Record<string, Command>,
> {
  loaders: Loaders<L>;
  /** The signed-in user, or null. Calling it makes the answer private, so call it only when it matters. */
  caller: () => Caller | null;
  /** Milliseconds since 1970. */
  now: () => number;
  /** Says that the answer changes by itself at this time: caches drop it, and subscriptions fire. */
  changesAt: (timeMs: number) => void;
  /** Only under `@idempotent`: the open transaction. It is flushed before the commit. */
  em: EntityManager;
  /** Only under `@idempotent`. */
  commands: Commands<C>;
}

/** A function that a server may put in the context, to be told that a write waits in a queue of its own. */
export const ON_WAIT = Symbol('breakwater.onWait');

/** Under this a server may put its OpenTelemetry span for the request. */
export const REQUEST_SPAN = Symbol('breakwater.requestSpan');

/** What a server in front of Yoga may put in the server context. */
export interface BreakwaterServerContext {
  /** Keep a finished response under this key, for `finished()`. It must determine the whole operation. */
  responseKey?: string;
}

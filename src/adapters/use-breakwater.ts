import type { MikroORM } from '@mikro-orm/postgresql';
import type { Plugin, YogaInitialContext } from 'graphql-yoga';
import { createEngine, type EngineOptions, type BreakwaterHandle } from '../core/index.js';
import { OrmDriver } from './mikro-orm/driver.js';
import { useEngine } from './yoga/plugins.js';

export interface BreakwaterOptions<Context = YogaInitialContext> extends EngineOptions<Context> {
  /** Connected to the primary. Its pool (`pool.max`, at least 2) is split between reads and writes. */
  orm: MikroORM;
}

/** The Yoga plugin, and the handle on what runs behind it. */
export interface Breakwater extends BreakwaterHandle, Plugin {}

/** Gives a Yoga schema `@cache`, `@idempotent` and `@rateLimit`. */
export function useBreakwater<Context = YogaInitialContext>(options: BreakwaterOptions<Context>): Breakwater {
  const { handle, engine } = createEngine(options, new OrmDriver(options.orm));
  return { ...handle, ...useEngine(engine), onDispose: handle.stop };
}

import { anyTag } from '../freshness/tags.js';
import type { Inspector, TableRead } from '../postgres/tables-read.js';
import { boundedMap } from '../support/bounded-map.js';
import type { WarnOnce } from '../support/logger.js';
import type { RegisteredLoader } from './registered-loader.js';

/** For each loader. One that is forgotten is only inspected again. */
const MAX_SHAPES = 200;

/** A quoted name, which stays, or else a string, a parameter or a number. */
const LITERAL = /("[^"]*")|\b[eE]'(?:[^'\\]|\\.|'')*'|'[^']*'|\$\d+|\b\d+(?:\.\d+)?\b/gs;

/** The statement without its literals, and the same for lists of any length. */
export const shapeOf = (text: string): string =>
  text
    .replace(LITERAL, (_all, name?: string) => name ?? '?')
    .replace(/\?(?:[\s,-]*\?)+/g, '?')
    .replace(/\(\?\)(?:,\s*\(\?\))+/g, '(?)');

/** Compares what each loader declares with what Postgres says that it read, and makes up the difference. */
export function declarationChecks(warnOnce: WarnOnce): (loader: RegisteredLoader) => Inspector | undefined {
  const inspectors = new Map<RegisteredLoader, Inspector>();

  function add(loader: RegisteredLoader, { table, quoted, taggedAs }: TableRead): void {
    const { name } = loader.declared;
    loader.addUndeclared(quoted, table, taggedAs === undefined ? undefined : anyTag(taggedAs));
    loader.noteRead(taggedAs ?? table);
    warnOnce(
      { loader: name, table },
      `Loader ${name} reads table ${table}, which it does not declare. ` +
        (taggedAs === undefined
          ? 'Not every write to it is in the change log, so the loader is no longer cached. Track it, and add it to reads.'
          : "Any change to it now outdates all of the loader's values. Add it to reads."),
    );
  }

  function inspectorOf(loader: RegisteredLoader): Inspector {
    const seen = boundedMap<true>(MAX_SHAPES);
    let lastSeen = '';
    return {
      declared: loader.tables,
      inspect(text) {
        if (text === lastSeen) return undefined;
        const shape = shapeOf(text);
        if (seen.get(shape)) return void (lastSeen = text);
        return (undeclared) => {
          for (const read of undeclared) add(loader, read);
          seen.set(shape, true);
        };
      },
    };
  }

  return (loader) => {
    if (!loader.isCachedByTime && !inspectors.has(loader)) inspectors.set(loader, inspectorOf(loader));
    return inspectors.get(loader);
  };
}

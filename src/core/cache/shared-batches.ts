import { setImmediate as endOfTick } from 'node:timers/promises';
import { isUnavailable } from '../errors.js';
import type { KnownChanges } from '../freshness/known-changes.js';
import type { Session, StatementCount } from '../postgres/database.js';
import type { Orm } from '../postgres/orm.js';
import type { Tenant } from '../postgres/tenant.js';
import type { Inspector } from '../postgres/tables-read.js';
import { outsideRequests } from '../support/async-context.js';
import type { Clock } from '../support/clock.js';
import type { WarnOnce } from '../support/logger.js';
import { callBatchFunction } from './batch-function.js';
import { declarationChecks } from './declarations.js';
import { newEntry } from './entry.js';
import { type LoadResult, type Batch } from './layer.js';
import type { Key, RegisteredLoader, Undeclared } from './registered-loader.js';

/** A batch is closed to further requests at this size. One request's keys are never split. */
const FULL_AT_KEYS = 500;
/** A batch that this many requests have joined in one tick stays open for another tick, for at most this long. */
const CROWD = { requests: 4, waitMs: 20 };
/** For each loader. A column that is null in all of these is missed. */
const CHECKED_VALUES = 200;

export type Read = <T>(
  work: (session: Session) => Promise<T>,
  options: { counted: StatementCount; table: string; tenant: Tenant; inspector: Inspector | undefined },
) => Promise<T>;

type LoadResults = Map<string, LoadResult | Error>;

interface Gathering {
  keys: Map<string, Key>;
  requests: number;
  answers: Promise<LoadResults>;
}

/**
 * Runs batch functions, one call for all the requests that ask in a tick of the event loop, in the further ticks of a
 * crowd, or while the call waits at the gate. So the busier Postgres is, the fewer statements it gets.
 * A batch that is not shared is a call of its own.
 */
export function sharedBatches(
  read: Read,
  changes: KnownChanges,
  clock: Clock,
  warnOnce: WarnOnce,
  orm: Orm | undefined,
): (batch: Batch) => Promise<LoadResult>[] {
  /** By partition and loader. */
  const open = new Map<string, Gathering>();
  const inspectorOf = declarationChecks(warnOnce);

  const valuesSeen = new Map<string, number>();

  /** The first values are enough to show a loader's habits. Later ones cost nothing. */
  function warnOfLosses(loader: string, values: unknown[]): void {
    for (const value of values) {
      if (value === undefined) continue;
      const seen = valuesSeen.get(loader) ?? 0;
      if (seen >= CHECKED_VALUES) return;
      const loss = orm?.findJsonLoss(value);
      valuesSeen.set(loader, loss ? CHECKED_VALUES : seen + 1);
      if (loss) {
        warnOnce(
          { loader },
          `Loader ${loader}'s values go through JSON, and ${loss}. Return plain data, or use entityLoader.`,
        );
      }
    }
  }

  /** A batch that sent Breakwater no statement read its values elsewhere, where nobody saw which tables. */
  function undeclaredOf(loader: RegisteredLoader, values: unknown[], hasSent: boolean): Undeclared {
    loader.wasLastUnchecked = !hasSent && !loader.isCachedByTime;
    if (!loader.wasLastUnchecked) return loader.undeclared;
    // A batch that finds nothing may have had no key worth asking for.
    if (values.some((value) => value !== undefined && value !== null && !(value instanceof Error))) {
      const { name } = loader.declared;
      warnOnce(
        { loader: name },
        `Loader ${name} gave values without a statement through Breakwater, so they are not cached. Read through ` +
          'its em, its query or the pool from createPool, or declare reads: { cachedByTimeAlone: true }.',
      );
    }
    return { ...loader.undeclared, isCacheable: false };
  }

  function load({ loader, tenant }: Batch, takeKeys: () => readonly Key[]): Promise<LoadResults> {
    const counted = { statements: 0 };
    return read(
      async (session) => {
        const keys = takeKeys();
        const stamp = changes.snapshot;
        const sentBefore = session.statementsSent;
        const values = await callBatchFunction(loader, keys, session);
        const undeclared = undeclaredOf(
          loader,
          values,
          sentBefore === undefined || session.statementsSent! > sentBefore,
        );
        const answer = (value: unknown): LoadResult | Error =>
          value instanceof Error
            ? value
            : { entry: newEntry(value, stamp, clock.now(), undeclared), source: 'postgres', counted };
        warnOfLosses(loader.declared.name, values);
        return new Map(keys.map((key, index) => [key.text, answer(values[index])]));
      },
      { counted, tenant, table: loader.tables[0] ?? '', inspector: inspectorOf(loader) },
    );
  }

  function gather(name: string, batch: Batch): Gathering {
    // Closed before the statement is sent: whoever joined later could be given rows from before they asked.
    const close = (): Key[] => {
      if (open.get(name) === gathering) open.delete(name);
      return [...gathering.keys.values()];
    };
    const answers = outsideRequests(async () => {
      const beganMs = performance.now();
      // A statement costs as much as several requests do, and while a crowd keeps arriving the process has other work.
      for (let joined = 0; ; joined = gathering.requests) {
        await endOfTick();
        const isGrowing = gathering.requests - joined >= CROWD.requests && open.get(name) === gathering;
        if (!isGrowing || performance.now() - beganMs > CROWD.waitMs) return load(batch, close);
      }
    });
    const gathering: Gathering = { keys: new Map(), requests: 0, answers };
    answers.catch(close);
    open.set(name, gathering);
    return gathering;
  }

  function join(batch: Batch): Promise<LoadResults> {
    const { loader, tenant, keys } = batch;
    const name = tenant.prefix + loader.declared.name;
    const gathering = open.get(name) ?? gather(name, batch);
    gathering.requests++;
    for (const key of keys) gathering.keys.set(key.text, key);
    if (gathering.keys.size >= FULL_AT_KEYS) open.delete(name);
    return gathering.answers.catch((error: unknown) => {
      // One request's key may be what broke the statement, and must not fail the others.
      if (isUnavailable(error) || gathering.keys.size === keys.length) throw error;
      return outsideRequests(() => load(batch, () => keys));
    });
  }

  return (batch) => {
    const answers = batch.isShared ? join(batch) : load(batch, () => batch.keys);
    return batch.keys.map((key) =>
      answers.then((all) => {
        const answer = all.get(key.text)!;
        if (answer instanceof Error) throw answer;
        return answer;
      }),
    );
  };
}

import type { Follower } from '../freshness/follower.js';
import { NO_SNAPSHOT } from '../freshness/snapshot.js';
import { columnPrefix } from '../freshness/tags.js';
import type { FilterStats } from '../stats.js';
import type { Logger } from '../support/logger.js';
import { newEntry } from './entry.js';
import { type ColumnScan, IdFilter } from './id-filter.js';
import { type Answer, later, type Layer, observing, route } from './layer.js';
import type { ReadsColumn } from './loader.js';

const REFUSED: Answer = { entry: newEntry(null, NO_SNAPSHOT, 0), source: 'bloom' };

/** A filter for each column that a `bloom: true` field has loaded by. Each is built on its first use. */
export class Filters {
  readonly #byPrefix = new Map<string, IdFilter>();

  constructor(
    private readonly follower: Follower,
    private readonly scanOf: (column: ReadsColumn) => ColumnScan,
    private readonly logger: Logger,
  ) {
    follower.on('polled', (changes, gap) => {
      if (gap) return this.#byPrefix.forEach((filter) => filter.distrust());
      for (const tag of changes.keys()) {
        const valueAt = tag.indexOf(':') + 1;
        this.#byPrefix.get(tag.slice(0, valueAt))?.learn(tag.slice(valueAt));
      }
    });
  }

  layer(next: Layer): Layer {
    return (batch) => {
      const { column } = batch.loader;
      if (!column || !batch.policy.bloom) return next(batch);
      const filter = this.#filterOf(column);
      if (!filter.isReady) return next(batch);
      const pass = observing(next, ({ entry, source }) => {
        if (entry.value === null && source === 'postgres') filter.falsePositives++;
      });
      const refuse = (): Promise<Answer> => {
        filter.refusals++;
        return Promise.resolve(REFUSED);
      };
      // The id may have been made on another instance since the last poll, so "no" waits for the next one.
      const askAgain: Layer = (doubted) =>
        later(
          doubted,
          this.follower
            .catchUp()
            .then(() => route(doubted, (key) => (filter.excludes(key.text) ? refuse() : next))),
        );
      return route(batch, (key) => (filter.excludes(key.text) ? askAgain : pass));
    };
  }

  stats(): FilterStats[] {
    return [...this.#byPrefix.values()].map((filter) => filter.stats());
  }

  stop(): void {
    this.#byPrefix.forEach((filter) => filter.stop());
  }

  #filterOf(column: ReadsColumn): IdFilter {
    const prefix = columnPrefix(column.table, column.by);
    let filter = this.#byPrefix.get(prefix);
    if (!filter) {
      filter = new IdFilter(`${column.table}.${column.by}`, this.scanOf(column), this.logger);
      this.#byPrefix.set(prefix, filter);
    }
    return filter;
  }
}

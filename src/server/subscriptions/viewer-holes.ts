import { setTimeout as sleep } from 'node:timers/promises';
import { findOperation, MIN_EVENT_GAP_MS, onChange } from '../../core/index.js';
import { fillerOf } from '../holes/events.js';
import { Filled } from '../holes/fill.js';
import { fits, join, type Template, type Texts } from '../holes/template.js';
import { textOf } from '../http/response.js';
import type { Conclude } from './subscriber.js';

/**
 * One viewer's part of a feed's events. The holes run again only when what they read has changed, or their parents
 * have, or for the first event after their `ttlSeconds`. So a change to a public field costs each viewer no more than joining a few strings.
 */
export class ViewerHoles {
  /** It has asked for a run, and has not yet written that run's event. */
  isFilling = false;
  /** The viewer has left the feed, or the feed's events have no holes any more. */
  isClosed = false;
  /** What it holds until its next run. */
  held = { tags: 0, length: 0 };
  #texts: Texts | undefined;
  #freshUntil = 0;
  #lastRunMs: number | undefined;
  #stopWatching: (() => void) | undefined;

  constructor(
    private readonly context: object,
    private readonly conclude: Conclude,
    private readonly onOutdated: () => void,
  ) {}

  /** The event's JSON, if the last run's texts are still right for this template. */
  reuse(template: Template): string | undefined {
    const texts = this.#texts;
    const isFresh = findOperation(this.context)!.engine.services.clock.now() < this.#freshUntil;
    return texts && isFresh && fits(template, texts) ? join(template, texts) : undefined;
  }

  /** Spaces this viewer's runs out, and lets a crowd whose parents have changed go on in slices. */
  async waitToRun(): Promise<void> {
    if (this.#lastRunMs === undefined) return;
    const gapMs = this.#lastRunMs + MIN_EVENT_GAP_MS - performance.now();
    if (gapMs > 0) await sleep(gapMs);
    await findOperation(this.context)!.engine.pacer.wait();
  }

  /** Runs the holes, and gives the event's JSON. Undefined if it was closed meanwhile. */
  async run(template: Template): Promise<string | undefined> {
    this.#forget();
    this.#lastRunMs = performance.now();
    const { result, operation, context } = await fillerOf(this.context)(template);
    if (this.isClosed) return undefined;
    const shown = this.conclude(result, context);
    const { tags, uncached, freshUntil } = operation.dependencies;
    // Nothing says when the value of a resolver without `@cache` changes, so such holes run for every event.
    if (shown instanceof Filled && !uncached) this.#texts = shown.texts;
    this.#freshUntil = freshUntil;
    this.held = { tags: tags.size, length: this.#texts?.length ?? 0 };
    this.#stopWatching = onChange(operation, this.#wake);
    if (!this.#stopWatching) this.#wake();
    return shown instanceof Filled ? join(template, shown.texts) : textOf(shown);
  }

  close(): void {
    this.isClosed = true;
    this.#forget();
  }

  readonly #wake = (): void => {
    this.#forget();
    this.onOutdated();
  };

  #forget(): void {
    this.#stopWatching?.();
    this.#texts = this.#stopWatching = undefined;
  }
}

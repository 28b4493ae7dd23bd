// What the server says, kept up to date for as long as the tab is shown.
import { useEffect, useMemo } from 'preact/hooks';
import { type Answer, codeOf } from './api.js';
import { serverNow } from './clock.js';
import { Store, useStore } from './store.js';
import { backoffMs, sleep, spread, whileVisible } from './waiting.js';

const POLL_MS = 3000;
/** How long a refused stream is left alone, unless the server asks for longer. */
const REFUSED_MS = 15_000;

export type Live<Data> =
  | { kind: 'loading' }
  /** Nothing is known yet. It keeps trying. */
  | { kind: 'failed'; message: string; code?: string }
  /** `current` is false when it may have changed since `atMs` without our hearing of it. */
  | { kind: 'known'; data: Data; current: boolean; atMs: number };

export interface Source<Data> {
  read(signal: AbortSignal): Promise<Answer<Data>>;
  /** Its events are the new state. */
  states?(signal: AbortSignal, known: Data | undefined): AsyncIterable<Answer<Data>>;
  /** Its events only say that it is time to read again. */
  changes?(signal: AbortSignal): AsyncIterable<Answer<unknown>>;
  /** While this is false no stream is open, and it polls. */
  mayStream?: Store<boolean>;
  /** How often to read even while a stream is open, for what that does not tell. */
  pollMs?(data: Data): number | undefined;
}

export const dataOf = <Data>(live: Live<Data>): Data | undefined =>
  live.kind === 'known' ? live.data : undefined;

/** Reads, then follows the source's stream. While there is none, or it is refused, it polls. */
export class Follower<Data> extends Store<Live<Data>> {
  #streaming = false;
  /** Aborted when the read under way, or the wait after it, has been overtaken. */
  #turn = new AbortController();
  #readNow = false;

  constructor(
    private readonly source: Source<Data>,
    initial: Live<Data> = { kind: 'loading' },
  ) {
    super(initial);
  }

  /** Until the signal is aborted. */
  run(signal: AbortSignal): void {
    this.#streaming = false;
    signal.addEventListener('abort', () => {
      this.#turn.abort();
      if (this.value.kind === 'known') this.#fail();
    });
    void this.#poll(signal);
  }

  /** Reads again. A read that is under way may have begun before the change, so it is dropped. */
  refresh(): void {
    this.#readNow = true;
    this.#turn.abort();
  }

  /** Takes what a mutation's own answer has shown, and reads the rest. */
  learn(data: Data): void {
    this.#take({ data });
    this.refresh();
  }

  /** For when what is known may no longer be true. */
  forget(): void {
    this.set({ kind: 'loading' });
    this.refresh();
  }

  async #poll(signal: AbortSignal): Promise<void> {
    let listening = false;
    this.#readNow = true;
    for (let failures = 0, advisedMs = 0; !signal.aborted;) {
      const turn = (this.#turn = new AbortController()).signal;
      if (this.#readNow) {
        this.#readNow = false;
        const answer = await this.source.read(turn).catch(() => undefined);
        if (turn.aborted) continue;
        failures = this.#take(answer) ? 0 : failures + 1;
        advisedMs = answer?.errors?.[0]?.extensions?.retryAfterMs ?? 0;
        // After the first read, so that a page is drawn even when the browser has no connection left for a stream.
        if (!listening) void this.#listen(signal);
        listening = true;
      }
      const waitMs = failures > 0 ? advisedMs + backoffMs(failures - 1) : this.#restMs();
      await sleep(Math.min(waitMs, 2 ** 31 - 1), turn);
      if (!turn.aborted) this.#readNow = true;
    }
  }

  #restMs(): number {
    const live = this.value;
    const wanted = live.kind === 'known' ? this.source.pollMs?.(live.data) : undefined;
    return spread(wanted ?? (this.#streaming && live.kind === 'known' && live.current ? Infinity : POLL_MS));
  }

  async #listen(signal: AbortSignal): Promise<void> {
    const { states, changes, mayStream } = this.source;
    const open = states ?? changes;
    for (let failures = 0; open && !signal.aborted; failures++) {
      while (mayStream?.value === false && !signal.aborted) await sleep(1000, signal);
      if (signal.aborted) return;
      const forbidden = new AbortController();
      const stopListening = mayStream?.listen((may) => may || forbidden.abort());
      let restMs = 0;
      try {
        for await (const event of open(AbortSignal.any([signal, forbidden.signal]), dataOf(this.value))) {
          if (signal.aborted) return;
          if (event.errors) {
            const refused = !this.#streaming && codeOf(event) !== 'UNAUTHENTICATED';
            restMs = Math.max(
              event.errors[0]?.extensions?.retryAfterMs ?? 0,
              refused ? spread(REFUSED_MS) : 0,
            );
            break;
          }
          failures = 0;
          this.#streaming = true;
          if (!states) this.refresh();
          else {
            // A slow read must not undo a later event.
            this.#turn.abort();
            this.#take(event as Answer<Data>);
          }
        }
      } catch {
        // The read below finds out whether the server is gone, or only this stream.
      } finally {
        stopListening?.();
      }
      if (signal.aborted) return;
      if (this.#streaming) {
        this.#streaming = false;
        this.refresh();
      }
      await sleep(restMs + backoffMs(failures), signal);
    }
  }

  /** An answer with errors is not taken: its nulls would read as "there is none". */
  #take(answer: Answer<Data> | undefined): boolean {
    if (!answer?.data || answer.errors) return (this.#fail(answer), false);
    this.set({
      kind: 'known',
      data: answer.data,
      current: !answer.extensions?.cache?.stale,
      atMs: serverNow(),
    });
    return true;
  }

  #fail(answer?: Answer<Data>): void {
    const message = answer?.errors?.[0]?.message ?? 'The server cannot be reached.';
    const live = this.value;
    this.set(
      live.kind === 'known'
        ? { ...live, current: false }
        : { kind: 'failed', message, code: answer && codeOf(answer) },
    );
  }
}

/** Follows while the component and its tab are shown. It starts afresh when one of `keys` changes. */
export function useLive<Data>(
  source: Source<Data>,
  keys: unknown[],
  initial?: () => Live<Data> | undefined,
): [Live<Data>, Follower<Data>] {
  const follower = useMemo(() => new Follower(source, initial?.()), keys);
  useEffect(() => whileVisible((signal) => follower.run(signal)), [follower]);
  return [useStore(follower), follower];
}

import { Store } from '../shared/store.js';
import { problem } from './requests.js';

export interface Run {
  tabId: string;
  title: string;
  connection: AbortController;
}

/** Over HTTP/1.1 a browser has six connections to a host, and a further request would wait with no message. */
const MAX_RUNS = 5;

/** The running requests. GraphiQL allows one in all; here each tab has its own, which goes on while another tab shows. */
export class Runs extends Store<Run[]> {
  constructor(private readonly show: (tabId: string, answer?: object) => void) {
    super([]);
  }

  async start(
    tabId: string,
    title: string,
    open: (signal: AbortSignal) => AsyncIterable<object>,
  ): Promise<void> {
    this.stop(tabId);
    if (this.value.length === MAX_RUNS)
      return this.show(tabId, problem(`${MAX_RUNS} tabs are running. Stop one of them first.`));
    const run = { tabId, title, connection: new AbortController() };
    const { signal } = run.connection;
    this.set([...this.value, run]);
    try {
      for await (const answer of open(signal)) if (!signal.aborted) this.show(tabId, answer);
    } catch (error) {
      if (!signal.aborted) this.show(tabId, problem(`The request failed: ${(error as Error).message}`));
    }
    if (!signal.aborted) this.stop(tabId);
  }

  /** Stops these tabs' requests and removes their answers. A tab that was running shows `reason` instead. */
  clear(tabIds: string[], reason: string): void {
    for (const tabId of tabIds) {
      this.show(tabId, this.value.some((run) => run.tabId === tabId) ? problem(reason) : undefined);
      this.stop(tabId);
    }
  }

  stop(tabId: string): void {
    this.value.find((run) => run.tabId === tabId)?.connection.abort();
    this.set(this.value.filter((run) => run.tabId !== tabId));
  }
}

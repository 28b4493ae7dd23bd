// Over HTTP/1.1 a browser opens six connections to a host, for all its windows together, and a sale's page holds
// two streams. With three pages in view a click would wait for ever, so only the two that were used last stream.
import { Store } from '../shared/store.js';

const MAX_STREAMING = 2;

/** While it is false the page polls. */
export const mayStream = new Store(true);

const channel = new BroadcastChannel('breakwater:windows');
const self = Math.random();
/** The windows in view that have been used since this one was. */
const later = new Set<number>();

function announce(inView: boolean): void {
  channel.postMessage([self, inView]);
  later.clear();
  mayStream.set(true);
}

channel.onmessage = ({ data: [other, inView] }: MessageEvent<[number, boolean]>) => {
  if (inView) later.add(other);
  else later.delete(other);
  mayStream.set(later.size < MAX_STREAMING);
};
document.addEventListener('visibilitychange', () => announce(!document.hidden));
addEventListener('focus', () => announce(true));
announce(!document.hidden);

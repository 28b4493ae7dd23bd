import { sleep } from './waiting.js';

/** Far longer than a write takes to reach the other tabs. */
const KEEP_LOCK_MS = 5000;

/**
 * Has one tab replace a value in localStorage, while the others wait to see the new one. `name` names the old value.
 * A lock alone is not enough: Chromium often hands it to the next tab before that tab can see what the last one
 * wrote. So the tab that replaced the value keeps its lock, and the others go on when the write reaches them.
 */
export function replaceInOneTab(
  name: string,
  isReplaced: () => boolean,
  replace: () => Promise<void>,
): Promise<void> {
  if (isReplaced()) return Promise.resolve();
  return new Promise((resolve, reject) => {
    const onStorage = (): unknown => isReplaced() && resolve();
    addEventListener('storage', onStorage);
    navigator.locks
      .request(name, async () => {
        if (isReplaced()) return resolve();
        await replace();
        resolve();
        await sleep(KEEP_LOCK_MS);
      })
      .catch(reject)
      .finally(() => removeEventListener('storage', onStorage));
  });
}

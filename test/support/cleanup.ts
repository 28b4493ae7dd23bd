/** Undoes what tests start. Every helper in this folder registers here, so a test need not stop anything. */
type Cleanup = (outcome: { failed: boolean }) => unknown;

const pending: Cleanup[] = [];

/** Runs `cleanup` after the current test; or, from a `before` hook, after the suite. Last in, first out. */
export function onCleanup(cleanup: Cleanup): void {
  pending.push(cleanup);
}

/** Returns a function that runs every cleanup registered from now on, even if some of them throw. */
export function openScope(): (failed: boolean) => Promise<void> {
  const depth = pending.length;
  return async (failed) => {
    const errors: unknown[] = [];
    for (const cleanup of pending.splice(depth).reverse()) {
      try {
        await cleanup({ failed });
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length) throw errors[0];
  };
}

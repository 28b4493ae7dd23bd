import { eventually, onCleanup } from '../../support/index.js';

/** Repeats each step in the background. The first to throw ends them all, and fails whoever waits on them. */
export function startLoops(steps: (() => Promise<unknown>)[]) {
  const state: { rounds: number; stopped: boolean; failure?: unknown } = { rounds: 0, stopped: false };
  const ended = Promise.all(
    steps.map(async (step) => {
      try {
        for (; !state.stopped; state.rounds++) await step();
      } catch (error) {
        state.failure ??= error;
        state.stopped = true;
      }
    }),
  );
  onCleanup(() => (state.stopped = true));

  const check = () => {
    if (state.failure) throw state.failure;
  };
  async function until(condition: () => boolean, timeoutMs = 60_000) {
    await eventually(() => state.stopped || condition(), { timeoutMs, intervalMs: 5 });
    check();
  }
  return {
    until,
    /** Resolves once this many more steps have ended, and at least `forMs` have passed. */
    more(rounds: number, forMs = 0) {
      const [goal, endsAt] = [state.rounds + rounds, performance.now() + forMs];
      return until(() => state.rounds >= goal && performance.now() >= endsAt);
    },
    /** Lets the steps under way end, and gives how many ran. */
    async stop() {
      state.stopped = true;
      await ended;
      check();
      return state.rounds;
    },
  };
}

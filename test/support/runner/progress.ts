/** What `suite` tells the process that runs its file. */
export const progress = {
  unrunSuites: new Set<unknown>(),
  skips: [] as string[],
  skipped(title: string, reason: string): void {
    progress.skips.push(`${title}: ${reason}`);
  },
  /** Lets the runner name the test that a crash or a timeout interrupted. */
  starting(title: string): void {
    process.send?.({ running: title });
  },
};

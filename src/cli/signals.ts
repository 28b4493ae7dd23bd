/**
 * Resolves at the first SIGTERM or SIGINT. Later ones are ignored: under `npm start` one Ctrl-C arrives
 * twice, from the terminal and from npm, and the shutdown has a time limit of its own.
 */
export const stopSignal = (): Promise<NodeJS.Signals> =>
  new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));

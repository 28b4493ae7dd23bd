// For `node --expose-gc --import`: on SIGUSR2, prints what is left after a collection. Resident memory alone
// would not do, as it also grows with garbage that V8 has not yet needed to collect.
process.on('SIGUSR2', () => {
  globalThis.gc();
  const { heapUsed, rss } = process.memoryUsage();
  console.log(JSON.stringify({ heapMb: heapUsed / 1e6, residentMb: rss / 1e6, atMs: performance.now() }));
});

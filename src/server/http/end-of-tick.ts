/** Calls are flushed at this many, so that clients have work to do while the rest of a long tick is read. */
const MAX_HELD = 32;

/**
 * Holds calls until this tick of the event loop has read its sockets. A write that must wake its reader costs
 * more than all the rest of a cached read, and writes made one after another mostly find it awake.
 */
export function atEndOfTick<A, B>(write: (a: A, b: B) => void): (a: A, b: B) => void {
  let held: [A, B][] = [];
  const flush = (): void => {
    const calls = held;
    held = [];
    for (const [a, b] of calls) write(a, b);
  };
  return (a, b) => {
    const count = held.push([a, b]);
    if (count === 1) setImmediate(flush);
    else if (count === MAX_HELD) flush();
  };
}

import type { Identity } from './report.js';

interface Process {
  identity: Identity;
  hasStopped: boolean;
  heardAtMs: number;
}

/**
 * Groups processes into instances, each oldest first. A process continues an instance if it has the same host and
 * port, and the instance's previous process had ended. Processes that shared a name while both ran stay apart, so
 * that the survivor does not hide the other's death.
 */
export function joinRestarts<P extends Process>(processes: readonly P[]): P[][] {
  const instances: P[][] = [];
  for (const next of processes.toSorted((a, b) => a.identity.startedAtMs - b.identity.startedAtMs)) {
    const continued = instances.find((earlier) => replaces(next, earlier.at(-1)!));
    if (continued) continued.push(next);
    else instances.push([next]);
  }
  return instances;
}

// A process that stops cleanly gives up its port first, so its last heartbeat may follow the next one's start.
const replaces = ({ identity }: Process, previous: Process): boolean =>
  identity.name === previous.identity.name &&
  (previous.hasStopped || previous.heardAtMs <= identity.startedAtMs);

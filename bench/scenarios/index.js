import { CROWD, WORKLOADS } from '../harness/workloads.js';
import { library } from './library.js';
import { log } from './log.js';
import { overload } from './overload.js';
import { payments } from './payments.js';
import { release } from './release.js';
import { rules } from './rules.js';
import { scale } from './scale.js';
import { table } from './table.js';
import { viewers } from './viewers.js';

// Many and short: a virtual machine's speed can halve for seconds at a time.
const USUAL = { rounds: 7, seconds: 1.5, warmUpSeconds: 5 };

const OTHERS = WORKLOADS.map(({ name }) => name).filter((name) => !CROWD.includes(name));

/** `pace` holds what the command line leaves out. Those with `readsCpu` need Linux's /proc. */
export const SCENARIOS = {
  table: { run: table, pace: { rounds: 5, seconds: 2, warmUpSeconds: 4, workloads: CROWD } },
  others: { run: table, pace: { rounds: 3, seconds: 1, warmUpSeconds: 2, workloads: OTHERS } },
  library: { run: library, pace: { rounds: 5, seconds: 1, warmUpSeconds: 3 } },
  release: { run: release, pace: { ...USUAL, seconds: 0.5 }, readsCpu: true },
  rules: { run: rules, pace: { ...USUAL, warmUpSeconds: 3 } },
  viewers: { run: viewers, pace: { rounds: 7, seconds: 5, warmUpSeconds: 2 }, readsCpu: true },
  payments: { run: payments, pace: { seconds: 8 } },
  // Three times as long as a request may wait: work on those that fill the queues is repaid only seconds later.
  overload: { run: overload, pace: { rounds: 3, seconds: 16, warmUpSeconds: 3 } },
  scale: { run: scale, pace: USUAL },
  log: { run: log, pace: USUAL, readsCpu: true },
};

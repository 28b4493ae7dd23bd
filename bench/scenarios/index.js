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

const RELEASE = ['hot', 'spread', 'catalog', 'absent', 'signup', 'orders', 'checkout'];
const OTHERS = WORKLOADS.map(({ name }) => name).filter((name) => !CROWD.includes(name));

/**
 * `pace` holds what the command line leaves out. Rounds are many and short, because a virtual machine's speed can halve
 * for seconds at a time. Scenarios with `readsCpu` need Linux's /proc.
 */
export const SCENARIOS = {
  // At a few thousand requests a second, V8 is still compiling after five seconds.
  table: { run: table, pace: { rounds: 7, seconds: 1.5, warmUpSeconds: 10, workloads: CROWD } },
  others: { run: table, pace: { rounds: 3, seconds: 1, warmUpSeconds: 2, workloads: OTHERS } },
  rules: { run: rules, pace: { rounds: 9, seconds: 1, warmUpSeconds: 4 } },
  viewers: { run: viewers, pace: { rounds: 3, seconds: 3, warmUpSeconds: 1 }, readsCpu: true },
  // Over twice as long as a request may wait, so that most of a flood meets full queues.
  overload: { run: overload, pace: { rounds: 2, seconds: 12, warmUpSeconds: 4, workloads: ['signup'] } },
  library: { run: library, pace: { rounds: 5, seconds: 1, warmUpSeconds: 3 } },
  release: {
    run: release,
    pace: { rounds: 5, seconds: 0.7, warmUpSeconds: 3, workloads: RELEASE },
    readsCpu: true,
  },
  payments: { run: payments, pace: { seconds: 5 } },
  scale: {
    run: scale,
    // The requests under way at a round's end are not counted, and with 1,024 connections those are half a second's worth.
    pace: { rounds: 3, seconds: 5, warmUpSeconds: 4, workloads: ['spread', 'absent', 'signup'] },
  },
  log: { run: log, pace: { rounds: 3, seconds: 1 }, readsCpu: true },
};

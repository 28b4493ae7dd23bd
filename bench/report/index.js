import { serverNamed } from '../harness/servers.js';
import * as library from './library.js';
import * as log from './log.js';
import * as overload from './overload.js';
import * as payments from './payments.js';
import * as release from './release.js';
import * as rules from './rules.js';
import * as scale from './scale.js';
import * as table from './table.js';
import * as viewers from './viewers.js';

/**
 * For each scenario: `summary` gives the Markdown blocks of its section, `details` any more for the
 * terminal, and `outcomes` the results that count wrong and failed answers.
 */
export const REPORTS = {
  table: { title: 'A signed-in crowd', ...table },
  others: { title: 'Other workloads', ...table },
  library: { title: 'The library beside response caches', ...library },
  release: { title: 'Against the last release', ...release },
  rules: { title: 'Beside the plain case', ...rules },
  viewers: { title: 'Watching live', ...viewers },
  payments: { title: 'Paying beside other sales', ...payments },
  overload: { title: 'At ten times its capacity', ...overload },
  scale: { title: 'With more rows and connections', ...scale },
  log: { title: 'What the change log costs', ...log },
};

/** Every result with a wrong or failed answer, but for the misses that a server is known for. */
export const faults = ({ scenarios }) =>
  Object.entries(scenarios)
    .flatMap(([scenario, { result }]) =>
      (REPORTS[scenario].outcomes?.(result) ?? []).map((each) => ({
        server: 'breakwater',
        ...each,
        scenario,
      })),
    )
    .filter(
      ({ server, wrong, failed, missed }) => wrong || failed || (missed && !serverNamed(server).missesWrites),
    );

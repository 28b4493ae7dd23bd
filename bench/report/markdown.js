import { REPORTS } from './index.js';

export const describeMachine = ({ cores, cpu, memoryGb, node, postgres }) =>
  `${cores} cores (${cpu}), ${memoryGb} GB, Node ${node}, Postgres ${postgres}`;

/** All of a run, for the terminal. */
export function toMarkdown({ machine, scenarios }) {
  const sections = Object.entries(scenarios).flatMap(([name, { settings, result }]) => {
    const { title, details, summary } = REPORTS[name];
    const inFull = details ? [`## ${title}, in full`, ...details(result, settings)] : [];
    return [...inFull, `## ${title}`, ...summary(result, settings, machine)];
  });
  return [`${describeMachine(machine)}.`, ...sections].join('\n\n');
}

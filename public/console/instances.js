import { $ } from './elements.js';

const MAX_INSTANCES = 50;

/**
 * The latest report of each instance that has answered. A load balancer may hand each request to another,
 * and their figures must never be mixed: the one chosen stays on show, and the others wait in the list.
 */
const reports = new Map();
const picker = $('#instance');

export function remember(report) {
  const { id, name, startedAtMs } = report.instance;
  const option = reports.get(id)?.option ?? picker.appendChild(new Option(name, id));
  const chosen = reports.get(picker.value);
  // The same name with a later start is a restart, and the instance on show will never answer again.
  if (chosen?.instance.name === name && chosen.instance.startedAtMs < startedAtMs && !reports.has(id)) {
    chosen.option.text = `${name}, earlier`;
    picker.value = id;
  }
  reports.delete(id);
  reports.set(id, { ...report, option, heardAtMs: performance.now() });

  if (reports.size <= MAX_INSTANCES) return;
  const oldest = [...reports.keys()].find((other) => other !== picker.value);
  reports.get(oldest).option.remove();
  reports.delete(oldest);
}

export const chosenReport = () => reports.get(picker.value);

export function forgetAll() {
  reports.clear();
  picker.replaceChildren();
}

import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../harness/servers.js';
import { toSvg } from './chart.js';
import { REPORTS } from './index.js';
import { describeMachine } from './markdown.js';
import { headline } from './table.js';

export const PAGE = join(ROOT, 'docs/performance.md');

/** Figures lie between two comments, and the prose around them is the writer's. */
function replaceBlock(file, name, figures) {
  const text = readFileSync(file, 'utf8');
  const [opening, closing] = [`<!--bench:${name}-->`, `<!--/bench:${name}-->`];
  const [from, to] = [text.indexOf(opening), text.indexOf(closing)];
  if (from < 0 || to < from) throw new Error(`${file} needs ${opening} and then ${closing}.`);
  writeFileSync(file, `${text.slice(0, from)}${opening}\n\n${figures}\n\n${text.slice(to)}`);
}

/** Replaces one scenario's figures on the page. The table also gives the chart, the machine and the README's headline. */
export function publish({ machine, scenarios }, name, page = PAGE) {
  const { settings, result, command } = scenarios[name];
  if (settings.smoke && page === PAGE)
    throw new Error("A smoke run's figures mean nothing, so they are not published.");
  const { summary, blockOn } = REPORTS[name];
  const figures = summary(result, settings, machine).join('\n\n');
  replaceBlock(page, blockOn?.(machine) ?? name, `${figures} \`${command}\``);
  if (name === 'table') {
    writeFileSync(join(dirname(page), 'performance.svg'), toSvg(result));
    replaceBlock(page, 'machine', `The machine: ${describeMachine(machine)}.`);
    const sentence = page === PAGE && headline(result, machine);
    if (sentence) replaceBlock(join(ROOT, 'README.md'), 'headline', sentence);
  }
  console.error(`Published ${name} in ${page}`);
}

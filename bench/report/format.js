const format = (options, unit = '') => {
  const formatter = new Intl.NumberFormat('en-US', options);
  return (value) => (Number.isFinite(value) ? formatter.format(value) + unit : '');
};

export const whole = format({ maximumFractionDigits: 0 });
export const rough = format({ maximumSignificantDigits: 2 });
export const tenths = format({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
export const times = format({ minimumFractionDigits: 2, maximumFractionDigits: 2 }, '×');
export const percent = format({ style: 'percent', maximumFractionDigits: 0 });

/** A Markdown table that also lines up in a terminal. `columns` maps each heading to its cell's text. */
export function markdownTable(rows, columns) {
  const laidOut = Object.entries(columns).map(([heading, cellOf]) => {
    const cells = rows.map(cellOf);
    const width = Math.max(3, heading.length, ...cells.map((cell) => cell.length));
    const numeric = cells.every((cell) => /^[^a-z]*$/i.test(cell));
    const pad = (text) => (numeric ? text.padStart(width) : text.padEnd(width));
    return [pad(heading), '-'.repeat(width - 1) + (numeric ? ':' : '-'), ...cells.map(pad)];
  });
  return laidOut[0].map((_, line) => `| ${laidOut.map((column) => column[line]).join(' | ')} |`).join('\n');
}

export const describePace = ({ rounds, seconds }) =>
  rounds === 1 ? `One round of ${seconds} s.` : `Medians of ${rounds} rounds of ${seconds} s.`;

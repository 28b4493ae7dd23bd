import { times, whole } from './format.js';
import { judge } from './judge.js';

const PANEL_WIDTH = 450;
const LABEL_WIDTH = 165;
const LONGEST_BAR = 165;
const ROW_HEIGHT = 20;
const HEADING_HEIGHT = 26;
const GAP = 22;
const MARGIN = 16;

// It brings its own background: an image can learn the system's theme, but not that of the page it is on.
const STYLE = `
  svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --ours: #0969da; --peer: #a8b1bb }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --ours: #4493f8; --peer: #59636e }
  }
  text { font: 12px system-ui, sans-serif; fill: var(--faint) }
  text.heading { font-size: 14px }
  text.heading, text.breakwater { font-weight: 600; fill: var(--ink) }
  rect { fill: var(--paper) }
  rect.breakwater { fill: var(--ours) }
  rect.peer { fill: var(--peer) }
  rect.floor { stroke: var(--peer) }`;

function panel({ label, rows }, x, y) {
  const bars = rows.map(({ role, label: server, perSecond, ratio }, index) => {
    const top = HEADING_HEIGHT + index * ROW_HEIGHT;
    const length = Math.max(Math.round((perSecond / rows[0].perSecond) * LONGEST_BAR), 1);
    const figure = whole(perSecond) + (role === 'breakwater' && ratio ? ` (${times(ratio)})` : '');
    return [
      `<text class="${role}" x="${LABEL_WIDTH - 8}" y="${top + 11}" text-anchor="end">${server}</text>`,
      `<rect class="${role}" x="${LABEL_WIDTH}" y="${top}" width="${length}" height="14" rx="2"/>`,
      `<text class="${role}" x="${LABEL_WIDTH + length + 6}" y="${top + 11}">${figure}</text>`,
    ];
  });
  const heading = `<text class="heading" y="14">${label}</text>`;
  return [`<g transform="translate(${x} ${y})">`, heading, ...bars.flat(), '</g>'].join('\n');
}

/** A panel of bars for each workload, two abreast. */
export function toSvg(table) {
  const caption =
    'Right answers a second, each panel on its own scale. In brackets: the ratio to the fastest peer.';
  const judged = table.map(judge);
  const panels = [];
  let y = MARGIN + HEADING_HEIGHT + 4;
  for (let index = 0; index < judged.length; index += 2) {
    const pair = judged.slice(index, index + 2);
    panels.push(...pair.map((each, column) => panel(each, MARGIN + column * PANEL_WIDTH, y)));
    y += HEADING_HEIGHT + Math.max(...pair.map(({ rows }) => rows.length)) * ROW_HEIGHT + GAP;
  }
  const width = 2 * (MARGIN + PANEL_WIDTH);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${y}" viewBox="0 0 ${width} ${y}" role="img">
<title>Breakwater beside other GraphQL servers. ${caption}</title>
<style>${STYLE}
</style>
<rect width="${width}" height="${y}" rx="6"/>
<text x="${MARGIN}" y="${MARGIN + 10}">${caption}</text>
${panels.join('\n')}
</svg>
`;
}

export const $ = (selector) => document.querySelector(selector);

/** Strings among the children become text, never markup. */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function write(target, text, tone = '') {
  target.dataset.tone = tone;
  if (target.textContent !== text) target.textContent = text;
}

export function swatch(color, flexGrow = '') {
  const made = element('i', '');
  Object.assign(made.style, { background: `var(--${color})`, flexGrow });
  return made;
}

export const legendItem = ({ label, color }, value) =>
  element('li', '', swatch(color), `${label} `, element('b', '', value));

export const whole = (number) => Math.round(number).toLocaleString('en');

// Whatever comes from the server goes in by textContent, so a title can never become markup.
import { serverNow } from './api.js';

const $ = (id) => document.getElementById(id);

const BUTTON = {
  OPEN: 'Sign up',
  UPCOMING: 'Not open yet',
  PAUSED: 'Paused',
  SOLD_OUT: 'Sold out',
  CLOSED: 'Closed',
};
const CONNECTION = {
  live: ['good', 'Live'],
  stale: ['warn', 'The count may be out of date'],
  lost: ['warn', 'Reconnecting…'],
};

let shown = null;

function write(element, tone, text) {
  element.dataset.tone = tone;
  // A screen reader announces every write to a status, even of the same words.
  if (element.textContent !== text) element.textContent = text;
}

export const showConnection = (state) => write($('connection'), ...CONNECTION[state]);

export function say(tone, text, { focus } = {}) {
  write($('message'), tone, text);
  // Disabling the button took the keyboard's focus away.
  if (focus) ($('sign-up').disabled ? $('message') : $('sign-up')).focus();
}

export function showActivity({ activity, sending, registered }) {
  shown = activity;
  $('offer').hidden = !activity;
  if (!activity) return;
  document.title = $('title').textContent = activity.title;
  $('description').textContent = activity.description;
  $('remaining').textContent = activity.remaining.toLocaleString();
  $('capacity').textContent = activity.capacity.toLocaleString();
  Object.assign($('places'), { max: activity.capacity || 1, value: activity.remaining });
  // The server's status opens the button. The countdown is only for show.
  $('sign-up').disabled = sending || registered || activity.status !== 'OPEN';
  $('sign-up').textContent = registered
    ? 'You are signed up'
    : sending
      ? 'Signing up…'
      : BUTTON[activity.status];
  showCountdown();
}

export function showMissing(title = 'There is no such activity', detail = '') {
  $('title').textContent = title;
  $('description').textContent = detail;
}

export function showActivities(activities, currentId) {
  for (const { id, title } of activities) {
    const link = document.createElement('a');
    Object.assign(link, { href: `?activity=${id}`, textContent: title, ariaCurrent: id === currentId });
    $('activities').appendChild(document.createElement('li')).append(link);
  }
}

function showCountdown() {
  const [label, instant] =
    shown?.status === 'UPCOMING' ? ['Opens in', shown.opensAt] : ['Closes in', shown?.closesAt];
  $('countdown').hidden = !instant || shown.status === 'CLOSED';
  if (!instant) return;
  const seconds = Math.max(0, Math.ceil((Date.parse(instant) - serverNow()) / 1000));
  const days = Math.floor(seconds / 86_400);
  const time = new Date(seconds * 1000).toISOString().slice(seconds < 3600 ? 14 : 11, 19);
  $('countdown-label').textContent = label;
  $('time').textContent = days > 0 ? `${days}d ${time}` : time;
}

setInterval(showCountdown, 250);

import { $, write } from './elements.js';
import { showHealth } from './health.js';
import { chosenReport, forgetAll, remember } from './instances.js';
import { showSales } from './sales.js';
import { showTraffic } from './traffic.js';

const INTERVAL_MS = 1000;
const TIMEOUT_MS = 5000;
const OUTDATED_MS = 4000;

let session = new AbortController();
let reachable = true;

function show() {
  const report = chosenReport();
  $('#controls').hidden = false;
  $('main').hidden = !report;
  const silentMs = report ? performance.now() - report.heardAtMs : 0;
  const outdated = !reachable || silentMs > OUTDATED_MS;
  $('main').classList.toggle('outdated', outdated);

  const silence = report ? ` for ${Math.round(silentMs / 1000)} s` : '';
  if (!outdated) write($('#connection'), 'Live', 'good');
  else if (reachable) write($('#connection'), `Only other instances have answered${silence}`, 'warn');
  else write($('#connection'), `No answer${silence}`, 'bad');
  if (!report) return;

  const seconds = Number($('#window').value);
  const view = { ...report, seconds, samples: report.samples.slice(-seconds) };
  for (const showPart of [showHealth, showTraffic, showSales]) showPart(view);
}

function signOut(reason = '') {
  session.abort();
  sessionStorage.removeItem('token');
  forgetAll();
  $('#sale-list').replaceChildren();
  $('main').hidden = $('#controls').hidden = true;
  $('#sign-in').hidden = false;
  $('#refusal').textContent = reason;
  $('#token').focus();
}

async function ask(token) {
  const response = await fetch(`/console/data?seconds=${$('#window').value}`, {
    headers: { authorization: `Bearer ${token}` },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  return { status: response.status, body: await response.json() };
}

async function watch(token) {
  session.abort();
  const { signal } = (session = new AbortController());
  while (!signal.aborted) {
    const { status, body } = await ask(token).catch(() => ({}));
    if (signal.aborted) return;
    if (status === 401 || status === 403) return signOut(body.message);
    reachable = status === 200;
    if (reachable) remember(body);
    $('#sign-in').hidden = true;
    show();
    await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
  }
}

$('#sign-in').addEventListener('submit', (event) => {
  event.preventDefault();
  // Pasted with its header's name, in quotes or broken over lines, it is still the same token.
  const token = $('#token')
    .value.replace(/^.*bearer\s/i, '')
    .replace(/[\s"']/g, '');
  $('#token').value = '';
  if (!/^[\w.-]+$/.test(token)) return signOut('That is not a token: it has three parts, joined by dots.');
  sessionStorage.setItem('token', token);
  watch(token);
});
$('#sign-out').addEventListener('click', () => signOut());
$('#controls').addEventListener('change', show);

// Only `breakwater dev` has a token to give.
const setup = await fetch('/console/setup')
  .then((response) => response.json())
  .catch(() => ({}));
const token = setup.token ?? sessionStorage.getItem('token');
if (token) watch(token);
else signOut();

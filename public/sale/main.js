import { intent } from '../retry.js';
import { request, subscribe } from './api.js';
import { signIn } from './guest.js';
import { say, showActivities, showActivity, showConnection, showMissing } from './view.js';

const FIELDS = 'title description status opensAt closesAt capacity remaining';
const LIST = '{ activities(first: 6) { nodes { id title } } }';
const WATCH = `subscription ($id: ID!) { activityChanged(id: $id) { ${FIELDS} } }`;
const MINE = 'query ($id: ID!) { activity(id: $id) { viewerRegistration { id } } }';
const REGISTER = `mutation ($key: String!, $id: ID!) {
  register(idempotencyKey: $key, activityId: $id) { outcome }
}`;

const BUSY = ['warn', 'It is very busy. Please try again: you cannot be signed up twice.'];
/** By outcome, or by error code. */
const MESSAGES = {
  OK: ['good', 'You have a place. See you there!'],
  ALREADY_REGISTERED: ['good', 'You already have a place.'],
  SOLD_OUT: ['bad', 'Sorry, the last place has just gone.'],
  NOT_OPEN: ['warn', 'Sign-up has not opened yet.'],
  PAUSED: ['warn', 'Sign-up is paused. Please try again shortly.'],
  CLOSED: ['bad', 'Sorry, sign-up has closed.'],
  NOT_FOUND: ['bad', 'This activity no longer exists.'],
  UNAUTHENTICATED: ['bad', 'You have been signed out. Please reload the page.'],
  RATE_LIMITED: BUSY,
  UNAVAILABLE: BUSY,
};
const UNKNOWN = ['warn', 'We could not confirm your place. Please try again: you cannot be signed up twice.'];

const state = { activity: null, sending: false, registered: false };

function update(changes) {
  Object.assign(state, changes);
  showActivity(state);
}

function watch(id) {
  subscribe(
    WATCH,
    { id },
    {
      onResult({ data, extensions }) {
        showConnection(extensions?.cache?.stale ? 'stale' : 'live');
        update({ activity: data.activityChanged });
        if (!data.activityChanged) showMissing();
      },
      onLost: () => showConnection('lost'),
    },
  );
}

function offerSignUp(id, token) {
  // One intent, so one key, for every click and retry. A refusal leaves the key unused, so it serves again.
  const signUp = intent((key) => request(REGISTER, { key, id }, token), {
    onRetry: () => say('warn', 'Still trying…'),
  });

  document.querySelector('#sign-up').addEventListener('click', async () => {
    update({ sending: true });
    say('', '');
    const { data, errors } = await signUp().catch(() => ({}));
    const result = data?.register?.outcome ?? errors?.[0].extensions?.code;
    update({ sending: false, registered: result === 'OK' || result === 'ALREADY_REGISTERED' });
    say(...(MESSAGES[result] ?? UNKNOWN), { focus: true });
  });
}

async function start() {
  // A read needs no key, but is worth the same retries.
  const [token, list] = await Promise.all([signIn(), intent(() => request(LIST))()]);
  const activities = list.data?.activities.nodes ?? [];
  const id = new URLSearchParams(location.search).get('activity')?.trim() || activities[0]?.id;
  if (!id && list.errors) throw new Error(list.errors[0].message);
  showActivities(activities, id);
  if (!id) return showMissing();

  offerSignUp(id, token);
  watch(id);
  // Asked apart, so that what everyone watches stays public. If it fails, a click finds out as well.
  const mine = await request(MINE, { id }, token).catch(() => ({}));
  if (mine.data?.activity?.viewerRegistration) update({ registered: true });
}

start().catch((error) => showMissing('The page could not be loaded', error.message));

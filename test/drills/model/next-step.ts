/** Chooses a history's next step, and what to read after it. */
import type { Random } from '../chaos/random.js';
import type { Json } from '../../support/index.js';
import { choicesFor, EXTERNAL_IDS } from './choices.js';
import { USERS } from './inputs.js';
import { serve } from './line.js';
import { callerAt, decide, labelsOf, type Request } from './mutations.js';
import type { State } from './state.js';

/** A mutation by a user; or, named `lapse`, the end of a hold. `at` names what it makes. */
export type Step = Request & { at: number; user: string };

const LOOK_AHEAD = 40;

export function nextStep(
  state: State,
  earlier: Step[],
  random: Random,
  isConference: boolean,
  unmet: string[] = [],
): Step {
  const at = earlier.length;
  const sent = earlier.filter(({ name }) => name !== 'lapse');
  // A retry: of a success it is a replay, and of a refusal a new try.
  if (sent.length > 0 && random.chance(0.08)) return { ...random.pick(sent), at };

  const choices = Object.entries(choicesFor(state, random, at, isConference));
  // Only a sale that nobody has ordered or waits for can go, so that takes a new one.
  const wanted = unmet.flatMap((each) => [each, each.replace(/^delete(?=Product|Activity)/, 'create')]);
  const tickets = choices.flatMap(([name, [weight, make]]) =>
    Array(Math.ceil(weight * (wanted.includes(`${name} OK`) ? 200 : 10))).fill([name, make]),
  );
  const [name, make] = random.pick(tickets);
  const [rightful, args] = make();
  const user = name !== 'lapse' && random.chance(0.03) ? random.pick([...USERS, 'till']) : rightful;
  // Keys are each user's own, so another's is as good as new.
  const key = sent.length > 0 && random.chance(0.08) ? random.pick(sent).key : `key ${at}`;
  return { at, user, name, key, args };
}

/** What the model expects a step to meet. Where it allows several refusals, it cannot tell. */
function foresee(before: State, step: Step): string[] {
  if (step.name === 'lapse') return [];
  const { state, refusal, replayed } = decide(before, step, callerAt(step.user, step.at));
  if (replayed) return [];
  if (!refusal) {
    serve(state);
    return [...labelsOf(step, 'OK'), ...state.notes];
  }
  const [only, other] = Object.entries(refusal.reasons);
  return other ? [] : labelsOf(step, ...only!);
}

/** Tries steps on the model alone, and takes the first that meets something unmet, or else the last. */
export function stepTowards(unmet: string[], state: State, next: () => Step): Step {
  for (let tries = 1; ; tries++) {
    const step = next();
    if (tries === LOOK_AHEAD || foresee(state, step).some((each) => unmet.includes(each))) return step;
  }
}

/** A user's id, the start of a name or of an email, or what only a careless search would find. */
export const nextSearch = ({ pick }: Random): string =>
  pick([
    pick(USERS),
    `${pick(USERS).toUpperCase()} A`,
    'A',
    'b',
    'Cy1',
    'speaker',
    'guest',
    'example',
    '%',
    '_',
  ]);

export function nextFilter({ pick, chance }: Random): Json {
  return {
    ...(chance(0.6) && { phase: pick(['UPCOMING', 'CURRENT', 'PAST']) }),
    ...(chance(0.2) && { externalId: pick(EXTERNAL_IDS) }),
    ...(chance(0.2) && { search: pick(['JUDO', '%', 'o']) }),
    ...(chance(0.3) && { includeUnlisted: true }),
  };
}

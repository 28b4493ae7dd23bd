import { createClient } from './client.js';
import { activityBody, registerBody } from './documents.js';
import { atRate, expectDone } from './paced.js';
import { GROUPS, userOf } from './users.js';
import { advance } from './wrk.js';

/** A user whom this deployment has not seen. */
export const newUser = (deployment) => userOf(GROUPS.driven + advance(deployment, 'driven', 1));

/** Resolves with the id of the new registration. */
export async function signUp(client, { token, key }, activityId) {
  const { register } = await client.post(registerBody(activityId, key), token);
  return expectDone(register).registration.id;
}

/**
 * Signs users up at a fixed rate, and reads after each. That read must show every sign-up that was
 * acknowledged before it was sent, or it counts as `missed`.
 */
export async function driveSignUps(deployment, { id, remaining: places }, rate) {
  const client = createClient(deployment.processes[0].origin);
  let missed = 0;
  const { sent, wrong, failed, sample } = await atRate(rate, async () => {
    await signUp(client, newUser(deployment), id);
    const acknowledged = advance(deployment, `acknowledged ${id}`, 1) + 1;
    const { activity } = await client.post(activityBody(id));
    if (activity.remaining > places - acknowledged) missed++;
  });
  client.close();
  return { signUps: sent, missed, failed: wrong + failed, sample };
}

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { GROUPS, userOf } from './users.js';

/**
 * Opens `count` streams on an activity, spread over the deployment's instances. With `halfOwn`, every other
 * one watches its own registrations instead, and `withOwnField` all select `viewerRegistration` too. They get a process to themselves: it has its own limit on open
 * files, and reading them delays nothing that is being timed here.
 */
export async function gatherAudience({ processes }, activityId, { count, signedIn, halfOwn, withOwnField }) {
  const child = fork(new URL('audience-process.js', import.meta.url), { execArgv: [] });
  const exited = once(child, 'exit');

  async function call(command, ...args) {
    child.send({ command, args });
    const [reply] = await Promise.race([once(child, 'message'), exited]);
    if (!(reply instanceof Object)) throw new Error(`The viewers' process ended during "${command}".`);
    return reply.result;
  }

  const viewers = Array.from({ length: count }, (_, index) => {
    const { id: userId, token } = signedIn ? userOf(GROUPS.viewers + index) : {};
    return {
      origin: processes[index % processes.length].origin,
      userId,
      token,
      withOwnField,
      own: halfOwn && index % 2 === 0,
    };
  });
  await call('open', activityId, viewers);

  return {
    /** One whose stream shows their own registration, if any does. */
    firstUser: userOf(GROUPS.viewers),
    /** Resolves once every public stream has shown at most so many places. */
    told: (remaining) => call('told', remaining),
    /** Resolves once this user's own stream has shown the registration. No other may have shown any. */
    toldOwn: (userId, registrationId) => call('toldOwn', userId, registrationId),
    events: () => call('events'),
    /** Hangs up, and gives the faults and how many streams were `held` to the end. None may show too few places. */
    async close(remaining) {
      const tally = await call('close', remaining);
      child.disconnect();
      await exited;
      return tally;
    },
  };
}

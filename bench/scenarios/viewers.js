// Thousands of live streams on one instance, against a bare broadcast to as many.
import { setTimeout as sleep } from 'node:timers/promises';
import { gatherAudience } from '../harness/audience.js';
import { auditPlaces } from '../harness/audit.js';
import { createClient } from '../harness/client.js';
import { atRate, faultsOf } from '../harness/paced.js';
import { BROADCAST, serverNamed } from '../harness/servers.js';
import { newUser, signUp } from '../harness/sign-up-driver.js';
import { median } from '../harness/statistics.js';
import { SIGN_UPS_PER_SECOND } from '../harness/workloads.js';

const HEAP_MB = 384;
/** After a lone change. Its garbage is collected meanwhile, and a server that paces its rounds has rested. */
const REST_MS = 500;

export const AUDIENCES = [
  { name: 'anonymous', label: 'Signed out' },
  { name: 'page', label: 'With `viewerRegistration`', signedIn: true, withOwnField: true },
  { name: 'half-own', label: 'Half on `viewerChanged`', signedIn: true, halfOwn: true },
];

export async function viewers(stack, options) {
  const { id, remaining } = stack.fixtures.watched;
  const flags = [`--max-old-space-size=${HEAP_MB}`];
  const results = [];
  for (const kind of AUDIENCES.filter(({ name }) => options.audiences?.includes(name) ?? true)) {
    const deployments = await Promise.all([
      // With its limits on: the defaults must let this many in, from one address too.
      stack.deploy(serverNamed('breakwater'), {
        flags,
        profile: options.profileOf(serverNamed('breakwater'), `viewers-${kind.name}`),
      }),
      stack.deploy(BROADCAST, { flags, env: { ACTIVITY_ID: id, PLACES: remaining } }),
    ]);
    results.push({ audience: kind.name, contenders: await compareOn(stack, deployments, kind, options) });
    await Promise.all(deployments.map((deployment) => deployment.stop()));
  }
  return results;
}

async function compareOn(stack, deployments, kind, { streams, rounds, seconds, warmUpSeconds, smoke, say }) {
  const shows = [];
  for (const deployment of deployments) {
    say(`viewers, ${kind.name}, ${deployment.server.name}: opening ${streams} streams`);
    const show = await stage(stack, deployment, { ...kind, count: streams });
    await show.signUps(warmUpSeconds);
    shows.push({ ...show, changes: [] });
  }
  // In turns, so that drift in the machine falls on both alike. The idle one is not paused: its streams would suffer.
  for (let round = 0; round < rounds; round++)
    for (const show of shows) show.changes.push(await show.loneChange(smoke ? 0 : REST_MS));

  const results = [];
  for (const { changes, signUps, end } of shows) {
    const middle = (figure) => median(changes.map((change) => change[figure]));
    const busy = await signUps(seconds);
    results.push({
      cpuMicros: middle('cpuMicros'),
      toldMs: middle('toldMs'),
      changes,
      busy,
      ...(await end()),
    });
  }
  return results;
}

/** Gathers an audience on the deployment, and gives the things that can be done in front of it. */
async function stage(stack, deployment, crowd) {
  const { id, remaining: places } = stack.fixtures.watched;
  const { server, database, processes } = deployment;
  const [instance] = processes;
  const audience = await gatherAudience(deployment, id, crowd);
  const client = createClient(instance.origin);
  const tallies = [];
  let taken = 0;

  async function takePlace(user = newUser(deployment)) {
    const registrationId = await signUp(client, user, id);
    taken++;
    return registrationId;
  }

  /** One sign-up, timed from its request until the last viewer has its event. */
  async function loneChange(restMs) {
    const [eventsBefore, cpuBefore, began] = [await audience.events(), instance.cpuMs(), performance.now()];
    tallies.push(await atRate({ perSecond: 1, seconds: 1 }, takePlace));
    await audience.told(places - taken);
    const toldMs = performance.now() - began;
    await sleep(restMs);
    const events = (await audience.events()) - eventsBefore;
    return { toldMs, events, cpuMicros: ((instance.cpuMs() - cpuBefore) * 1000) / events };
  }

  /** A steady flow of sign-ups, and how long the viewers lag behind the last. */
  async function signUps(seconds) {
    const [eventsBefore, began] = [await audience.events(), performance.now()];
    const tally = await atRate({ perSecond: SIGN_UPS_PER_SECOND, seconds }, takePlace);
    tallies.push(tally);
    const ended = performance.now();
    await audience.told(places - taken);
    const now = performance.now();
    const eventsPerSecond = (((await audience.events()) - eventsBefore) * 1000) / (now - began);
    return { p99Ms: tally.p99Ms, lagMs: now - ended, eventsPerSecond };
  }

  async function end() {
    if (crowd.signedIn) await audience.toldOwn(audience.firstUser.id, await takePlace(audience.firstUser));
    const rssMb = instance.rssMb();
    // A sign-up that failed may have taken its place all the same.
    const tally = await audience.close(places - taken - faultsOf(tallies).failed);
    const wrong = server.role === 'breakwater' ? await auditPlaces(database, [id], taken) : 0;
    client.close();
    return { server: server.name, rssMb, held: tally.held, ...faultsOf([tally, ...tallies, { wrong }]) };
  }

  return { loneChange, signUps, end };
}

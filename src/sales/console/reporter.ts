import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { postgresNow, type Sql } from '../../adapters/public.js';
import type { Instance } from '../../server/public.js';
import { autocommit } from '../shared/autocommit.js';
import { Fleet } from './fleet.js';
import { Heartbeat } from './heartbeat.js';
import { History, HISTORY_SECONDS } from './history.js';
import { Outcomes } from './outcomes.js';
import type { Identity, Report } from './report.js';
import { Sales } from './sales.js';
import { totalsOver } from './totals.js';

const REFRESH_MS = 900;
const PATIENCE_MS = 250;
const PACKAGE = new URL('../../../package.json', import.meta.url);

/** Reports the last `seconds` of one instance, or of the whole fleet if `instanceId` is null. */
export type Reporter = (seconds: number, instanceId: string | null) => Promise<Report>;

/** Starts this instance's records and its heartbeat. */
export function startReporter(instance: Instance): Reporter {
  const { breakwater, development, stopped } = instance;
  const { version } = JSON.parse(readFileSync(PACKAGE, 'utf8')) as { version: string };
  const host = development ? 'localhost' : hostname();
  const identity: Identity = { id: randomUUID(), name: host, version, startedAtMs: postgresNow() };
  const outcomes = new Outcomes();
  instance.onMutation((event) => outcomes.count(event));
  instance.onMutationError((failure) => outcomes.countError(failure));
  const history = new History(instance, outcomes);
  const heartbeat = new Heartbeat(breakwater, identity, history, outcomes);

  instance.onListening((url) => {
    identity.name = `${host}:${new URL(url).port || 80}`;
    // Any earlier process has given up the port by this time, which is how a restart is recognised.
    identity.startedAtMs = postgresNow();
    // `breakwater.every` pauses while Postgres is down, and the history must cover that time too.
    const timer = setInterval(() => (history.record(), heartbeat.beat()), 1000).unref();
    stopped.addEventListener('abort', () => clearInterval(timer));
    instance.onStop(() => (clearInterval(timer), heartbeat.stop()));
  });

  const fleet = new Fleet(() => ({
    identity,
    tallies: outcomes.tallies,
    hasStopped: false,
    samples: history.latest(HISTORY_SECONDS),
  }));
  const sales = new Sales();
  const select = <Row extends object>(statement: Sql): Promise<Row[]> => autocommit(breakwater, statement);
  const readFleet = shared(() => fleet.read(select));
  // The sales have a statement of their own, so that a lock on the sales' tables does not hide the instances.
  const readSales = shared(() => sales.read(select, fleet.tallies));

  return async (seconds, instanceId) => {
    const isCurrent = await readFleet();
    const salesAreCurrent = await readSales();
    const nowMs = postgresNow();
    return {
      nowMs,
      fleet: {
        isCurrent,
        members: fleet.members(isCurrent),
        samples: totalsOver(fleet.samplesOf(instanceId), seconds, nowMs),
      },
      sales: sales.list(fleet.tallies, salesAreCurrent, nowMs),
      salesAreCurrent,
    };
  };
}

/**
 * Shares `read` between requests, so that it runs about once a second however many consoles are open, and never
 * while none is. The returned function resolves to whether the reading succeeded in time.
 */
function shared(read: () => Promise<void>): () => Promise<boolean> {
  let reading: Promise<boolean> | undefined;
  return () => {
    // The report says that the reading failed, and an outage is logged where it is detected.
    reading ??= read()
      .then(
        () => true,
        () => false,
      )
      .finally(() => setTimeout(() => (reading = undefined), REFRESH_MS).unref());
    return Promise.race([reading, sleep(PATIENCE_MS, false)]);
  };
}

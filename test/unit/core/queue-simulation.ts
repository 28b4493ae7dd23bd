/** Two instances' schedulers on a fake clock, over a stand-in for Postgres's locks. */
import { mock } from 'node:test';
import { setImmediate as realTick } from 'node:timers/promises';
import { Scheduler } from '../../../src/core/idempotency/queue/scheduler.js';
import { FairSlots } from '../../../src/core/protection/fair-slots.js';
import type { Party } from '../../../src/core/protection/gate.js';

export const LOCK_TIMEOUT_MS = 50;
/** A few lock timeouts. Without the queues' care, a write behind a held lock would wait for seconds. */
export const PROMPT_MS = 500;
export const FOR_GOOD_MS = 60_000;
const CONNECTIONS = { all: 5, 'all but one': 4, 'under half': 2 };
/** Taken now, because the fake timers replace the module's own. */
const tick = realTick;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
export const lockOn = (table: string, id: number) => ({ name: `${table} ${id}`, id, of: { table } });

/** As in Postgres, a lock goes to those who wait for it in order. */
class Locks {
  readonly #waiters = new Map<string, (() => void)[]>();

  isHeld = (name: string) => this.#waiters.has(name);

  async take(name: string, wait: boolean): Promise<boolean> {
    const waiters = this.#waiters.get(name);
    if (!waiters) return Boolean(this.#waiters.set(name, []));
    if (!wait) return false;
    return new Promise((resolve) => {
      const granted = () => (clearTimeout(timer), resolve(true));
      const timer = setTimeout(() => {
        waiters.splice(waiters.indexOf(granted), 1);
        resolve(false);
      }, LOCK_TIMEOUT_MS);
      waiters.push(granted);
    });
  }

  release(name: string): void {
    const next = this.#waiters.get(name)!.shift();
    if (next) next();
    else this.#waiters.delete(name);
  }
}

export interface SimulatedWrite {
  atMs: number;
  instance: 0 | 1;
  /** A handler's name, or 'turn'. */
  by: string;
  locks: ReturnType<typeof lockOn>[];
  /** Rows and tables that it needs without having named them. */
  unnamed: string[];
  runMs: number;
  /** Background work, which has no key. */
  isJob?: boolean;
  /** In place of its handler's share of the connections. */
  party?: Party;
  /** What the simulation notes. */
  commits?: number[];
  groupSize?: number;
  answer?: string;
  waitedMs?: number;
}

/** Someone else holds `name` from the start. */
export interface Hold {
  name: string;
  untilMs: number;
}

export async function simulate(writes: SimulatedWrite[], holds: Hold[], endMs: number): Promise<void> {
  const locks = new Locks();
  let [nowMs, commits] = [0, 0];

  async function transact({ members, mode }, held: Set<string>) {
    const named = new Map(members.flatMap((member) => member.locks).map((lock) => [lock.name, lock]));
    const isTurn = members[0].by.isTurn;
    const waitFor = isTurn || mode === 'wait for all' ? Infinity : Number(mode === 'wait for first');
    for (const [index, name] of [...named.keys()].sort().entries()) {
      if (await locks.take(name, index < waitFor)) held.add(name);
      else if (index < waitFor) return members.map(({ locks }) => ({ kind: 'busy', locks }));
    }
    const verdicts = members.map((member) => {
      const busy = member.locks.filter(({ name }) => !held.has(name));
      return busy.length > 0 ? { kind: 'busy', locks: busy } : { kind: 'made' };
    });
    const made = members.filter((_, index) => verdicts[index].kind === 'made').map(({ claim }) => claim);
    await sleep(members[0].claim.runMs);
    const subject = made.flatMap(({ unnamed }) => unnamed).find(locks.isHeld);
    if (subject) {
      await sleep(LOCK_TIMEOUT_MS);
      return members.map(() => ({
        kind: 'blocked',
        subject,
        isTable: !isTurn && subject.startsWith('table'),
      }));
    }
    for (const write of made) {
      write.commits.push(commits++);
      write.groupSize = made.length;
    }
    return verdicts;
  }

  function startInstance() {
    const slots = new FairSlots(CONNECTIONS.all, Infinity);
    const gate = { connectionsIn: (_, share) => CONNECTIONS[share], refuse: (_, why) => new Error(why) };
    const scheduler = new Scheduler(gate, { monotonic: () => nowMs });
    const run = (dispatch) =>
      new Promise((resolve) =>
        slots.enter(dispatch.party.name, CONNECTIONS[dispatch.party.share], async () => {
          const held = new Set<string>();
          resolve(await transact(dispatch, held));
          for (const name of held) locks.release(name);
        }),
      );
    const handlers = {};
    return (write: SimulatedWrite) => {
      const party = write.party ?? { name: write.by, share: 'all but one' };
      const runner = { party, isTurn: write.by === 'turn', run };
      const by = runner.isTurn ? runner : (handlers[write.by] ??= runner);
      write.commits = [];
      void scheduler
        .join({ by, claim: write, locks: write.locks, attempt: write.isJob ? undefined : {} })
        .then(({ kind }) => kind, String)
        .then((answer) => Object.assign(write, { answer, waitedMs: nowMs - write.atMs }));
    };
  }

  mock.timers.enable({ apis: ['setTimeout', 'setImmediate'] });
  try {
    const instances = [startInstance(), startInstance()];
    for (const { name, untilMs } of holds) {
      await locks.take(name, false);
      setTimeout(() => locks.release(name), untilMs);
    }
    // Once all writes have come, and had a second to get through, only deadlines are left to pass.
    const fineUntilMs = writes.at(-1).atMs + 1000;
    for (let next = 0; nowMs < endMs;) {
      for (; writes[next]?.atMs <= nowMs; next++) instances[writes[next].instance](writes[next]);
      const stepMs = nowMs < fineUntilMs ? 1 : 25;
      nowMs += stepMs;
      mock.timers.tick(stepMs);
      await tick();
    }
  } finally {
    mock.timers.reset();
  }
}

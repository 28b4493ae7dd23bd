import { type BreakwaterHandle, sql } from '../../adapters/public.js';
import { autocommit } from '../shared/autocommit.js';
import { HISTORY_SECONDS, type History } from './history.js';
import type { Outcomes, Tallies } from './outcomes.js';
import type { Identity } from './report.js';

/** What an instance reports about itself each second. */
export interface Beat {
  identity: Identity;
  tallies: Tallies;
  hasStopped: boolean;
}

/** Reports this instance to the others. It uses Postgres, so that the console works while Redis is down. */
export class Heartbeat {
  #sentThroughMs = 0;
  #sending: Promise<void> | undefined;

  constructor(
    private readonly breakwater: Pick<BreakwaterHandle, 'read'>,
    private readonly identity: Identity,
    private readonly history: History,
    private readonly outcomes: Outcomes,
  ) {}

  beat(): void {
    this.#sending ??= this.#send(false).finally(() => (this.#sending = undefined));
  }

  /** Reports a clean stop, so that the console does not show a deploy as a death. */
  async stop(): Promise<void> {
    await this.#sending;
    await this.#send(true);
  }

  async #send(hasStopped: boolean): Promise<void> {
    const { identity, outcomes, history } = this;
    const samples = history.after(this.#sentThroughMs);
    const beat: Beat = { identity, tallies: outcomes.tallies, hasStopped };
    try {
      // Losing the last heartbeat in a crash does no harm, so its commit waits for no disk and no standby.
      await autocommit(
        this.breakwater,
        sql`with /* background */ sampled as (
          insert into console_sample values (now(), ${identity.id}, ${JSON.stringify(samples)}) on conflict do nothing
        ) insert into console_instance values (${identity.id}, ${JSON.stringify(beat)}, now())
          on conflict (id) do update set report = excluded.report, heard_at = excluded.heard_at
          returning set_config('synchronous_commit', 'off', true)`,
      );
      this.#sentThroughMs = samples.at(-1)?.atMs ?? this.#sentThroughMs;
    } catch {
      // An outage is logged where it is detected. These samples are sent with the next heartbeat.
    }
  }
}

export async function pruneBeats(breakwater: Pick<BreakwaterHandle, 'read'>): Promise<void> {
  const isOld = sql`heard_at < now() - make_interval(secs => ${HISTORY_SECONDS})`;
  await autocommit(
    breakwater,
    sql`with /* background */ samples as (delete from console_sample where ${isOld})
      delete from console_instance where ${isOld}`,
  );
}

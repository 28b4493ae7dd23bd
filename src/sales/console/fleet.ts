import { postgresNow, sql, type Sql } from '../../adapters/public.js';
import type { Beat } from './heartbeat.js';
import { HISTORY_SECONDS } from './history.js';
import type { Tallies } from './outcomes.js';
import type { Identity, Member, Sample } from './report.js';
import { joinRestarts } from './restarts.js';

const MAX_MEMBERS = 200;
/** Three missed heartbeats. The page asks once a second, so a death shows within five seconds. */
const SILENT_AFTER_MS = 3000;
/** A heartbeat is timed when its statement begins, which may be this long before other sessions can see it. */
const OVERLAP_MS = 6000;

type Sampled = Beat & { samples: Sample[] };
type Heard = Sampled & { heardAtMs: number };

interface Row {
  report: Beat;
  heardAtMs: number;
  /** The samples since the previous reading, and perhaps some that it had already. */
  samples: Sample[] | null;
}

/** What this instance knows of every instance. It keeps their samples, so that a reading fetches only new ones. */
export class Fleet {
  #known = new Map<string, Heard>();
  #readAtMs = -Infinity;

  constructor(private readonly own: () => Sampled) {}

  async read(select: <R extends object>(statement: Sql) => Promise<R[]>): Promise<void> {
    const seconds = Math.min(HISTORY_SECONDS, (performance.now() - this.#readAtMs + OVERLAP_MS) / 1000);
    const rows = await select<Row>(sql`
      select /* background */ report, samples, extract(epoch from heard_at)::float8 * 1000 as "heardAtMs"
      from console_instance left join (
        select instance_id as id, jsonb_agg(sample order by heard_at) as samples
        from console_sample, jsonb_array_elements(samples) as sample
        where heard_at > now() - make_interval(secs => ${seconds}) group by 1
      ) as recent using (id)
      order by heard_at desc limit ${MAX_MEMBERS}`);
    const known = rows.map(({ report, heardAtMs, samples }): Heard => {
      const earlier = this.#known.get(report.identity.id)?.samples ?? [];
      const added = (samples ?? []).filter(({ atMs }) => atMs > (earlier.at(-1)?.atMs ?? 0));
      return { ...report, heardAtMs, samples: [...earlier, ...added].slice(-HISTORY_SECONDS) };
    });
    this.#known = new Map(known.map((heard) => [heard.identity.id, heard]));
    this.#readAtMs = performance.now();
  }

  get tallies(): Tallies[] {
    return this.#processes().map(({ tallies }) => tallies);
  }

  /** One entry for each instance, however often it has restarted. */
  members(isCurrent: boolean): Member[] {
    const { id: ownId } = this.own().identity;
    const stateOf = ({ identity, hasStopped }: Heard, silentMs: number): Member['state'] => {
      if (identity.id === ownId) return 'live';
      if (hasStopped) return 'stopped';
      if (!isCurrent) return 'unknown';
      return silentMs < SILENT_AFTER_MS ? 'live' : 'silent';
    };
    return joinRestarts(this.#processes()).map((processes) => {
      const newest = processes.at(-1)!;
      const silentMs = Math.max(0, Math.round(postgresNow() - newest.heardAtMs));
      return {
        ...newest.identity,
        earlierIds: processes.slice(0, -1).map(({ identity }) => identity.id),
        state: stateOf(newest, silentMs),
        silentMs,
        latest: newest.samples.at(-1),
      };
    });
  }

  /** The samples of the instance that has or had this id, or of each instance if the id is null. */
  samplesOf(id: Identity['id'] | null): Sample[][] {
    return joinRestarts(this.#processes())
      .filter((processes) => id === null || processes.some(({ identity }) => identity.id === id))
      .map((processes) => processes.flatMap(({ samples }) => samples).sort((a, b) => a.atMs - b.atMs));
  }

  /** This process is described from memory, so that the console works while Postgres is down. */
  #processes(): Heard[] {
    const own = { ...this.own(), heardAtMs: postgresNow() };
    return [own, ...[...this.#known.values()].filter(({ identity }) => identity.id !== own.identity.id)];
  }
}

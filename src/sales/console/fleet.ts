import { sql, type Sql } from '../../adapters/public.js';
import type { Beat } from './heartbeat.js';
import { HISTORY_SECONDS } from './history.js';
import type { Tallies } from './outcomes.js';
import type { Identity, Member, Sample } from './report.js';

const MAX_MEMBERS = 200;
/** Three beats. With a second for the page to ask again, a death shows within five. */
const SILENT_AFTER_MS = 3000;
/** A beat is timed when its statement begins, which may be this long before it can be seen. */
const OVERLAP_MS = 6000;

interface Heard extends Beat {
  silentMs: number;
  /** Those since the last reading, and perhaps some again. */
  samples: Sample[] | null;
}

/** What this instance knows of all of them. It keeps their samples, so that each reading fetches only the new. */
export class Fleet {
  #known = new Map<string, Heard & { samples: Sample[] }>();
  #readAtMs = -Infinity;

  constructor(private readonly own: () => Beat & { samples: Sample[] }) {}

  async read(select: <Row extends object>(statement: Sql) => Promise<Row[]>): Promise<void> {
    const beganMs = performance.now();
    const seconds = Math.min(HISTORY_SECONDS, (beganMs - this.#readAtMs + OVERLAP_MS) / 1000);
    const rows = await select<{ report: Beat } & Pick<Heard, 'silentMs' | 'samples'>>(sql`
      select /* background */ report, samples, extract(epoch from now() - heard_at)::float8 * 1000 as "silentMs"
      from console_instance left join (
        select instance_id as id, jsonb_agg(sample order by heard_at) as samples
        from console_sample, jsonb_array_elements(samples) as sample
        where heard_at > now() - make_interval(secs => ${seconds}) group by 1
      ) as recent using (id)
      order by heard_at desc limit ${MAX_MEMBERS}`);
    const known = rows.map(({ report, silentMs, samples }) => {
      const earlier = this.#known.get(report.identity.id)?.samples ?? [];
      const added = (samples ?? []).filter(({ atMs }) => atMs > (earlier.at(-1)?.atMs ?? 0));
      return { ...report, silentMs, samples: [...earlier, ...added].slice(-HISTORY_SECONDS) };
    });
    this.#known = new Map(known.map((heard) => [heard.identity.id, heard]));
    this.#readAtMs = performance.now();
  }

  get tallies(): Tallies[] {
    return this.#all().map(({ tallies }) => tallies);
  }

  /** The longest running first. */
  members(isCurrent: boolean): Member[] {
    const { id: ownId } = this.own().identity;
    const stateOf = ({ identity, hasStopped, silentMs }: Heard): Member['state'] => {
      if (identity.id === ownId) return 'live';
      if (hasStopped) return 'stopped';
      if (!isCurrent) return 'unknown';
      return silentMs < SILENT_AFTER_MS ? 'live' : 'silent';
    };
    return this.#all()
      .map((heard) => ({
        ...heard.identity,
        state: stateOf(heard),
        silentMs: Math.round(heard.silentMs),
        latest: heard.samples.at(-1),
      }))
      .sort((a, b) => a.startedAtMs - b.startedAtMs);
  }

  samplesOf(id: Identity['id'] | null): Sample[][] {
    return this.#all().flatMap(({ identity, samples }) =>
      id === null || identity.id === id ? [samples] : [],
    );
  }

  /** This instance speaks for itself, also without Postgres. */
  #all(): (Heard & { samples: Sample[] })[] {
    const own = { ...this.own(), silentMs: 0 };
    const sinceMs = performance.now() - this.#readAtMs;
    const others = [...this.#known.values()].filter(({ identity }) => identity.id !== own.identity.id);
    return [own, ...others.map((heard) => ({ ...heard, silentMs: heard.silentMs + sinceMs }))];
  }
}

import type { Sample } from '../../sales/console/report.js';

/** The time on show, up to the present, with one entry for each second. */
export interface Timeline {
  startSeconds: number;
  /** Null for a second in which nothing was heard. Plots leave it blank, so that old values never look current. */
  samples: (Sample | null)[];
}

export function timelineOf(samples: Sample[], seconds: number, nowMs: number): Timeline {
  const bySecond = new Map(samples.map((sample) => [sample.atMs / 1000, sample]));
  const startSeconds = Math.floor(nowMs / 1000) - seconds + 1;
  return {
    startSeconds,
    samples: Array.from({ length: seconds }, (_, index) => bySecond.get(startSeconds + index) ?? null),
  };
}

/** The present sample. The one before it stands in, because a heartbeat may be a second late. */
export const presentOf = ({ samples }: Timeline): Sample | null => samples.at(-1) ?? samples.at(-2) ?? null;

/** A plot's value for each second. */
export const columnOf = ({ samples }: Timeline, valueOf: (sample: Sample) => number): (number | null)[] =>
  samples.map((sample) => sample && valueOf(sample));

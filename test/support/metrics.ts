/** Reads Prometheus text. */
export interface Metrics {
  text: string;
  /** The sum of the samples of this name that have these labels: 0 if there are none. */
  value(name: string, labels?: Record<string, string>): number;
}

export function parseMetrics(text: string): Metrics {
  const samples = [...text.matchAll(/^([\w:]+)(?:\{(.*)\})? (\S+)/gm)];
  return {
    text,
    value(name, labels = {}) {
      const pairs = Object.entries(labels).map(([label, value]) => `,${label}="${value}"`);
      return samples
        .filter(([, found, has = '']) => found === name && pairs.every((pair) => `,${has}`.includes(pair)))
        .reduce((sum, sample) => sum + Number(sample[3]), 0);
    },
  };
}

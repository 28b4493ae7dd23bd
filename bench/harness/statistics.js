export const sum = (values) => values.reduce((total, value) => total + value, 0);

export function percentile(values, share) {
  const sorted = Float64Array.from(values).sort();
  const position = (sorted.length - 1) * share;
  return (sorted[Math.floor(position)] + sorted[Math.ceil(position)]) / 2;
}

export const median = (values) => percentile(values, 0.5);

export type Random = ReturnType<typeof seeded>;

/** Park and Miller's generator. Each client forks its own, so its choices do not depend on timing. */
export function seeded(seed: number) {
  const MODULUS = 2 ** 31 - 1;
  let state = (Math.abs(seed) % (MODULUS - 1)) + 1;
  const next = () => (state = (state * 48_271) % MODULUS) / MODULUS;
  const below = (bound: number) => Math.floor(next() * bound);
  next();
  return {
    below,
    chance: (probability: number) => next() < probability,
    pick: <T>(items: readonly T[]): T => items[below(items.length)]!,
    shuffled: <T>(items: readonly T[]): T[] =>
      items
        .map((item) => ({ item, rank: next() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
    forkSeed: () => below(MODULUS) ^ 0x5bd1e995,
  };
}

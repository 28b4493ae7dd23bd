import type { State } from './state.js';

/** The uses of a group's codes. A code belongs to one sale, so that sale's counter lock guards it. */
export class Codes {
  /** What each code's `used` gains or loses. */
  readonly changes = new Map<string, number>();
  readonly #ids = new Map<string, string>();
  readonly #leftAtRead = new Map<string, number>();

  constructor(codes: State['codes']) {
    for (const [id, saleId, digest, usesLeft] of codes ?? []) {
      this.#ids.set(saleId + digest, id);
      this.#leftAtRead.set(id, usesLeft);
    }
  }

  find(saleId: string, digest = ''): string | undefined {
    return this.#ids.get(saleId + digest);
  }

  usesLeft(id: string): number {
    return (this.#leftAtRead.get(id) ?? -Infinity) - (this.changes.get(id) ?? 0);
  }

  /** A negative number gives uses back. */
  use(id: string | null | undefined, uses: number): void {
    if (id) this.changes.set(id, (this.changes.get(id) ?? 0) + uses);
  }
}

declare module 'bloomfilter' {
  export class BloomFilter {
    static withTargetError(capacity: number, falsePositiveRate: number): BloomFilter;
    /** Bits. */
    readonly m: number;
    /** Hash functions. */
    readonly k: number;
    add(value: string): void;
    test(value: string): boolean;
  }
}

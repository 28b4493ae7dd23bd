/** The arguments of one field's `@cache`. */
export interface Policy {
  readonly ttlSeconds: number;
  readonly jitter: number;
  readonly missTtlSeconds: number;
  readonly staleSeconds: number;
  readonly localTtlSeconds: number;
  readonly bloom: boolean;
  readonly scope: 'PUBLIC' | 'PRIVATE';
}

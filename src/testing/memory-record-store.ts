import {
  type AnyClaimHandler,
  boundedMap,
  type Clock,
  identityOf,
  type Receipt,
  type RecordStore,
  type Session,
  type Settlement,
  type Write,
} from '../core/index.js';
import { watchedEm } from './watched-em.js';

const MAX_RECORDS = 100_000;

interface Parts {
  session: Session;
  clock: Clock;
  runClaim: (command: string, claim: unknown) => Promise<unknown>;
  onCommit: () => void;
}

/** Stands in for `idempotency_record`. Effects run one at a time, which is its unique constraint. */
export class MemoryRecordStore implements RecordStore {
  readonly #records = boundedMap<Receipt & { until: number }>(MAX_RECORDS);
  #last: Promise<unknown> = Promise.resolve();

  constructor(private readonly parts: Parts) {}

  settle({ attempt, field }: Write, effect: (session: Session) => Promise<unknown>): Promise<Settlement> {
    const { session, clock, onCommit } = this.parts;
    const settlement = this.#last.then(async (): Promise<Settlement> => {
      const receipt = this.#records.get(identityOf(attempt));
      if (receipt && clock.now() < receipt.until) return { kind: 'found', receipt };
      let hasWritten = false;
      const result = await effect({ ...session, em: watchedEm(session.em, () => (hasWritten = true)) });
      if (field.isRefusal(result)) {
        if (field.errorIfWritten && hasWritten && !(result instanceof Error))
          throw field.errorIfWritten(result);
        return { kind: 'refused', result };
      }
      const until = clock.now() + attempt.retainHours * 3_600_000;
      this.#records.set(identityOf(attempt), { fingerprint: attempt.fingerprint, result, until });
      onCommit();
      return { kind: 'made', result };
    });
    this.#last = settlement.catch(() => undefined);
    return settlement;
  }

  settleInGroup(write: Write, _handler: AnyClaimHandler, claim: unknown): Promise<Settlement> {
    // A handler serves several mutations, so its name would not tell them apart.
    return this.settle(write, () => this.parts.runClaim(write.field.name, claim));
  }
}

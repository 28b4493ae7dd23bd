import type { Plain } from '../../core/index.js';
import type { Result } from '../shared/results.js';
import type { Waitlist, WaitlistEntry } from './entities.js';

export interface WaitlistValue {
  saleId: string;
  mode: Waitlist['mode'];
  waiting: number;
  drawCommitment: string | null;
  drawSeed: string | null;
  drawnCount: number;
}

export type WaitlistEntryValue = Plain<WaitlistEntry>;
export type WaitlistPayloadValue = Result<'entryId'>;

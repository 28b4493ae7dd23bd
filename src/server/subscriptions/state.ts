import { isDeepStrictEqual } from 'node:util';
import type { Snapshot } from '../../core/index.js';
import { type Template, withFramesOf } from '../holes/template.js';
import { eventOf } from '../http/events.js';

/** What a subscription's selection is at one moment. */
export interface State {
  /** A higher one is the same state or a newer. */
  readonly serial: number;
  /** An encoded event, or a template whose holes each viewer fills. */
  readonly content: Buffer | Template;
  /** As of when it was current, and what it read. */
  readonly stamp: Snapshot;
  readonly tags: readonly string[];
}

export const encode = (json: string): Buffer => Buffer.from(eventOf(json));

/** The state, with whatever equals the last one's replaced by that, so that each viewer can compare by identity. */
export function sharingWith(state: State, { content: last }: State): State {
  const { content } = state;
  if (Buffer.isBuffer(content) || Buffer.isBuffer(last)) {
    const isSame = Buffer.isBuffer(content) && Buffer.isBuffer(last) && content.equals(last);
    return isSame ? { ...state, content: last } : state;
  }
  const template = withFramesOf(content, last);
  const isSame = template.root === last.root && isDeepStrictEqual(content.parts, last.parts);
  return { ...state, content: isSame ? last : template };
}

import type { GraphQLObjectType } from 'graphql';
import type { Key } from '../executor/execution.js';

/**
 * The public bytes of an answer, with a hole for each field that must run for each request. It holds nothing of the
 * document, which is large and has a cache of its own: a field is named by its position in the plan.
 */
export interface Template {
  /** The JSON of the result, split at the holes. */
  readonly parts: readonly string[];
  readonly root: Frame;
  /** What the public fields add to a meter. */
  readonly values: number;
  readonly length: number;
  /** Roughly what it takes in memory. */
  readonly byteLength: number;
}

/** An object or a list of the answer that has holes in it, or below it. */
export interface Frame {
  /** Undefined for a list. */
  readonly type: GraphQLObjectType | undefined;
  /** The frozen value that the resolvers of its own holes get as their parent. */
  source: unknown;
  /** In the order of the answer. */
  readonly slots: Slot[];
}

export interface Slot {
  readonly key: Key;
  /** Among the object's selected fields, or the list's items. */
  readonly index: number;
  /** Undefined where the slot is itself a hole. */
  readonly frame: Frame | undefined;
}

/** The JSON of the whole result, given the JSON of each hole. */
export function join({ parts }: Template, texts: readonly string[]): string {
  let json = parts[0]!;
  for (let index = 0; index < texts.length; index++) json += texts[index]! + parts[index + 1]!;
  return json;
}

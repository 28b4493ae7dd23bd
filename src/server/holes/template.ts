import { isDeepStrictEqual } from 'node:util';
import type { GraphQLObjectType } from 'graphql';
import type { Key } from '../executor/execution.js';
import { maxOf } from '../limits/limits.js';

const MAX_VALUES = maxOf('values');
const MAX_LENGTH = maxOf('answer');

/**
 * The public bytes of an answer, with a hole for each field that must run for each request. It holds nothing of the
 * document, which is large and has a cache of its own: a field is named by its position in the plan.
 */
export interface Template {
  /** The JSON of the result, split at the holes. */
  readonly parts: readonly string[];
  /** Of all the parts together, as UTF-8. */
  readonly partsBytes: number;
  readonly root: Frame;
  /** Templates that have the same number have the same frames, and so give their holes the same parents. */
  readonly framesSerial: number;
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

/** What a template's holes gave for one caller. Until what they read changes, it fits every template with those frames. */
export interface Texts {
  readonly framesSerial: number;
  /** The JSON of each hole. */
  readonly texts: readonly string[];
  /** What the holes added to their meter. */
  readonly values: number;
  readonly length: number;
}

/** The template, with the last one's frames if they are equal, so that callers' texts outlast a change to public fields. */
export const withFramesOf = (template: Template, last: Template | undefined): Template =>
  last && isDeepStrictEqual(template.root, last.root)
    ? { ...template, root: last.root, framesSerial: last.framesSerial }
    : template;

/** Whether the texts are for this template's holes, and the two together are within the limits on an answer. */
export const fits = (template: Template, { framesSerial, values, length }: Texts): boolean =>
  framesSerial === template.framesSerial &&
  template.values + values <= MAX_VALUES &&
  template.length + length <= MAX_LENGTH;

/** The JSON of the whole result. */
export function join({ parts }: Template, { texts }: Texts): string {
  let json = parts[0]!;
  for (let index = 0; index < texts.length; index++) json += texts[index]! + parts[index + 1]!;
  return json;
}

/** Of what `join` gives, as UTF-8. Measuring that instead would copy it once more. */
export function joinedBytes({ partsBytes }: Template, { texts }: Texts): number {
  let bytes = partsBytes;
  for (const text of texts) bytes += text === 'null' ? text.length : Buffer.byteLength(text);
  return bytes;
}

import type { GraphQLError } from 'graphql';
import { unavailable } from '../../core/index.js';
import { byHeap } from '../heap.js';

const MB = 1024 * 1024;

/** What all callers together may make an instance hold. */
export const MEMORY_BYTES = {
  operations: byHeap(40, 64) * MB,
  subscriptions: byHeap(32, 64) * MB,
  answers: 128 * MB,
};

const HELD_BY = {
  operations: 'large operations',
  subscriptions: 'large subscriptions',
  answers: 'answers that clients have not read',
};

export function outOfMemory(use: keyof typeof MEMORY_BYTES): GraphQLError {
  const max = MEMORY_BYTES[use];
  const error = unavailable(
    `This instance is at its memory limit of ${max} bytes for ${HELD_BY[use]}. Try again, or ask for less.`,
  );
  Object.assign(error.extensions, { limit: 'memory', max });
  return error;
}

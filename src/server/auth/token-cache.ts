import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../../core/index.js';
import { byHeap } from '../heap.js';

/** 50,000 users with a name and an email in a small heap, and 100,000 in a large one. */
const MAX_BYTES = byHeap(24, 48) * 1024 * 1024;
/** What an entry takes besides its caller's text, as measured on Node 20. */
const ENTRY_BYTES = 410;
const ROLE_BYTES = 32;

const sizeOf = ({ id, name = '', email = '', roles = [] }: Caller): number =>
  roles.reduce(
    (bytes, role) => bytes + role.length + ROLE_BYTES,
    ENTRY_BYTES + id.length + name.length + email.length,
  );

/** Stands for an `Authorization` header, so that a provider's long tokens take no more room than short ones. */
export const digestOf = (header: string): string => hash('sha256', header, 'binary');

/** What is known of each header, by its digest, bounded in bytes. */
export const tokenCache = <Entry extends { caller: Caller }>(maxBytes = MAX_BYTES): LRUCache<string, Entry> =>
  new LRUCache({ maxSize: maxBytes, sizeCalculation: ({ caller }) => sizeOf(caller) });

import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { EventValue } from '../model/values.js';
import type { Receiver } from './settings.js';

export const TIMEOUT_MS = 15_000;
const MAX_REPLY_BYTES = 64 * 1024;

export interface Delivery extends EventValue {
  name: string | null;
  email: string | null;
  terms: OrderTerms | null;
}

interface OrderTerms {
  quantity: number | null;
  unitPriceCents: number | null;
  currency: string | null;
  reference: string | null;
}

/** For an order of which nothing was kept when it was deleted, as no receiver was known then. */
const UNKNOWN_TERMS: OrderTerms = { quantity: null, unitPriceCents: null, currency: null, reference: null };

export interface Refusal {
  reason: string;
  /** Unset if no answer came. */
  status?: number;
  retryAfter?: string;
}

/** Gives why the receiver did not take the event, or undefined if it did. Node's own client follows no redirect. */
export async function post(
  { url, signers }: Receiver,
  { id, type, createdAt, userId, subjectId, saleId, name, email, terms }: Delivery,
  signal: AbortSignal,
): Promise<Refusal | undefined> {
  const body = JSON.stringify({
    type,
    timestamp: createdAt,
    data: {
      id,
      userId,
      subjectId,
      saleId,
      name,
      email,
      ...(type.startsWith('order.') && (terms ?? UNKNOWN_TERMS)),
    },
  });
  const now = new Date();
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'Breakwater',
    'webhook-id': id,
    'webhook-timestamp': Math.floor(now.getTime() / 1000),
    'webhook-signature': signers.map((signer) => signer.sign(id, now, body)).join(' '),
  };
  const request = (url.protocol === 'https:' ? https : http).request(url, {
    method: 'POST',
    headers,
    signal,
  });
  // For the whole exchange. Node's own timeout is renewed by every byte.
  const timer = setTimeout(
    () => request.destroy(new Error(`no answer in ${TIMEOUT_MS / 1000} s`)),
    TIMEOUT_MS,
  );
  try {
    // An error may also come while the body is read.
    const [reply] = (await once(request.on('error', () => {}).end(body), 'response')) as [IncomingMessage];
    await discard(reply);
    const status = reply.statusCode!;
    if (status >= 200 && status < 300) return undefined;
    const reason = `status ${status}${status >= 300 && status < 400 ? ', and redirects are not followed' : ''}`;
    return { reason, status, retryAfter: reply.headers['retry-after'] };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return { reason: code ?? message };
  } finally {
    clearTimeout(timer);
  }
}

/** Only so that the connection can be used again: the status has said all. */
async function discard(reply: IncomingMessage): Promise<void> {
  let bytes = 0;
  reply.on('error', () => {});
  reply.on('data', (chunk: Buffer) => (bytes += chunk.length) > MAX_REPLY_BYTES && reply.destroy());
  await new Promise((resolve) => reply.once('close', resolve));
}

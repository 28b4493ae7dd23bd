import type { IncomingMessage } from 'node:http';
import { isRelayed } from '../http/relayed.js';

/** Present only under `breakwater dev`, whose pages may hand these out. */
export interface Development {
  userToken: string;
  adminToken: string;
  tokenFor: (user: string) => Promise<string>;
}

/**
 * The development tokens, if this request may have them. Any site can point a name of its own at 127.0.0.1
 * and so become "same origin", but it cannot make the browser send a loopback `Host`. Nor may those who come
 * through a tunnel have them.
 */
export function developmentFor(request: IncomingMessage, development?: Development): Development | undefined {
  const { host = '', origin = `http://${host}`, 'sec-fetch-site': site = 'same-origin' } = request.headers;
  const isOwnPage = !isRelayed(request) && origin === `http://${host}` && site === 'same-origin';
  return isOwnPage ? development : undefined;
}

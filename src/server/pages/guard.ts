import { createHash, timingSafeEqual } from 'node:crypto';
import { isLocal } from '../../core/index.js';
import { isRelayed } from '../http/relayed.js';
import { type Route, writeText } from './page.js';
import type { Settings } from '../settings.js';

/** A digest has one length whatever was sent, which a comparison in constant time needs. */
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Whether, by its settings, only this machine can reach the server. */
export const isPrivate = ({ HOST, TRUST_PROXY }: Settings): boolean => isLocal(HOST) && TRUST_PROXY === 0;

/** The route, for those who send METRICS_TOKEN as a bearer. Without that setting, it is for this machine alone. */
export function guarded(settings: Settings, route: Route): Route {
  const token = settings.METRICS_TOKEN;
  if (token === undefined) {
    return (request, response) =>
      isPrivate(settings) && !isRelayed(request)
        ? route(request, response)
        : writeText(
            response,
            404,
            'Not found. Off loopback or behind a proxy, this needs METRICS_TOKEN to be set.\n',
          );
  }
  const expected = digest(token);
  return (request, response) => {
    const sent = /^bearer\s+(\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
    if (timingSafeEqual(digest(sent), expected)) return route(request, response);
    writeText(response, 401, 'Send METRICS_TOKEN as the header "Authorization: Bearer <token>".\n', {
      'www-authenticate': 'Bearer',
    });
  };
}

import type { IncomingMessage } from 'node:http';
import { isLocal } from '../../core/index.js';

const PROXY_HEADER = /^(forwarded|via|x-forwarded-.*|.*-(real|client|connecting)-ip)$/;

/**
 * A proxy or a tunnel on this machine connects from loopback too, whether or not TRUST_PROXY says that there is one.
 * Most add a header or pass on the public host's name. A bare nginx does neither, but speaks HTTP/1.0.
 */
export const isRelayed = ({ headers, httpVersion }: IncomingMessage): boolean =>
  httpVersion === '1.0' ||
  !isLocal(headers.host?.replace(/:\d+$/, '') ?? '') ||
  Object.keys(headers).some((name) => PROXY_HEADER.test(name));

import dns from 'node:dns';
import { onCleanup } from './cleanup.js';

/** Makes a name lead to 127.0.0.1 in this process, so that a server of the test's own seems to be on another machine. */
export function resolveToLoopback(name: string): string {
  const { lookup } = dns;
  dns.lookup = (host, ...rest) => lookup(host === name ? '127.0.0.1' : host, ...rest);
  onCleanup(() => (dns.lookup = lookup));
  return name;
}

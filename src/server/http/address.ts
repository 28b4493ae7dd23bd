import type { IncomingMessage } from 'node:http';
import { isIP, isIPv4 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';

const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');

/** Parsing takes several microseconds, which a kept answer would feel. */
const networks = new LRUCache<string, string>({ max: 10_000 });

/** Whom the limits count: an IPv4 address, or an IPv6 address's /64, since one subscriber has all of that. */
export function addressOf(request: IncomingMessage, trustedProxies: number): string {
  const address = peerOf(request, trustedProxies);
  if (!address.includes(':')) return address;
  let network = networks.get(address);
  if (network === undefined) networks.set(address, (network = networkOf(address)));
  return network;
}

function networkOf(address: string): string {
  const parsed = ipaddr.IPv6.parse(address.split('%')[0]!);
  const bytes = parsed.toByteArray();
  // On a dual-stack socket, or behind NAT64, all IPv4 callers are in one /64.
  if (parsed.isIPv4MappedAddress() || parsed.match(NAT64)) return bytes.slice(12).join('.');
  return `${ipaddr.fromByteArray(bytes.fill(0, 8)).toString()}/64`;
}

/**
 * The caller's address. Each proxy appends its peer to `X-Forwarded-For`, so it is read from the right: what
 * stands further left than our own proxies wrote is whatever the caller chose to send.
 */
function peerOf(request: IncomingMessage, trustedProxies: number): string {
  const forwarded = trustedProxies > 0 && request.headers['x-forwarded-for'];
  if (typeof forwarded === 'string') {
    if (isIPv4(forwarded)) return forwarded;
    const hops = forwarded.split(',');
    const hop = hops[Math.max(0, hops.length - trustedProxies)]!.trim();
    // Some proxies add the port, which would make each connection a caller of its own.
    const address = isIP(hop) ? hop : hop.replace(/:\d+$/, '').replace(/^\[|\]$/g, '');
    // The copy matters: a substring used as a key would keep the whole header in memory.
    if (isIP(address)) return forwarded.length > 100 ? Buffer.from(address).toString() : address;
  }
  return request.socket.remoteAddress ?? 'unknown';
}

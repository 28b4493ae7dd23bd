import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type ConnectionOptions, createSecureContext, type SecureVersion } from 'node:tls';
import { isLocal } from '../support/loopback.js';
import type { Tls } from '../internals/pg-handshake.js';
import { type Address, refuseUrl } from './url.js';

const BY_DEFAULT = 'the default sslmode';
const CHOICES =
  'Off this machine, sslmode is verify-full unless the URL says otherwise. Add sslrootcert=<file> to trust ' +
  "your provider's authority; or sslmode=verify-ca to skip the check of the name, sslmode=require to take any " +
  'certificate, or sslmode=disable for no TLS.';

/** Where OpenSSL finds the system's authorities on Debian, Red Hat, and Alpine or macOS. */
const SYSTEM_ROOTS = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/cert.pem',
];

const DEFAULT_FILES = {
  sslrootcert: 'root.crt',
  sslcrl: 'root.crl',
  sslcert: 'postgresql.crt',
  sslkey: 'postgresql.key',
};

type Mode = 'disable' | 'if offered' | 'require' | 'verify-ca' | 'verify-full';

/**
 * Gives the mode, and what asked for it. Where libpq and node-postgres read a URL differently, the stricter reading
 * wins, so that a URL written for either never connects in the clear or to a server that it would have refused.
 */
function modeOf({ parameters, inUrl }: Address): [Mode, string] {
  const { sslmode, ssl, uselibpqcompat } = inUrl;
  if (sslmode === 'disable') return ['disable', 'sslmode=disable'];
  if (sslmode) {
    const strictest = sslmode === 'allow' || uselibpqcompat === 'false';
    return [
      strictest ? 'verify-full' : sslmode === 'prefer' ? 'require' : (sslmode as Mode),
      `sslmode=${sslmode}`,
    ];
  }
  const file = ['sslrootcert', 'sslcert', 'sslkey'].find((key) => inUrl[key]);
  if (file) return ['verify-full', file];
  if (ssl === 'true' || ssl === '1') return ['verify-full', `ssl=${ssl}`];
  if (ssl === '0' || parameters.sslmode === 'disable') return ['disable', 'sslmode=disable'];
  if (parameters.sslmode && parameters.sslmode !== 'allow')
    return [parameters.sslmode === 'no-verify' ? 'require' : 'verify-full', 'PGSSLMODE'];
  if (parameters.sslrootcert === 'system') return ['verify-full', 'PGSSLROOTCERT=system'];
  if (ssl || parameters.host!.startsWith('/')) return ['disable', ''];
  // psql would take any certificate, or none, so anyone on the way could read the password and every row.
  return parameters.sslmode || isLocal(parameters.host!) ? ['if offered', ''] : ['verify-full', BY_DEFAULT];
}

export function tlsFor(address: Address, environment: NodeJS.ProcessEnv): Tls | undefined {
  const { parameters } = address;
  const [mode, askedBy] = modeOf(address);
  const system = parameters.sslrootcert === 'system';
  // A public authority signs for anyone, so without the name its word means nothing.
  if (system && (mode !== 'verify-full' || (parameters.sslmode ?? mode) !== mode))
    throw refuseUrl('has sslrootcert=system, which needs sslmode=verify-full.');
  const mustBind = parameters.channel_binding === 'require';
  if (mode === 'disable') {
    if (mustBind) throw refuseUrl('has channel_binding=require, which needs TLS.');
    return undefined;
  }
  const read = (key: keyof typeof DEFAULT_FILES): Buffer | undefined => {
    const usual = join(environment.HOME ?? homedir(), '.postgresql', DEFAULT_FILES[key]);
    const path =
      system && key === 'sslrootcert'
        ? (environment.SSL_CERT_FILE ?? SYSTEM_ROOTS.find(existsSync))
        : (parameters[key] ?? [usual].find(existsSync));
    try {
      return path ? readFileSync(path) : undefined;
    } catch (error) {
      throw refuseUrl(`has ${key}, which cannot be read: ${(error as Error).message}`);
    }
  };
  const [ca, crl, cert, key] = [read('sslrootcert'), read('sslcrl'), read('sslcert'), read('sslkey')];
  if (ca && !ca.includes('CERTIFICATE-----'))
    throw refuseUrl('has sslrootcert, which must hold PEM certificates.');
  if (!ca && mode === 'verify-ca') throw refuseUrl('has sslmode=verify-ca, which needs sslrootcert.');
  const minVersion = parameters.ssl_min_protocol_version as SecureVersion | undefined;
  const options: ConnectionOptions = {
    // Without it, Node checks the certificate of a server at an IP address against the name localhost.
    host: parameters.host,
    rejectUnauthorized: mode === 'verify-full' || Boolean(ca),
    ...(mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
  try {
    // Once, as parsing a bundle of authorities would hold up the event loop at every new connection.
    options.secureContext = createSecureContext({
      ca,
      crl,
      cert,
      key,
      passphrase: parameters.sslpassword,
      minVersion,
    });
  } catch (error) {
    throw refuseUrl(`has an sslcert, sslkey or sslcrl that cannot be used: ${(error as Error).message}`);
  }
  const requiredBy = askedBy || (mustBind ? 'channel_binding=require' : undefined);
  return { options, requiredBy, advice: askedBy === BY_DEFAULT ? CHOICES : undefined };
}

import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import Negotiator from 'negotiator';
import { matches } from '../http/respond.js';
import type { Route } from './page.js';
import { type PageHost, providerOrigins } from './sign-in.js';

export const PUBLIC = new URL('../../../public/', import.meta.url);

const TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};

export const STRICT_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

/** A content security policy. */
type Policy = string | (() => string);

type Load = () => Buffer | string | Promise<Buffer | string>;

async function prepare(load: Load): Promise<{ plain: Buffer; zipped: Buffer; etag: string }> {
  const plain = Buffer.from(await load());
  const etag = `W/"${createHash('sha256').update(plain).digest('base64url')}"`;
  return { plain, zipped: await promisify(gzip)(plain), etag };
}

/** A file that is loaded and compressed when first asked for. `name` gives its type. */
export function asset(name: string, load: Load, policy: Policy = STRICT_POLICY): Route {
  let prepared: ReturnType<typeof prepare> | undefined;
  return async ({ headers }, response) => {
    prepared ??= prepare(load).catch((error: unknown) => {
      prepared = undefined;
      throw error;
    });
    const { plain, zipped, etag } = await prepared;
    const always = {
      etag,
      'cache-control': 'no-cache',
      vary: 'Accept, Accept-Encoding',
      // Also on a 304, or a browser would keep the policy of earlier settings.
      'content-security-policy': typeof policy === 'string' ? policy : policy(),
    };
    if (matches(headers['if-none-match'], etag)) return void response.writeHead(304, always).end();

    const body = new Negotiator({ headers }).encoding(['gzip']) ? zipped : plain;
    response.writeHead(200, {
      ...always,
      ...(body === zipped && { 'content-encoding': 'gzip' }),
      'content-type': `${TYPES[extname(name)]}; charset=utf-8`,
      'content-length': body.length,
      'x-content-type-options': 'nosniff',
    });
    response.end(body);
  };
}

/** Serves an HTML, CSS, JavaScript or SVG file, compressed and with an ETag. */
export const fileRoute = (file: URL, policy?: Policy): Route =>
  asset(file.pathname, () => readFile(file), policy);

/** The scripts, styles and pictures directly in a folder. They are listed here, so no URL becomes a path. */
export function folderRoutes(path: string, folder: URL): Record<string, Route> {
  const names = readdirSync(folder).filter((name) => /\.(css|js|svg)$/.test(name));
  return Object.fromEntries(names.map((name) => [path + name, fileRoute(new URL(name, folder))]));
}

export interface PageFiles {
  /** Holds `index.html`, and the styles and pictures. The URL ends in a slash. */
  folder: URL;
  /** The page's bundle, which is served as `main.js`. */
  script: URL;
}

export const pageAssets = (name: string, { folder, script }: PageFiles): Record<string, Route> => ({
  ...folderRoutes(`/assets/${name}/`, folder),
  [`/assets/${name}/main.js`]: fileRoute(script),
});

/** A page's `index.html`, which may also talk to the provider that it signs in at. */
export function pageFrame(instance: PageHost, { folder }: PageFiles, policy = STRICT_POLICY): Route {
  const origins = providerOrigins(instance);
  return fileRoute(new URL('index.html', folder), () =>
    policy.replace(/connect-src [^;]*/, (own) => [own, ...origins()].join(' ')),
  );
}

/** A page at `/<name>`, with its files under `/assets/<name>/`. */
export const pageRoutes = (instance: PageHost, name: string, files: PageFiles): Record<string, Route> => ({
  ...pageAssets(name, files),
  [`/${name}`]: pageFrame(instance, files),
});

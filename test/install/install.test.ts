import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import * as assert from 'uvu/assert';
import { EXAMPLES } from '../package/examples.js';
import { onCleanup, ROOT, suite } from '../support/index.js';
import { BIN, packTarball, tryExamples } from './examples.js';
import { commitCheckout, installInEmptyFolder, run, tryDev, tryServe } from './tools.js';

const test = suite('installing');
const { acceptDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const PLAIN = Object.keys(EXAMPLES);

let tarball: string;

test.before(async () => void (tarball = await packTarball()));

const megabytesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size / 1e6, 0);

/** The SDK is not installed: the build has bundled it. */
async function tryServeWithTracing(host: string, protocol: string): Promise<void> {
  let received = '';
  const collector = createServer(async (request, response) => {
    const body = await text(request);
    received += body;
    response.end();
  }).listen(0, '127.0.0.1');
  await once(collector, 'listening');
  onCleanup(() => collector.close().closeAllConnections());
  await tryServe(host, BIN, {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
  });
  assert.match(received, 'POST /graphql');
  const licences = readFileSync(join(host, 'node_modules/breakwater/dist/THIRD-PARTY-LICENSES.txt'), 'utf8');
  for (const name of ['@opentelemetry/core', 'render-graphiql', 'preact']) assert.match(licences, name);
}

test('from a tarball: it is under 50 MB, and dev, serve and the examples run', async () => {
  const host = await installInEmptyFolder(tarball);
  const megabytes = megabytesIn(join(host, 'node_modules'));
  assert.ok(megabytes < 50, `${megabytes} MB`);
  await tryDev(host, BIN);
  await tryServeWithTracing(host, 'http/protobuf');
  await tryExamples(host, [...PLAIN, 'rentals']);
});

test('from a git URL: it is built, and serves', async () => {
  await tryServeWithTracing(await installInEmptyFolder(`git+file://${await commitCheckout()}`), 'http/json');
});

test('a host that pins the oldest accepted versions shares them with the library', async () => {
  const oldest = Object.entries<string>(acceptDependencies).map(
    ([name, range]) => `${name}@${/[\d.]+/.exec(range)![0]}`,
  );
  const host = await installInEmptyFolder(...oldest, tarball);
  const selector = Object.keys(acceptDependencies).map((name) => `[name="${name}"]`);
  const copies = JSON.parse(await run(host, 'npm', 'query', selector.join(',')));
  assert.equal(copies.map(({ name, version }) => `${name}@${version}`).sort(), oldest.sort());
  await tryExamples(host, PLAIN);
  await tryServe(host, BIN);
});

test.run();

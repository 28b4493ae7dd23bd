/** nginx with TLS, on the configuration that docs/operations.md gives. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:http2';
import { createInterface } from 'node:readline';
import { freePort } from '../../src/cli/services/ports.js';
import { tieToOwnLife } from '../../src/cli/services/watchdog.js';
import { onCleanup } from './cleanup.js';
import { ROOT, tempFolder } from './environment.js';
import { eventually } from './eventually.js';
import { requireTool } from './skip.js';

const section = readFileSync(`${ROOT}/docs/operations.md`, 'utf8').split('\n## Behind a proxy\n')[1]!;
const block = (language: string, nth = 1) => section.split(`\`\`\`${language}\n`)[nth]!.split('```')[0]!;
export const documentedSettings = Object.fromEntries(
  block('sh')
    .trim()
    .split('\n')
    .map((line) => line.split('=')),
);

/** Changes only the addresses, and where files are. */
export async function startNginx(ports: string[], port?: number, { caches = false, mostPosts = 0 } = {}) {
  const program = requireTool('nginx', '/usr/sbin/nginx');
  const folder = tempFolder('nginx');
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost
    -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem`;
  execFileSync(requireTool('openssl'), request.split(/\s+/), { cwd: folder, stdio: 'ignore' });
  port ??= await freePort();
  const files = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${folder}/${kind};`,
  );
  // When it is started by root, its workers run as another user.
  chmodSync(folder, 0o711);
  const cache = caches ? block('nginx', 2).replace('/var/cache/nginx', folder) : '';
  const [zone = '', refusal = ''] = mostPosts
    ? block('nginx', 3)
        .replace(/(?<=limit_conn posts )\d+/, `${mostPosts}`)
        .split(/^# In the server block.*/m)
    : [];
  const upstreams = [...ports];
  const configuration = block('nginx')
    .replace(/10\.0\.0\.\d+:4000/g, () => `127.0.0.1:${upstreams.shift() ?? ports[0]}`)
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replaceAll('/etc/nginx/tls', folder)
    .replace('http {', `http { access_log off; ${files.join(' ')}\n`)
    .replace('upstream breakwater', (upstream) => cache + zone + upstream)
    .replace('location /metrics', (location) => refusal + location);
  writeFileSync(`${folder}/nginx.conf`, configuration);
  const flags = [
    '-p',
    folder,
    '-c',
    'nginx.conf',
    '-e',
    'stderr',
    '-g',
    'daemon off; pid pid; error_log stderr;',
  ];
  const nginx = spawn(program, flags, { stdio: ['ignore', 'ignore', 'pipe'] });
  tieToOwnLife(nginx, 'SIGTERM');
  const logs: string[] = [];
  createInterface({ input: nginx.stderr }).on('line', (line) => logs.push(line));
  const closed = once(nginx, 'close');
  onCleanup(async ({ failed }) => {
    nginx.kill();
    await closed;
    if (failed) console.error(logs.slice(-10).join('\n'));
  });

  const ca = readFileSync(`${folder}/certificate.pem`);
  /** One HTTP/2 connection, as a browser has. */
  async function browser() {
    const session = connect(`https://127.0.0.1:${port}`, { ca }).on('error', () => {});
    onCleanup(() => session.destroy());
    await once(session, 'connect');
    return async (path: string, headers = {}, body?: string) => {
      const post = body && { ':method': 'POST', 'content-type': 'application/json' };
      const stream = session.request({ ':path': path, ...post, ...headers });
      const [answer] = await once(stream.end(body), 'response');
      return { status: answer[':status'], stream };
    };
  }
  await eventually(browser);
  return { url: `https://127.0.0.1:${port}`, ca, browser, logs };
}

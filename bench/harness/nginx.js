// nginx in front of one instance, with the lines from the manual that cap the writes under way.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../dist/cli/services/ports.js';
import { tieToOwnLife } from '../../dist/cli/services/watchdog.js';
import { ROOT } from './servers.js';

const START_MS = 300;

export async function startNginx(stack, origin, mostUnderWay) {
  const manual = readFileSync(join(ROOT, 'docs/operations.md'), 'utf8');
  const [cap] = /(?<=```nginx\n)[^`]*limit_conn[^`]*/.exec(manual);
  const [zone, refusal] = cap
    .replace(/(?<=limit_conn posts )\d+/, mostUnderWay)
    .split(/^# In the server block.*/m);
  const folder = mkdtempSync(join(stack.folder, 'nginx-'));
  const port = await freePort();
  const files = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; pid pid; error_log stderr crit;
    events { worker_connections 8192; }
    worker_rlimit_nofile 8192;
    http {
      access_log off; ${files.join(' ')}
      # The driver's few connections stand for those of a whole crowd.
      keepalive_requests 1000000;
      upstream breakwater { server ${new URL(origin).host}; keepalive ${mostUnderWay}; }
      ${zone}
      server {
        listen 127.0.0.1:${port} backlog=4096;
        ${refusal}
        location / { proxy_pass http://breakwater; proxy_http_version 1.1; proxy_set_header Connection ""; }
      }
    }`,
  );
  const nginx = spawn('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], {
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  await once(nginx, 'spawn').catch((cause) => {
    throw new Error('The overload scenario needs nginx. Install it with `apt-get install nginx`.', { cause });
  });
  tieToOwnLife(nginx, 'SIGTERM');
  const closed = once(nginx, 'close');
  await sleep(START_MS);
  return { origin: `http://127.0.0.1:${port}`, stop: () => (nginx.kill(), closed) };
}

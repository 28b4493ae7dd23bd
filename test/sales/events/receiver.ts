import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { onCleanup } from '../../support/index.js';

const newSecrets = () => [0, 1].map(() => `whsec_${randomBytes(32).toString('base64')}`);

/** Notes every request that both secrets vouch for. `answer` may be replaced. */
export async function startReceiver(path, secrets = newSecrets()) {
  const receiver = { tries: [], taken: [], answer: (_response) => 204, url: '', secrets };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const [event] = secrets.map((secret) => new Webhook(secret).verify(body, request.headers));
    receiver.tries.push({ event, atMs: Date.now(), path: request.url, headers: request.headers });
    const status = await receiver.answer(response);
    if (status < 300) receiver.taken.push(event.data.userId);
    response.writeHead(status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onCleanup(() => void server.close().closeAllConnections());
  receiver.url = `http://hook:pa55word@127.0.0.1:${server.address().port}${path}`;
  return receiver;
}

/** The settings for these receivers, by name. */
export const settingsFor = (receivers) =>
  Object.fromEntries(
    Object.entries(receivers).flatMap(([name, { url, secrets }]) => [
      [`WEBHOOK_URL_${name.toUpperCase()}`, url],
      [`WEBHOOK_SECRETS_${name.toUpperCase()}`, secrets.join()],
    ]),
  );

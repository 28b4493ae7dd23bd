import { sales } from '../sales/index.js';
import { createLogger, readSettings, startServer } from '../server/index.js';
import { stopSignal } from './signals.js';

export async function serve(): Promise<void> {
  const settings = readSettings(process.env);
  const logger = createLogger(settings);
  const server = await startServer({ features: sales, settings, logger });
  const stopping = stopSignal();
  // Scripts wait for this line, and with PORT=0 learn the address from it, so LOG_LEVEL does not hide it.
  createLogger({ ...settings, LOG_LEVEL: 'info' }).info({ url: server.url }, 'listening');

  logger.info({ signal: await stopping }, 'draining');
  await server.stop();
  logger.info({}, 'stopped');
}

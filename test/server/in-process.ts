/** `startServer` in the test's own process, so that its resolvers and plugins can be gated. */
import { sales } from '../../src/sales/index.js';
import { startServer } from '../../src/server/index.js';
import { createDatabase, httpClient, JWT_SECRET, onCleanup } from '../support/index.js';
import { parseMetrics } from '../support/metrics.js';
import { frontEnd } from './front-end.js';
import { addActivity } from './support.js';

export async function serveHere({
  features = [],
  plugins = frontEnd.isYoga ? [{}] : [],
  env = {},
  withSales = true,
  ...options
} = {}) {
  const db = env.DATABASE_URL ? undefined : await createDatabase();
  const id = db && (await addActivity(db));
  const given = {
    DATABASE_URL: db?.url,
    PORT: '0',
    JWT_SECRET,
    RATE_LIMIT: 'off',
    // Tests count loads.
    AUDIT_RATE: '0',
    WARM_UP_SECONDS: '0',
    LOG_LEVEL: 'silent',
    ...env,
  };
  const server = await startServer({
    features: withSales ? [...sales, ...features] : features,
    plugins,
    finishedResponses: true,
    env: given,
    ...options,
  });
  onCleanup(server.stop);
  const client = httpClient(server.url);
  const metrics = async () => parseMetrics((await client.request('/metrics')).text);
  return { db, id, stop: server.stop, api: { ...client, url: server.url, metrics } };
}

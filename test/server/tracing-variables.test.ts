/** OpenTelemetry's own variables, judged by what reaches a collector. */
import { buffer } from 'node:stream/consumers';
import * as assert from 'uvu/assert';
import { createDatabase, suite } from '../support/index.js';
import { onLoopback } from './identity.js';
import { serveHere } from './in-process.js';

const test = suite("OpenTelemetry's variables");
const TRACE = '1'.repeat(32);
let db;

test.before(async () => {
  db = await createDatabase();
});

/** What the collector has after one request of its own, one under a sampled trace, and a stop, which sends all. */
async function traced(variables: (collector: string) => object) {
  const [posts, warnings] = [[], []];
  const collector = await onLoopback(async (request, response) => {
    posts.push({ path: request.url, headers: request.headers, body: String(await buffer(request)) });
    response.end();
  });
  const { api, stop } = await serveHere({
    withSales: false,
    features: [{ name: 'hello', typeDefs: 'type Query { hello: Int }' }],
    env: { DATABASE_URL: db.url, OTEL_EXPORTER_OTLP_ENDPOINT: collector, ...variables(collector) },
    logger: {
      info() {},
      error() {},
      warn: ({ reason = '' }, message) => warnings.push(`${message} ${reason}`),
    },
  });
  await api.gql('query Alone { hello }');
  await api.gql(
    'query Continued { hello }',
    {},
    { headers: { traceparent: `00-${TRACE}-b7ad6b7169203331-01` } },
  );
  await stop();
  const sent = posts.map(({ body }) => body).join();
  const names = ['Alone', 'Continued'].filter((name) => sent.includes(name)).join(' ');
  return { posts, sent, names, warnings: warnings.join('\n') };
}

test('the switches and the sampler decide what is sent', async () => {
  for (const [env, expected] of [
    [{ OTEL_SDK_DISABLED: 'TRUE' }, ''],
    [{ OTEL_TRACES_EXPORTER: 'none' }, ''],
    [{ OTEL_TRACES_SAMPLER: 'Always_Off' }, ''],
    [{ OTEL_TRACES_SAMPLER: 'traceidratio', OTEL_TRACES_SAMPLER_ARG: '0' }, ''],
    [{ OTEL_TRACES_SAMPLER: 'parentbased_always_off' }, 'Continued'],
    [{ OTEL_TRACES_SAMPLER_ARG: '0' }, 'Continued'],
    [{ OTEL_TRACES_SAMPLER_ARG: '0', OTEL_PROPAGATORS: 'none' }, ''],
    [{ OTEL_TRACES_SAMPLER: 'always_on', OTEL_TRACES_SAMPLER_ARG: '0' }, 'Alone Continued'],
  ]) {
    const { names, warnings } = await traced(() => env);
    assert.equal([names, warnings], [expected, ''], JSON.stringify(env));
  }
});

test('a value that is not known is logged and ignored', async () => {
  const { names, warnings } = await traced(() => ({
    OTEL_SDK_DISABLED: 'yes',
    OTEL_TRACES_SAMPLER: 'often',
  }));
  assert.is(names, 'Alone Continued');
  assert.match(warnings, /OTEL_SDK_DISABLED[^]*OTEL_TRACES_SAMPLER/);
});

test('the endpoint for traces is used as it is, alone or in place of the general one', async () => {
  for (const general of [{}, { OTEL_EXPORTER_OTLP_ENDPOINT: undefined }]) {
    const { posts, names, sent } = await traced((collector) => ({
      ...general,
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${collector}/own/path`,
      OTEL_EXPORTER_OTLP_TRACES_HEADERS: 'x-key=a%20b',
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/protobuf',
      OTEL_SERVICE_NAME: 'box-office',
    }));
    const [{ path, headers }] = posts;
    assert.equal(
      [path, headers['x-key'], headers['content-type'], names],
      ['/own/path', 'a b', 'application/x-protobuf', 'Alone Continued'],
    );
    assert.match(sent, 'box-office');
  }
  assert.is(process.env.OTEL_SERVICE_NAME, undefined);
});

test.run();

// Whether tracing is on, and with which of OpenTelemetry's variables. It imports nothing of the SDK.
import type { Logger } from '../../core/index.js';
import { refuseQuotes } from '../quotes.js';
import type { Settings } from '../settings.js';

/** The defaults in which Breakwater differs from the SDK. */
const DEFAULTS = {
  // With the ratio 1 this is the SDK's own default, and it lets OTEL_TRACES_SAMPLER_ARG work by itself.
  OTEL_TRACES_SAMPLER: 'parentbased_traceidratio',
  OTEL_TRACES_SAMPLER_ARG: '1',
  OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
  OTEL_PROPAGATORS: 'tracecontext',
  OTEL_BSP_SCHEDULE_DELAY: '1000',
  // Spans past this are dropped, so a collector that is slow or away costs bounded memory.
  OTEL_BSP_MAX_QUEUE_SIZE: '8192',
  // A group's transaction links to each of its members, of which there are up to a thousand.
  OTEL_SPAN_LINK_COUNT_LIMIT: '1000',
  // Clients choose the names of operations.
  OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT: '200',
};

/** The specification takes these in any letter case, and the SDK only in lower case. */
const WORDS = /_(SAMPLER|PROTOCOL|PROPAGATORS|COMPRESSION)$/;

/** The variables for the SDK, or undefined if tracing is off. */
export function tracingVariables(
  settings: Settings,
  env: NodeJS.ProcessEnv,
  logger: Logger,
): Record<string, string> | undefined {
  const warnUnless = (name: string, values: string[], known: string[]): void => {
    if (values.some((value) => !known.includes(value)))
      logger.warn({}, `${name} has a value that is ignored. It takes ${known.join(' or ')}.`);
  };
  const { OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT, OTEL_SDK_DISABLED } = settings;
  if (OTEL_SDK_DISABLED === 'true') return undefined;
  warnUnless('OTEL_SDK_DISABLED', [OTEL_SDK_DISABLED], ['true', 'false']);
  const hasCollector = Boolean(OTEL_EXPORTER_OTLP_ENDPOINT ?? OTEL_EXPORTER_OTLP_TRACES_ENDPOINT);
  const { OTEL_TRACES_EXPORTER: exporters = hasCollector ? ['otlp'] : [] } = settings;
  warnUnless('OTEL_TRACES_EXPORTER', exporters, ['otlp', 'none']);
  if (!exporters.includes('otlp')) return undefined;

  const variables: Record<string, string> & typeof DEFAULTS = { ...DEFAULTS };
  const given = [process.env, env, { OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT }];
  for (const [name, value] of given.flatMap((source) => Object.entries(source))) {
    if (!name.startsWith('OTEL_') || !value?.trim()) continue;
    refuseQuotes(name, value);
    variables[name] = WORDS.test(name) ? value.trim().toLowerCase() : value.trim();
  }
  const protocol = (variables.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL ??= variables.OTEL_EXPORTER_OTLP_PROTOCOL);
  warnUnless('OTEL_EXPORTER_OTLP_PROTOCOL', [protocol], ['http/json', 'http/protobuf']);
  // The server passes no context on, so there is nothing for `baggage` to do.
  warnUnless('OTEL_PROPAGATORS', variables.OTEL_PROPAGATORS.split(/[\s,]+/), [
    'tracecontext',
    'baggage',
    'none',
  ]);
  return variables;
}

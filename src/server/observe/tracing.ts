// Loaded only when tracing is on.
import type { IncomingMessage } from 'node:http';
import {
  defaultTextMapGetter,
  diag,
  DiagLogLevel,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  type Tracer,
} from '@opentelemetry/api';
import { setGlobalErrorHandler, W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import {
  defaultResource,
  detectResources,
  envDetector,
  hostDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import type { Logger } from '../../core/index.js';

export interface Tracing {
  tracer: Tracer;
  /** Continues the trace that `traceparent` names. */
  beginRequest(incoming: IncomingMessage): Span;
  endRequest(span: Span, status: number, answeredBy: string): void;
  /** Sends what is queued. */
  stop(): Promise<void>;
}

/** The SDK reads `process.env` as its parts are made, and a host may have given the server another environment. */
function withVariables<T>(variables: Record<string, string>, make: () => T): T {
  const { env } = process;
  process.env = { ...env, ...variables };
  try {
    return make();
  } finally {
    process.env = env;
  }
}

/** Without this, the SDK passes over a value that it cannot use, and drops spans, in silence. */
function logProblems(logger: Logger): void {
  setGlobalErrorHandler((err) => logger.warn({ err }, 'Spans could not be exported'));
  const warn = (reason: string): void => logger.warn({ reason }, 'OpenTelemetry reports a problem');
  const ignore = (): void => {};
  diag.setLogger(
    { error: warn, warn, info: ignore, debug: ignore, verbose: ignore },
    { logLevel: DiagLogLevel.WARN, suppressOverrideMessage: true },
  );
}

/** `variables` are those from `tracingVariables`. */
export function startTracing(variables: Record<string, string>, logger: Logger): Tracing {
  logProblems(logger);
  const Exporter =
    variables.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL === 'http/protobuf' ? ProtobufExporter : JsonExporter;
  const provider = withVariables(
    variables,
    () =>
      new BasicTracerProvider({
        resource: defaultResource()
          .merge(resourceFromAttributes({ 'service.name': 'breakwater' }))
          .merge(detectResources({ detectors: [hostDetector, envDetector] })),
        spanProcessors: [new BatchSpanProcessor(new Exporter())],
      }),
  );
  const tracer = provider.getTracer('breakwater');
  const propagator = variables.OTEL_PROPAGATORS!.includes('tracecontext')
    ? new W3CTraceContextPropagator()
    : undefined;

  return {
    tracer,
    beginRequest: ({ method, headers }) =>
      tracer.startSpan(
        `${method} /graphql`,
        { kind: SpanKind.SERVER, attributes: { 'http.request.method': method, 'http.route': '/graphql' } },
        propagator?.extract(ROOT_CONTEXT, headers, defaultTextMapGetter) ?? ROOT_CONTEXT,
      ),
    endRequest(span, status, answeredBy) {
      span.setAttributes({ 'http.response.status_code': status, 'breakwater.answer': answeredBy });
      if (status >= 500) span.setStatus({ code: SpanStatusCode.ERROR });
      span.end();
    },
    stop: () => provider.shutdown(),
  };
}

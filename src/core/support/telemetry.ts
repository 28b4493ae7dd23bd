// Loaded only when a tracer is given, so import nothing from here but types.
import { type Attributes, context, type Span, SpanStatusCode, trace, type Tracer } from '@opentelemetry/api';

export type { Span };

/** Makes OpenTelemetry spans. Parents are passed by hand: a context manager's async hooks would slow every request. */
export class Telemetry {
  constructor(private readonly tracer: Tracer) {}

  /** Without a parent, it goes under the host's active span. Undefined if its trace is not sampled. */
  begin(
    name: string,
    parent: Span | undefined,
    attributes: Attributes,
    linked: readonly Span[] = [],
  ): Span | undefined {
    const within = parent ? trace.setSpan(context.active(), parent) : context.active();
    const links = linked.map((span) => ({ context: span.spanContext() }));
    const span = this.tracer.startSpan(name, { attributes, links }, within);
    return span.isRecording() ? span : undefined;
  }

  /** A span has one parent, so a group's is in its first member's trace, and is linked with each in both directions. */
  transaction(name: string, members: readonly Span[]): Span | undefined {
    if (members.length === 0) return undefined;
    const span = this.begin(`transaction ${name}`, members[0], { 'db.system.name': 'postgresql' }, members);
    if (span) for (const member of members) member.addLink({ context: span.spanContext() });
    return span;
  }

  /** Ends a span. It records only the error's code, because the message may quote a user's text. */
  end(span: Span, error?: unknown): void {
    if (error !== undefined) {
      const { code, extensions } = (error ?? {}) as { code?: string; extensions?: { code?: string } };
      span.setAttribute('error.type', extensions?.code ?? code ?? '_OTHER');
      span.setStatus({ code: SpanStatusCode.ERROR });
    }
    span.end();
  }

  /** Ends the span with the work. */
  async until<T>(span: Span, work: Promise<T>, describe: (result: T) => Attributes = () => ({})): Promise<T> {
    try {
      const result = await work;
      this.end(span.setAttributes(describe(result)));
      return result;
    } catch (error) {
      this.end(span, error);
      throw error;
    }
  }
}

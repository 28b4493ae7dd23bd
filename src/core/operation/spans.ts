import { type ExecutionArgs, type ExecutionResult, getOperationAST } from 'graphql';
import type { LoadResult } from '../cache/layer.js';
import type { Span, Telemetry } from '../support/telemetry.js';

/** A page of a hundred rows would otherwise fill the exporter's queue by itself. */
const MAX_LOAD_SPANS = 200;

/** The spans of one sampled operation. Neither arguments nor keys are recorded: they hold users' data. */
export class OperationSpans {
  #loads = 0;

  private constructor(
    private readonly telemetry: Telemetry,
    private readonly span: Span | undefined,
  ) {}

  static begin(
    telemetry: Telemetry,
    parent: Span | undefined,
    { document, operationName }: Pick<ExecutionArgs, 'document' | 'operationName'>,
  ): OperationSpans | undefined {
    const { operation: type = 'query', name } = getOperationAST(document, operationName) ?? {};
    const attributes = { 'graphql.operation.type': type, 'graphql.operation.name': name?.value };
    const span = telemetry.begin(name ? `${type} ${name.value}` : type, parent, attributes);
    return span && new OperationSpans(telemetry, span);
  }

  /** For an operation whose end nobody reports: it has no span itself, and its parts go under the host's. */
  static underActiveSpan(telemetry: Telemetry): OperationSpans {
    return new OperationSpans(telemetry, undefined);
  }

  load(loader: string, find: () => LoadResult | Promise<LoadResult>): LoadResult | Promise<LoadResult> {
    const span = ++this.#loads <= MAX_LOAD_SPANS && this.telemetry.begin(`load ${loader}`, this.span, {});
    if (!span) return find();
    return this.telemetry.until(span, Promise.resolve(find()), ({ source }) => ({
      'breakwater.layer': source,
    }));
  }

  /** From before its queue until it has been settled. */
  write<T extends { outcome: string; replayed: boolean }>(
    field: string,
    run: (span?: Span) => Promise<T>,
  ): Promise<T> {
    const span = this.telemetry.begin(`write ${field}`, this.span, {});
    if (!span) return run();
    return this.telemetry.until(span, run(span), ({ outcome, replayed }) => ({
      'breakwater.outcome': outcome,
      'breakwater.replayed': replayed,
    }));
  }

  end({ errors }: ExecutionResult): void {
    if (this.span) this.telemetry.end(this.span, errors?.[0]);
  }
}

// Joins the executor to admission: every execution has a meter, and each run of a subscription a permit of its own.
import type { MaybePromise } from '@whatwg-node/promise-helpers';
import type { ExecutionArgs, ExecutionResult } from 'graphql';
import { andThen, findOperation, type Operation } from '../../core/index.js';
import { execute, subscribe } from '../executor/index.js';
import { type Admitted, eventsWithHoles } from '../holes/events.js';
import type { Admission } from '../admission/admission.js';
import { withinDeadline } from '../limits/deadline.js';
import type { Meter } from '../limits/meter.js';
import type { Documents } from '../documents/documents.js';
import { type Context, METER, REQUEST, type Results } from './context.js';

export interface Executor {
  execute(args: ExecutionArgs): MaybePromise<ExecutionResult>;
  subscribe(args: ExecutionArgs): MaybePromise<Results>;
  /** An event may also be a `TemplateEvent`, which no plugin could read. */
  subscribeWithHoles(args: ExecutionArgs): MaybePromise<Results>;
}

/** A plugin may have made the document for this caller alone, and kept answers and feeds go by the request's text. */
export function keepToCaller({ dependencies }: Operation): void {
  dependencies.lookedAtCaller = dependencies.uncached = true;
}

export function meteredExecutor(admission: Admission, documents: Documents): Executor {
  function run(args: ExecutionArgs, meter: Meter | undefined): MaybePromise<ExecutionResult> {
    const operation = findOperation(args.contextValue as Context)!;
    meter?.operations.push(operation);
    const result = execute(args, meter);
    if (documents.isParsedHere(args.document)) return result;
    // Afterwards, because each event of a subscription starts with new dependencies.
    return andThen(result, (made) => (keepToCaller(operation), made));
  }

  /** Runs `work` for a subscription, in its turn and under a deadline. */
  function admitted<T>(context: Context, work: (meter: Meter) => MaybePromise<T>): Promise<T> {
    const request = context[REQUEST];
    return admission.runEvent(request, async (permit) => {
      const meter = (context[METER] = permit.meter(request.cost, false));
      const result = await withinDeadline(work(meter), request.settings);
      // As after a failed load, a live subscription runs again in a second, so its last state still arrives.
      if (meter.stoppedBy === 'memory') findOperation(context)!.dependencies.loadFailed = true;
      return result;
    });
  }

  return {
    execute: (args) => run(args, (args.contextValue as Context)[METER]),
    subscribe: (args) =>
      subscribe(args, (event) => admitted(event.contextValue as Context, (meter) => run(event, meter))),
    subscribeWithHoles: (args) => subscribe(args, eventsWithHoles(args, admitted as Admitted, run)),
  };
}

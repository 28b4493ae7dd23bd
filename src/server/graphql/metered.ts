// Joins the executor to admission: every execution has a meter, and each run of a subscription a place of its own.
import type { MaybePromise } from '@whatwg-node/promise-helpers';
import type { ExecutionArgs, ExecutionResult } from 'graphql';
import { andThen, findOperation } from '../../core/index.js';
import { execute, subscribe } from '../executor/index.js';
import type { Admission } from '../limits/admission.js';
import { withinDeadline } from '../limits/deadline.js';
import type { Meter } from '../limits/meter.js';
import type { Documents } from './documents.js';
import { type Context, METER, REQUEST, type Steps } from './steps.js';

export function meteredSteps(
  admission: Admission,
  documents: Documents,
): Pick<Steps, 'execute' | 'subscribe'> {
  function run(args: ExecutionArgs, meter: Meter | undefined): MaybePromise<ExecutionResult> {
    const operation = findOperation(args.contextValue as Context)!;
    meter?.operations.push(operation);
    const result = execute(args, meter);
    if (documents.isParsedHere(args.document)) return result;
    // A plugin has made this document, perhaps for this caller alone. Kept answers and feeds go by the request's text.
    return andThen(result, (made) => {
      const { dependencies } = operation;
      dependencies.lookedAtCaller = dependencies.uncached = true;
      return made;
    });
  }

  function runEvent(args: ExecutionArgs): Promise<ExecutionResult> {
    const context = args.contextValue as Context;
    const request = context[REQUEST];
    return admission.runEvent(request, async (place) => {
      const meter = (context[METER] = place.meter(request.cost, false));
      const result = await withinDeadline(run(args, meter), request.settings);
      // As after a failed load, a live subscription runs again in a second, so its last state still arrives.
      if (meter.stoppedBy === 'memory') findOperation(context)!.dependencies.loadFailed = true;
      return result;
    });
  }

  return {
    execute: (args) => run(args, (args.contextValue as Context)[METER]),
    subscribe: (args) => subscribe(args, runEvent),
  };
}

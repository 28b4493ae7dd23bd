// A `live` subscription's event is made as a template, without its subscriber, so that a feed can share it.
import type { MaybePromise } from '@whatwg-node/promise-helpers';
import type { ExecutionArgs, ExecutionResult } from 'graphql';
import { contextWith, findOperation, type Operation } from '../../core/index.js';
import type { Meter } from '../limits/meter.js';
import { fill } from './fill.js';
import { makeTemplate } from './make-template.js';
import type { Template } from './template.js';

/** Runs `work` for the subscription that the context belongs to, once admission lets it. */
export type Admitted = <T>(context: object, work: (meter: Meter) => MaybePromise<T>) => Promise<T>;

/** One run of a template's holes for one subscriber. */
export interface FilledEvent {
  result: ExecutionResult;
  /** Knows what the holes read, and nothing else. */
  operation: Operation;
  context: object;
}

export type FillEvent = (template: Template) => Promise<FilledEvent>;

/** Stands in a subscription's results for an event that has holes. */
export class TemplateEvent implements ExecutionResult {
  declare readonly data: undefined;

  constructor(readonly template: Template) {}
}

/** By a subscription's context. A follower needs it whenever its leader's event has holes, though its own had none. */
const fillers = new WeakMap<object, FillEvent>();

export const fillerOf = (context: object): FillEvent => fillers.get(context)!;

/** Gives the function that executes the events of one subscription. `inFull` executes one for its subscriber alone. */
export function eventsWithHoles(
  subscription: ExecutionArgs,
  admitted: Admitted,
  inFull: (args: ExecutionArgs, meter: Meter) => MaybePromise<ExecutionResult>,
): (args: ExecutionArgs) => Promise<ExecutionResult> {
  const ownContext = subscription.contextValue as object;
  const own = findOperation(ownContext)!;
  const { responses, services } = own.engine;
  let isUnfit = !responses || own.trace !== undefined;

  fillers.set(ownContext, (template) => {
    const operation = own.another(own.caller, 'unusable');
    const context = contextWith(ownContext, operation.additions());
    return admitted(context, async (meter) => {
      operation.beginAgain(await services.follower.freshness());
      // The template's bytes cannot be confirmed either, even if the holes use nothing from the cache.
      operation.dependencies.stale = operation.freshness !== 'confirmed';
      const result = await fill({ ...subscription, contextValue: context }, template, meter, operation);
      return { result, operation, context };
    });
  });

  return (args) =>
    admitted(ownContext, async (meter) => {
      if (isUnfit || !own.isLive || (await services.follower.freshness()) !== 'confirmed')
        return inFull(args, meter);
      const made = await makeTemplate(args, meter);
      isUnfit = made.kind === 'unfit';
      if (made.kind === 'unfit' || made.kind === 'failed') return inFull(args, meter);
      // The subscription now waits for a change to what the public fields read.
      own.dependencies = made.operation.dependencies;
      own.freshness = made.operation.freshness;
      if (made.kind === 'template') return new TemplateEvent(made.template);
      own.suspects = made.operation.suspects;
      return made.result;
    });
}

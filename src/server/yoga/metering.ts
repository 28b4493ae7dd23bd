// Runs another executor by a meter, from within its resolvers. Ours can pause between two items of a list, but
// Yoga's starts them all. So a list is held back until the meter has room for all the fields of its items.
import type { MaybePromise } from '@whatwg-node/promise-helpers';
import {
  type ExecutionResult,
  GraphQLError,
  type GraphQLFieldResolver,
  type GraphQLResolveInfo,
  OperationTypeNode,
} from 'graphql';
import { isAsyncIterable } from 'graphql-yoga';
import { isPromise } from '../../core/index.js';
import { ListCalls, weightOfPage } from '../executor/list-calls.js';
import { ignore, itemsOf } from '../executor/lists.js';
import type { Shape } from '../executor/plan.js';
import { cutShort } from '../limits/answer.js';
import { lengthOf } from '../limits/length.js';
import { maxOf } from '../limits/limits.js';
import { type Meter, VALUES_PER_ERROR } from '../limits/meter.js';
import { PutOff } from '../limits/put-off.js';
import { fieldsPerItem } from './selections.js';

export interface MeteredField {
  /** Undefined for a field that is read from its parent. */
  resolve: GraphQLFieldResolver<unknown, unknown> | undefined;
  shape: Shape;
  /** It takes `first`. */
  isPage: boolean;
  /** The same for every execution. */
  definition: object;
}

/** A result, or one part of a result that comes in parts. */
export type Part = ExecutionResult & { incremental?: readonly ExecutionResult[]; hasNext?: boolean };

/** Nobody sees it. With a path of its own, the executor passes it on and makes no error for each field. */
const SKIPPED = new GraphQLError('The operation was stopped at a limit.', { path: [] });

const isMutation = ({ operation }: GraphQLResolveInfo): boolean =>
  operation.operation === OperationTypeNode.MUTATION;

/** A mutation's own fields and its payloads' are never put off or skipped, so that its caller learns what happened. */
const isOutcome = (info: GraphQLResolveInfo): boolean => isMutation(info) && !info.path.prev?.prev;

/** Of one execution. */
export class Metering {
  readonly #putOff: PutOff;
  /** By the nodes that select a list. */
  readonly #lists = new Map<object, { calls: ListCalls; fieldsPerItem: number }>();
  readonly #listDefinitions = new Set<object>();
  #errorsCounted = 0;
  #length = 0;

  constructor(readonly meter: Meter) {
    this.#putOff = new PutOff(meter);
  }

  /** Calls the resolver once the meter allows it, and counts what it gives. */
  field(field: MeteredField, call: () => unknown, first: unknown, info: GraphQLResolveInfo): unknown {
    const { meter } = this;
    const { shape } = field;
    const start = (): unknown => {
      if (meter.promised > 0) meter.promised--;
      if (meter.stoppedBy && !isOutcome(info)) {
        if (!shape.required) return null;
        if (shape.item) return [];
        // A required field that fails could make a mutation's payload null, and hide its outcome.
        if (field.resolve && !isMutation(info)) return Promise.reject(SKIPPED);
      }
      const weight = shape.item && field.resolve ? this.#listOf(field, info).calls.weight : 1;
      if (field.resolve) meter.fuel -= weight;
      meter.values++;
      meter.length += (info.path.key as string).length;
      let value: unknown;
      try {
        value = call();
      } catch (error) {
        throw this.#failed(shape, error);
      }
      return this.#count(
        value,
        shape,
        field,
        info,
        field.isPage ? Math.max(weight, weightOfPage(first)) : weight,
      );
    };
    return field.resolve && !isOutcome(info) ? this.#withFuel(start) : start();
  }

  /** The result, or what is left of it if it is over a limit. An executor that calls no resolver is held to this too. */
  limited(part: Part, mutates: boolean): Part {
    const { meter } = this;
    const errors = [part, ...(part.incremental ?? [])].flatMap((each) => each.errors ?? []);
    // The executor makes some errors itself, as for a null where a value is required.
    for (const error of errors) if (this.#errorsCounted-- <= 0 && !meter.stoppedBy) meter.countError(error);
    this.#errorsCounted = Math.max(this.#errorsCounted, 0);
    this.#length +=
      lengthOf(part.data) + lengthOf(part.incremental) + lengthOf(errors.map(({ message }) => message));
    if (this.#length > maxOf('answer')) meter.stop('answer');
    meter.check();
    return meter.stoppedBy ? cutShort(part, meter.stoppedBy, mutates) : part;
  }

  #withFuel<T>(work: () => T): T | Promise<T> {
    const { meter } = this;
    if (meter.fuel > 0 || meter.refuel() || meter.stoppedBy) return work();
    // The work must spend its fuel before the next is resumed, so it cannot wait for a promise's turn.
    return new Promise((resolve) => this.#putOff.add(() => resolve(new Promise((now) => now(work())))));
  }

  #count(value: unknown, shape: Shape, field: MeteredField, info: GraphQLResolveInfo, weight = 1): unknown {
    const { meter } = this;
    if (isPromise(value)) {
      meter.beginWait(weight);
      return Promise.resolve(value).then(
        (later) => {
          meter.endWait(weight);
          return this.#count(later, shape, field, info);
        },
        (error: unknown) => {
          meter.endWait(weight);
          throw this.#failed(shape, error);
        },
      );
    }
    if (value instanceof Error) return this.#failed(shape, value);
    if (typeof value === 'string' && shape.leaf) meter.countText(value.length);
    if (typeof value !== 'object' || value === null) return value;
    if (shape.leaf) meter.countText(lengthOf(shape.leaf.serialize(value)));
    // Yoga's executor would call this `then`, which is no function. It does not look into what a promise gives.
    if (!shape.item) return 'then' in value ? Promise.resolve(value) : value;
    if (isAsyncIterable(value)) return this.#streamed(value, shape.item, field, info);
    if (!(Symbol.iterator in value)) return value;
    const items = itemsOf(value as Iterable<unknown>, meter);
    this.#listOf(field, info).calls.note(items.length);
    return this.#released(items, shape.item, field, info);
  }

  /** The items, once there is room for all that they will hold. None if the operation has been stopped. */
  #released(
    items: readonly unknown[],
    shape: Shape,
    field: MeteredField,
    info: GraphQLResolveInfo,
  ): MaybePromise<unknown[]> {
    const { meter } = this;
    const fields = shape.item ? 0 : items.length * this.#listOf(field, info).fieldsPerItem;
    meter.countItems(items.length);
    // Past the limit the fields are never made, and must not count as memory.
    if (meter.values + meter.promised + fields > maxOf('values')) meter.stop('values');
    if (!meter.stoppedBy) {
      meter.promised += fields;
      meter.fuel -= items.length + fields;
    }
    ignore(items, 0);
    const counted = (item: unknown): unknown => this.#count(item, shape, field, info);
    return this.#withFuel(() => (meter.stoppedBy ? [] : items.map(counted)));
  }

  async *#streamed(
    items: AsyncIterable<unknown>,
    shape: Shape,
    field: MeteredField,
    info: GraphQLResolveInfo,
  ): AsyncIterable<unknown> {
    for await (const item of items) {
      yield* await this.#released([item], shape, field, info);
      if (this.meter.stoppedBy) return;
    }
  }

  /** The error of a required field is counted at the end, if no null above it has hidden it. */
  #failed(shape: Shape, error: unknown): unknown {
    this.meter.fuel -= VALUES_PER_ERROR;
    if (!shape.required) {
      this.meter.values += VALUES_PER_ERROR;
      this.#errorsCounted++;
      this.meter.check();
    }
    return error;
  }

  #listOf(
    { definition }: MeteredField,
    info: GraphQLResolveInfo,
  ): { calls: ListCalls; fieldsPerItem: number } {
    let list = this.#lists.get(info.fieldNodes);
    if (!list) {
      const isRepeat = this.#listDefinitions.has(definition) && info.path.key !== info.fieldName;
      list = { calls: new ListCalls(definition, isRepeat), fieldsPerItem: fieldsPerItem(info) };
      this.#lists.set(info.fieldNodes, list);
      this.#listDefinitions.add(definition);
    }
    return list;
  }
}

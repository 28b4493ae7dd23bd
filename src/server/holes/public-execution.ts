import { randomUUID } from 'node:crypto';
import type { GraphQLObjectType, GraphQLResolveInfo } from 'graphql';
import { isPromise, type Operation } from '../../core/index.js';
import { type Container, Execution, type Inputs } from '../executor/execution.js';
import type { Field } from '../executor/plan.js';
import type { Meter } from '../limits/meter.js';
import { sizeIfFrozen } from './frozen.js';
import type { Frame, Template } from './template.js';

/** An answer with more is mostly holes, and a template would save it little. */
const MAX_HOLES = 2000;
const MAX_SOURCE_BYTES = 4 * 1024 * 1024;
const FRAME_BYTES = 200;
/** Its slot, its part, and its marker, which stays in the text that the parts are slices of. As measured. */
const HOLE_BYTES = 140;

let templatesMade = 0;

/**
 * Runs the public fields of an operation that has no caller, and leaves a hole for each other field.
 *
 * Directives name most holes. A resolver that asks for the caller only shows itself by running, and may by then have
 * left something in the context for other fields. So such an execution is spoilt: it only adds to `holeFields`, and
 * the next one does not run them.
 */
export class PublicExecution extends Execution {
  isSpoilt = false;
  holes = 0;
  /** Stands in the data for each hole. No stored text can be made to equal it. */
  #marker: string | undefined;
  #sourceBytes = 0;
  readonly #frames = new Map<Container, Frame>();
  /** The fields whose resolvers have not answered yet, each with how many calls. */
  readonly #waiting = new Map<Field, number>();

  constructor(
    inputs: Inputs,
    meter: Meter,
    private readonly operation: Operation,
    private readonly holeFields: Set<Field>,
  ) {
    super(inputs, meter);
  }

  /** Call it once the execution has ended, and before `isSpoilt` is read. */
  finish(): void {
    this.#blame(this.#waiting.keys());
  }

  /** `values` and `length` are what this execution added to its meter. */
  template(values: number, length: number): Template {
    const frames = [...this.#frames.values()];
    // Holes were found in the order in which their parents were loaded.
    for (const { slots } of frames) slots.sort((a, b) => a.index - b.index);
    const parts = JSON.stringify({ data: this.data }).split(`"${this.#marker}"`);
    const partsBytes = parts.reduce((bytes, part) => bytes + Buffer.byteLength(part), 0);
    return {
      parts,
      partsBytes,
      root: [...this.#frames].find(([container]) => !container.parent)![1],
      framesSerial: ++templatesMade,
      values,
      length,
      byteLength: partsBytes + this.#sourceBytes + frames.length * FRAME_BYTES + this.holes * HOLE_BYTES,
    };
  }

  protected override startField(object: Container, field: Field, source: unknown): void {
    if (!field.isHole && !this.holeFields.has(field)) return super.startField(object, field, source);
    this.meter.fuel--;
    object.value[field.key] = this.#marker ??= randomUUID();
    if (++this.holes > MAX_HOLES) return void (this.isSpoilt = true);

    const frame = this.#frameOf(object, field.parent, field.parentType);
    frame.slots.push({ key: field.key, index: field.index, frame: undefined });
    // A root field's parent is the root value, which each request brings.
    if (!field.parent || frame.source !== undefined) return;
    const bytes = sizeIfFrozen(source, MAX_SOURCE_BYTES - this.#sourceBytes);
    if (bytes < Infinity) {
      frame.source = source;
      this.#sourceBytes += bytes;
    } else {
      // The field that made this parent must then make one for each request.
      this.holeFields.add(field.parent);
      this.isSpoilt = true;
    }
  }

  /**
   * Finds out which resolver read the caller. One that does so before it returns is known exactly. After an `await` it
   * could be any that is waiting, and all of those become holes, which costs time and changes no answer.
   */
  protected override resolve(field: Field, source: unknown, args: object, info: GraphQLResolveInfo): unknown {
    const waiting = this.#waiting;
    this.#blame(waiting.keys());
    let value: unknown;
    try {
      value = super.resolve(field, source, args, info);
    } finally {
      this.#blame([field]);
    }
    if (!isPromise(value)) return value;

    waiting.set(field, (waiting.get(field) ?? 0) + 1);
    const answered = (): void => {
      this.#blame(waiting.keys());
      const calls = waiting.get(field)! - 1;
      if (calls > 0) waiting.set(field, calls);
      else waiting.delete(field);
    };
    // A host's thenable may start its work anew at each call of `then`, so it is called once.
    const promise = Promise.resolve(value);
    promise.then(answered, answered);
    return promise;
  }

  /** If something has been read since the last call that is not the same for everyone, these fields are holes. */
  #blame(fields: Iterable<Field>): void {
    const { dependencies } = this.operation;
    if (!dependencies.lookedAtCaller && !dependencies.uncached) return;
    dependencies.lookedAtCaller = dependencies.uncached = false;
    this.isSpoilt = true;
    for (const field of fields) this.holeFields.add(field);
  }

  /** `owner` is the field whose value the container is, or is an item of. A list has no `type`. */
  #frameOf(container: Container, owner: Field | undefined, type: GraphQLObjectType | undefined): Frame {
    let frame = this.#frames.get(container);
    if (frame) return frame;
    this.#frames.set(container, (frame = { type, source: undefined, slots: [] }));
    const { parent, path } = container;
    if (!parent) return frame;
    const { key } = path!;
    if (typeof key === 'number')
      this.#frameOf(parent, owner, undefined).slots.push({ key, index: key, frame });
    else
      this.#frameOf(parent, owner!.parent, owner!.parentType).slots.push({ key, index: owner!.index, frame });
    return frame;
  }
}

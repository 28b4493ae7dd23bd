import type { MaybePromise } from '@whatwg-node/promise-helpers';
import type { ExecutionArgs, ExecutionResult } from 'graphql';
import type { Operation } from '../../core/index.js';
import { Container, Execution, type Inputs, type Key, newObject, pathOf } from '../executor/execution.js';
import { inputsOf, resultOf } from '../executor/index.js';
import type { Field, Shape } from '../executor/plan.js';
import type { Meter } from '../limits/meter.js';
import { type Frame, type Template, type Texts } from './template.js';

type Data = Record<Key, unknown>;

/** Stands for a result that has no error and no mark, and so need not be more than text. */
export class Filled implements ExecutionResult {
  declare readonly data: undefined;

  constructor(
    readonly template: Template,
    readonly texts: Texts,
  ) {}
}

/**
 * Runs only the holes of a template. It opens the objects and lists above them as a full execution would, so paths,
 * errors and a null that travels upward all follow the same rules. Its data has nothing but the ways to the holes.
 */
class Filling extends Execution {
  constructor(
    inputs: Inputs,
    meter: Meter,
    private readonly root: Frame,
  ) {
    super(inputs, meter);
  }

  protected override startRoot(root: Container, fields: Field[]): void {
    this.#startSlots(root, this.root, fields, this.rootValue, 0);
  }

  #startSlots(object: Container, frame: Frame, fields: Field[], source: unknown, from: number): void {
    const { meter } = this;
    const { slots } = frame;
    for (let at = from; at < slots.length && !object.failure; at++) {
      if (meter.fuel <= 0 && !meter.refuel()) {
        if (meter.stoppedBy) break;
        return this.#putOffSlots(object, frame, fields, source, at);
      }
      const { key, index, frame: inner } = slots[at]!;
      const field = fields[index]!;
      if (inner) this.#open(object, key, field, field.shape, inner);
      else this.startField(object, field, source);
    }
    object.starting = false;
    this.settle(object);
  }

  #putOffSlots(object: Container, frame: Frame, fields: Field[], source: unknown, from: number): void {
    this.later(() => this.#startSlots(object, frame, fields, source, from));
  }

  #open(parent: Container, key: Key, field: Field, shape: Shape, frame: Frame): void {
    const fields = frame.type && this.plan.subfields(field, frame.type);
    const value = (parent.value[key] = fields ? newObject(fields) : {});
    const container = new Container(value, parent, pathOf(parent, key, field), shape.required);
    parent.pending++;
    if (fields) return this.#startSlots(container, frame, fields, frame.source, 0);
    container.starting = false;
    for (const slot of frame.slots) this.#open(container, slot.key, field, shape.item!, slot.frame!);
    this.settle(container);
  }
}

/** Answers the operation from a template that was made for the same document and variables. */
export function fill(
  args: ExecutionArgs,
  template: Template,
  meter: Meter,
  operation: Operation,
): MaybePromise<Filled | ExecutionResult> {
  const inputs = inputsOf(args);
  if (!('plan' in inputs)) return inputs;
  meter.operations.push(operation);
  meter.values += template.values;
  meter.countText(template.length);
  const { values, length } = meter;
  const filling = new Filling(inputs, meter, template.root);
  const finish = (): Filled | ExecutionResult => {
    const result = resultOf(filling);
    const { data } = result;
    if (!data) return result;
    if (!result.errors && !operation.dependencies.stale) {
      return new Filled(template, {
        framesSerial: template.framesSerial,
        texts: textsOf(template.root, data, []),
        values: meter.values - values,
        length: meter.length - length,
      });
    }
    const whole = (JSON.parse(template.parts.join('null')) as { data: Data }).data;
    return { ...result, data: merge(template.root, data, whole) };
  };
  const running = filling.run(inputs.fields);
  return running ? running.then(finish) : finish();
}

function textsOf({ slots }: Frame, data: Data, texts: string[]): string[] {
  for (const { key, frame } of slots) {
    if (frame) textsOf(frame, data[key] as Data, texts);
    else texts.push(data[key] === null ? 'null' : (JSON.stringify(data[key]) ?? 'null'));
  }
  return texts;
}

/** Copies the holes' values into the public data, and each null that has travelled up from one. */
function merge({ slots }: Frame, filled: Data, whole: Data): Data {
  for (const { key, frame } of slots) {
    const value = filled[key];
    whole[key] = frame && value ? merge(frame, value as Data, whole[key] as Data) : value;
  }
  return whole;
}

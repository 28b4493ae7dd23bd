import { inspect } from 'node:util';
import {
  defaultTypeResolver,
  type GraphQLAbstractType,
  GraphQLError,
  type GraphQLObjectType,
  type GraphQLResolveInfo,
  isObjectType,
  locatedError,
  OperationTypeNode,
  responsePathAsArray,
} from 'graphql';
import { asResolveInfo, isPromise, withoutStack } from '../../core/index.js';
import { lengthOf } from '../limits/length.js';
import { type Meter, VALUES_PER_ERROR } from '../limits/meter.js';
import { PutOff } from '../limits/put-off.js';
import { weightOfPage } from './list-calls.js';
import { ignore, itemsOf } from './lists.js';
import type { Field, Plan, Shape } from './plan.js';

type Path = GraphQLResolveInfo['path'];
export type Key = string | number;

/** An operation that is ready to run. */
export interface Inputs {
  plan: Plan;
  /** The root's. */
  fields: Field[];
  variables: Record<string, unknown>;
  context: unknown;
  rootValue: unknown;
}

/** An object or a list of the result, while it is being filled. */
export class Container {
  /** How many keys have no value yet, plus one while keys are still being started. */
  pending = 1;
  starting = true;
  /** A required key has failed, so it becomes null. */
  failure: GraphQLError | undefined = undefined;
  abandoned = false;

  constructor(
    readonly value: Record<Key, unknown>,
    readonly parent: Container | undefined,
    readonly path: Path | undefined,
    readonly required: boolean,
  ) {}
}

export const pathOf = (parent: Container, key: Key, field: Field): Path => ({
  prev: parent.path,
  key,
  typename: typeof key === 'string' ? field.parentType.name : undefined,
});

/**
 * One run of a plan, by the rules of graphql-js. Values are written where they belong as they come, and each
 * container counts what it waits for. graphql-js makes several promises for every field that waits, and for
 * every object above it, which cost more than the rest of most operations.
 *
 * Each field and item takes fuel from the meter. Without fuel, the rest of its container is put off until there is more.
 */
export class Execution {
  readonly errors: GraphQLError[] = [];
  /** Null once a required field at the root has failed. */
  data: Record<string, unknown> | null = null;
  readonly mutates: boolean;
  protected readonly plan: Plan;
  protected readonly rootValue: unknown;
  readonly #variables: Inputs['variables'];
  readonly #context: unknown;
  #ended = false;
  #putOff: PutOff | undefined;
  #onEnd: (() => void) | undefined;

  constructor(
    { plan, variables, context, rootValue }: Inputs,
    readonly meter: Meter,
  ) {
    this.plan = plan;
    this.#variables = variables;
    this.#context = context;
    this.rootValue = rootValue;
    this.mutates = plan.operation.operation === OperationTypeNode.MUTATION;
  }

  /** Runs the root's fields, or some of them, at once. Gives a promise only if one of them waits. */
  run(all: Field[], fields = all): Promise<void> | undefined {
    this.#ended = false;
    this.data ??= newObject(all);
    this.startRoot(new Container(this.data, undefined, undefined, false), fields);
    return this.#ended ? undefined : new Promise((resolve) => (this.#onEnd = resolve));
  }

  protected startRoot(root: Container, fields: Field[]): void {
    this.#startFields(root, fields, this.rootValue);
  }

  #startFields(object: Container, fields: Field[], source: unknown, from = 0): void {
    const { meter } = this;
    for (let index = from; index < fields.length && !object.failure; index++) {
      if (meter.fuel <= 0 && !this.#isOutcome(object) && !meter.refuel()) {
        if (meter.stoppedBy) break;
        return this.#putOffFields(object, fields, source, index);
      }
      this.startField(object, fields[index]!, source);
    }
    object.starting = false;
    this.settle(object);
  }

  protected startField(object: Container, field: Field, source: unknown): void {
    const { meter } = this;
    const { key, definition, shape, calls } = field;
    let weight = calls ? calls.weight : 1;
    meter.fuel -= weight;
    meter.values++;
    meter.length += key.length;
    object.pending++;
    // The key is set before its value is known, so that keys are in the order of the query.
    object.value[key] = null;
    let value: unknown;
    let info: GraphQLResolveInfo | undefined;
    try {
      const args = field.readArguments(this.#variables);
      if (field.isPage) weight = Math.max(weight, weightOfPage(args.first));
      if (definition.resolve) value = this.resolve(field, source, args, (info = this.#info(object, field)));
      else if (Object(source) === source) value = (source as Record<string, unknown>)[definition.name];
      if (typeof value === 'function' && !definition.resolve)
        value = value.call(source, args, this.#context, (info = this.#info(object, field)));
      this.#complete(object, key, field, shape, value, info, weight);
    } catch (error) {
      this.#fail(object, key, field, shape, error);
    }
  }

  protected resolve({ definition }: Field, source: unknown, args: object, info: GraphQLResolveInfo): unknown {
    return definition.resolve!(source, args, this.#context, info);
  }

  /** A mutation's own fields and its payloads' are never put off or skipped, so that its caller learns what happened. */
  #isOutcome({ parent }: Container): boolean {
    return this.mutates && parent?.parent === undefined;
  }

  #putOffFields(object: Container, fields: Field[], source: unknown, from: number): void {
    this.later(() => this.#startFields(object, fields, source, from));
  }

  protected later(work: () => void): void {
    (this.#putOff ??= new PutOff(this.meter)).add(work);
  }

  /** Gives the key its value or fails it, now or later. If this throws, the caller must fail the key. */
  #complete(
    parent: Container,
    key: Key,
    field: Field,
    shape: Shape,
    value: unknown,
    known?: GraphQLResolveInfo,
    weight = 1,
  ): void {
    if (isPromise(value))
      return this.#after(
        value,
        parent,
        key,
        field,
        shape,
        (later) => this.#complete(parent, key, field, shape, later, known),
        weight,
      );
    if (value instanceof Error) throw value;
    const { leaf, item, object, abstract } = shape;
    if (value == null) {
      if (shape.required) throw new Error(`Cannot return null for non-nullable field ${nameOf(field)}.`);
      return this.settle(parent);
    }
    if (leaf) {
      const serialized = leaf.serialize(value);
      if (serialized == null)
        throw new Error(`${leaf.name}.serialize gave ${String(serialized)} for ${inspect(value)}.`);
      if (typeof serialized === 'string') this.meter.countText(serialized.length);
      else if (typeof serialized === 'object') this.meter.countText(lengthOf(serialized));
      parent.value[key] = serialized;
      return this.settle(parent);
    }
    if (object && !object.isTypeOf) return this.#openObject(parent, key, field, shape, object, value);

    const info = known ?? this.#info(parent, field);
    if (item) return this.#openList(parent, key, field, shape, value, info);
    const open = (type: GraphQLObjectType): void =>
      this.#after(
        type.isTypeOf ? type.isTypeOf(value, this.#context, info) : true,
        parent,
        key,
        field,
        shape,
        (fits) => {
          if (!fits)
            throw new GraphQLError(`Expected value of type "${type.name}" but got: ${inspect(value)}.`);
          this.#openObject(parent, key, field, shape, type, value);
        },
      );
    if (object) return open(object);
    const name = (abstract!.resolveType ?? defaultTypeResolver)(value, this.#context, info, abstract!);
    this.#after(name, parent, key, field, shape, (found) =>
      open(this.#possibleType(abstract!, found, field)),
    );
  }

  #after(
    value: unknown,
    parent: Container,
    key: Key,
    field: Field,
    shape: Shape,
    use: (value: unknown) => void,
    weight = 1,
  ): void {
    if (!isPromise(value)) return use(value);
    const { meter } = this;
    meter.beginWait(weight);
    // A host's thenable may call back at once, or twice.
    Promise.resolve(value).then(
      (later) => {
        meter.endWait(weight);
        try {
          use(later);
        } catch (error) {
          this.#fail(parent, key, field, shape, error);
        }
      },
      (error) => {
        meter.endWait(weight);
        this.#fail(parent, key, field, shape, error);
      },
    );
  }

  #openObject(
    parent: Container,
    key: Key,
    field: Field,
    shape: Shape,
    type: GraphQLObjectType,
    source: unknown,
  ): void {
    const fields = this.plan.subfields(field, type);
    const object = new Container(
      (parent.value[key] = newObject(fields)),
      parent,
      pathOf(parent, key, field),
      shape.required,
    );
    this.#startFields(object, fields, source);
  }

  #openList(
    parent: Container,
    key: Key,
    field: Field,
    shape: Shape,
    iterable: unknown,
    info: GraphQLResolveInfo,
  ): void {
    if (typeof iterable !== 'object' || !(Symbol.iterator in iterable!))
      throw new GraphQLError(`Expected Iterable, but did not find one for field "${nameOf(field)}".`);
    const items = itemsOf(iterable as Iterable<unknown>, this.meter);
    field.calls?.note(items.length);
    this.meter.countItems(items.length);
    const list = new Container(
      (parent.value[key] = []) as never,
      parent,
      pathOf(parent, key, field),
      shape.required,
    );
    // An item that fails makes the list null at once, and the rest still run, so that no rejection goes unheard.
    list.starting = false;
    this.#startItems(list, field, shape.item!, items, info, 0);
  }

  #startItems(
    list: Container,
    field: Field,
    shape: Shape,
    items: readonly unknown[],
    info: GraphQLResolveInfo,
    from: number,
  ): void {
    const { meter } = this;
    for (let index = from; index < items.length; index++) {
      if (meter.fuel <= 0 && !meter.refuel()) {
        if (from === 0) ignore(items, index);
        if (meter.stoppedBy) break;
        return this.#putOffItems(list, field, shape, items, info, index);
      }
      meter.fuel--;
      list.pending++;
      list.value[index] = null;
      try {
        this.#complete(list, index, field, shape, items[index], info);
      } catch (error) {
        this.#fail(list, index, field, shape, error);
      }
    }
    this.settle(list);
  }

  #putOffItems(
    list: Container,
    field: Field,
    shape: Shape,
    items: readonly unknown[],
    info: GraphQLResolveInfo,
    from: number,
  ): void {
    this.later(() => this.#startItems(list, field, shape, items, info, from));
  }

  #possibleType(abstract: GraphQLAbstractType, name: unknown, field: Field): GraphQLObjectType {
    const { schema } = this.plan;
    const type = typeof name === 'string' ? schema.getType(name) : undefined;
    if (isObjectType(type) && schema.isSubType(abstract, type)) return type;
    throw new GraphQLError(
      `Abstract type "${abstract.name}" must resolve to one of its object types for field "${nameOf(field)}", got ${inspect(name)}.`,
    );
  }

  #fail(parent: Container, key: Key, field: Field, shape: Shape, error: unknown): void {
    // Nobody will see this error, and one failed load can fail thousands of fields.
    if (isAbandoned(parent)) return;
    if (this.meter.stoppedBy && !this.#isOutcome(parent)) return this.settle(parent);
    this.meter.fuel -= VALUES_PER_ERROR;
    const path = responsePathAsArray(pathOf(parent, key, field));
    // The located error takes the stack of the error that it wraps, so it needs none of its own.
    const located = withoutStack(() => locatedError(error, field.nodes, path));
    this.#propagate(parent, key, shape.required, located);
  }

  /** A key that may be null becomes so. A required one passes its error on to its container. */
  #propagate(parent: Container, key: Key, required: boolean, error: GraphQLError): void {
    if (required) parent.failure ??= error;
    else parent.value[key] = null;
    if (!required && !isAbandoned(parent)) this.#report(error);
    // A container that fails while its keys are being started waits for those that have begun, and reports their errors too.
    if (required && !parent.starting) this.#close(parent);
    else this.settle(parent);
  }

  #report(error: GraphQLError): void {
    this.errors.push(error);
    this.meter.countError(error);
  }

  protected settle(container: Container): void {
    if (--container.pending === 0) this.#close(container);
  }

  #close(container: Container): void {
    const { parent, path, failure } = container;
    if (container.abandoned) return;
    container.abandoned = failure !== undefined;
    if (parent)
      return failure ? this.#propagate(parent, path!.key, container.required, failure) : this.settle(parent);
    if (failure) this.#report(failure);
    if (failure) this.data = null;
    this.#ended = true;
    this.#onEnd?.();
  }

  #info(parent: Container, field: Field): GraphQLResolveInfo {
    const { schema, fragments, operation } = this.plan;
    return asResolveInfo({
      fieldName: field.definition.name,
      fieldNodes: field.nodes,
      returnType: field.definition.type,
      parentType: field.parentType,
      path: pathOf(parent, field.key, field),
      schema,
      fragments,
      rootValue: this.rootValue,
      operation,
      variableValues: this.#variables,
    });
  }
}

const nameOf = ({ parentType, definition }: Field): string => `${parentType.name}.${definition.name}`;
/** An object without a prototype is slower to fill and to write, so only the one alias that needs it gets it. */
export const newObject = (fields: Field[]): Record<string, unknown> =>
  fields.some(({ key }) => key === '__proto__') ? (Object.create(null) as Record<string, unknown>) : {};
const isAbandoned = (container: Container | undefined): boolean =>
  container !== undefined && (container.abandoned || isAbandoned(container.parent));

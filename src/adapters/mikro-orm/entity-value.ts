import type {
  Hidden,
  HiddenProps,
  IType,
  Opt,
  Platform,
  Primary,
  PrimaryKeyProp,
} from '@mikro-orm/postgresql';
import { isEmbedded, isToOne, metaOf, type Prop, scalarOf, shownProps } from './metadata.js';

type IsAny<T> = 0 extends 1 & T ? true : false;

/** MikroORM's brands have only optional members, so `extends` would find them everywhere. */
type Has<T, Brand> = IsAny<T> extends true ? false : keyof Brand extends keyof T ? true : false;

type Listed<E> = typeof HiddenProps extends keyof E ? E[typeof HiddenProps] : never;

type Dropped = { loadItems: unknown } | ((...args: never[]) => unknown);

type Shown<E, K extends keyof E> = K extends symbol | Listed<E>
  ? never
  : IsAny<E[K]> extends true
    ? K
    : Has<NonNullable<E[K]>, Hidden.Brand> extends true
      ? never
      : NonNullable<E[K]> extends Dropped
        ? never
        : K;

type IsEntity<T> = string extends keyof T
  ? false
  : Extract<keyof T, typeof PrimaryKeyProp | 'id' | '_id' | 'uuid'> extends never
    ? false
    : true;

/** `Top` is set for an entity's own property, where an object with an id is taken for a relation. */
type Arrives<T, Top = false> =
  IsAny<T> extends true ? T : T extends unknown ? Converted<Unbranded<T>, Top> : never;

type Unbranded<T> = string extends keyof T
  ? T
  : Has<T, IType<unknown, unknown, unknown>> extends true
    ? T extends IType<unknown, unknown, infer Serialized>
      ? Serialized
      : T
    : Has<T, Opt.Brand> extends true
      ? T extends Opt<infer Bare>
        ? Bare
        : T
      : T;

type Converted<T, Top> = T extends null | undefined
  ? null
  : T extends string | number | boolean
    ? T
    : T extends bigint | Date | Uint8Array
      ? string
      : T extends { unwrap(): infer Inner }
        ? Arrives<Exclude<Inner, undefined>, true>
        : T extends Iterable<infer Item>
          ? readonly Arrives<Item>[]
          : [Top, IsEntity<T>] extends [true, true]
            ? Arrives<Primary<T>>
            : T extends { toJSON(): infer Json }
              ? Arrives<Json>
              : T extends object
                ? { readonly [K in keyof T as Shown<T, K>]: Arrives<T[K]> }
                : T;

/** What `entityLoader` gives for an entity. An optional property is null when it has no value. */
export type EntityValue<E> = {
  readonly [K in keyof E as Shown<E, K>]-?: Arrives<E[K], true>;
};

export type Value = Record<string, unknown>;

/** An entity or an embeddable as plain data. */
export function valueOf(entity: object, platform: Platform): Value {
  const value: Value = {};
  for (const prop of shownProps(metaOf(entity)!)) value[prop.name] = propertyOf(entity, prop, platform);
  return value;
}

export function propertyOf(entity: object, prop: Prop, platform: Platform): unknown {
  const { getterName, name } = prop;
  let held = getterName
    ? (entity as Record<string, () => unknown>)[getterName as string]!()
    : (entity as Value)[name];
  if (prop.ref) held = (held as { unwrap?(): unknown } | null)?.unwrap?.() ?? (isToOne(prop) ? held : null);
  if (held === null || held === undefined) return null;
  if (isEmbedded(prop)) {
    return Array.isArray(held)
      ? held.map((each: object) => valueOf(each, platform))
      : valueOf(held, platform);
  }
  return isToOne(prop) && metaOf(held)
    ? keyOf(held, prop, platform)
    : scalarValue(scalarOf(prop), held, platform);
}

function keyOf(related: object, { targetKey }: Prop, platform: Platform): unknown {
  const meta = metaOf(related)!;
  const keys = targetKey ? [meta.properties[targetKey]!] : meta.getPrimaryProps();
  const values = keys.map((key) => propertyOf(related, key, platform));
  return values.length === 1 ? values[0] : values;
}

export const scalarValue = ({ customType }: Prop, held: unknown, platform: Platform): unknown =>
  forJson(customType ? customType.toJSON(held, platform) : held);

/** Spells out what `JSON.stringify` would refuse, bloat or empty. */
function forJson(value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, forJson);
  const { toJSON } = value as { toJSON?: unknown };
  if (typeof toJSON === 'function') return forJson(toJSON.call(value));
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, forJson(each)]));
}

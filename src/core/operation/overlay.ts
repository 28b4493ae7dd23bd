// Shows Breakwater's names on top of an object of the host's, without copying that object or storing anything on it.

const OVERLAY = Symbol('breakwater.overlay');

/** Names that every object has are the host's. */
const isOwn = (own: object, name: PropertyKey): boolean => name in own && !(name in Object.prototype);

/** Whether a class defines it as a method. Other functions, such as a knex instance, are values. */
function isMethod(object: object, name: PropertyKey): boolean {
  if (name === 'constructor' || Object.hasOwn(object, name)) return false;
  for (let holder = Reflect.getPrototypeOf(object); holder; holder = Reflect.getPrototypeOf(holder)) {
    const found = Reflect.getOwnPropertyDescriptor(holder, name);
    if (found) return holder !== Object.prototype && 'value' in found && !found.enumerable;
  }
  return false;
}

/** The proxy's target is our own object. With the host's as the target, a frozen one could not be overlaid. */
class Overlay implements ProxyHandler<object> {
  readonly proxy: object;

  constructor(
    readonly own: object,
    readonly host: () => object,
  ) {
    this.proxy = new Proxy(own, this);
  }

  get(own: object, name: PropertyKey, receiver: unknown): unknown {
    if (name === OVERLAY) return receiver === this.proxy ? this : undefined;
    if (isOwn(own, name)) return Reflect.get(own, name);
    const host = this.host();
    const value: unknown = Reflect.get(host, name);
    // Private fields can be reached only through the instance itself.
    return typeof value === 'function' && isMethod(host, name) ? value.bind(host) : value;
  }

  set(own: object, name: PropertyKey, value: unknown, receiver: unknown): boolean {
    // An object that inherits from the overlay keeps its own writes.
    if (receiver !== this.proxy) return Reflect.set({}, name, value, receiver);
    // `context.loaders = context.loaders || {}` would leave this operation's loaders on a shared context.
    if (name === 'loaders' && overlayOf(value)) return true;
    return Reflect.set(name !== 'loaders' && isOwn(own, name) ? own : this.host(), name, value);
  }

  defineProperty(own: object, name: PropertyKey, descriptor: PropertyDescriptor): boolean {
    if (!isOwn(own, name) && !Reflect.defineProperty(this.host(), name, descriptor)) return false;
    // A proxy may accept a property that is not configurable only if its target has it too. NestJS defines one.
    const isOnTarget = isOwn(own, name) || descriptor.configurable === false;
    return !isOnTarget || Reflect.defineProperty(own, name, descriptor);
  }

  deleteProperty(own: object, name: PropertyKey): boolean {
    return Reflect.deleteProperty(isOwn(own, name) ? own : this.host(), name);
  }

  has(own: object, name: PropertyKey): boolean {
    return isOwn(own, name) || name in this.host();
  }

  ownKeys(own: object): (string | symbol)[] {
    return [...new Set([...Reflect.ownKeys(this.host()), ...Reflect.ownKeys(own)])];
  }

  getOwnPropertyDescriptor(own: object, name: PropertyKey): PropertyDescriptor | undefined {
    if (Object.hasOwn(own, name)) return Reflect.getOwnPropertyDescriptor(own, name);
    const found = Reflect.getOwnPropertyDescriptor(this.host(), name);
    return found && { ...found, configurable: true };
  }

  getPrototypeOf(): object | null {
    return Reflect.getPrototypeOf(this.host());
  }
}

const overlayOf = (value: unknown): Overlay | undefined =>
  (value as { [OVERLAY]?: Overlay } | null | undefined)?.[OVERLAY];

/** Gives `own`'s names, and passes every other read and write on. `host` is called for each of those. */
export const overlay = (own: object, host: () => object): object => new Overlay(own, host).proxy;

/** Another overlay of the same host, with more names on top. Undefined if `object` is no overlay. */
export function overlayWith(object: object, changes: object): object | undefined {
  const found = overlayOf(object);
  return found && overlay({ ...found.own, ...changes }, found.host);
}

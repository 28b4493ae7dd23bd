export interface Slot<T> {
  key: string;
  read(): T | undefined;
  /** Undefined removes it. */
  write(value: T | undefined): void;
}

/** One JSON value in the browser's storage. Where that is blocked or full, it lasts as long as the page. */
export function slot<T>(storage: 'localStorage' | 'sessionStorage', name: string): Slot<T> {
  const key = `breakwater:${name}`;
  let unsaved: { value: T | undefined } | undefined;
  return {
    key,
    read() {
      try {
        return unsaved
          ? unsaved.value
          : ((JSON.parse(window[storage].getItem(key)!) as T | null) ?? undefined);
      } catch {
        return undefined;
      }
    },
    write(value) {
      try {
        if (value === undefined) window[storage].removeItem(key);
        else window[storage].setItem(key, JSON.stringify(value));
        unsaved = undefined;
      } catch {
        unsaved = { value };
      }
    },
  };
}

export interface KeyedSlots<T> {
  read(key: string): T | undefined;
  /** Undefined removes it. */
  write(key: string, value: T | undefined): void;
  clear(): void;
}

/** Values by key, in one slot. Only the `max` that were written last are kept. */
export function keyedSlots<T>(storage: Parameters<typeof slot>[0], name: string, max: number): KeyedSlots<T> {
  const all = slot<[key: string, value: T][]>(storage, name);
  return {
    read: (key) => all.read()?.find(([other]) => other === key)?.[1],
    write(key, value) {
      const others = (all.read() ?? []).filter(([other]) => other !== key);
      all.write(value === undefined ? others : [...others.slice(1 - max), [key, value]]);
    },
    clear: () => all.write(undefined),
  };
}

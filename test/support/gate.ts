/** A promise that a test opens by hand, to force an order of events. */
export interface Gate<T = void> extends Promise<T> {
  open(value: T): void;
}

export function gate<T = void>(): Gate<T> {
  let open!: (value: T) => void;
  const opened = new Promise<T>((resolve) => (open = resolve));
  return Object.assign(opened, { open });
}

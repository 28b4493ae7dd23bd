declare module 'pg/lib/utils.js' {
  const utils: {
    /** A parameter as pg sends it. */
    prepareValue(this: void, value: unknown): Buffer | string | null;
    /** The arguments of `client.query`, in any of its forms. */
    normalizeQueryConfig(...given: unknown[]): {
      text: string;
      values?: unknown[];
      callback?: (error: unknown, result?: unknown) => void;
      submit?: unknown;
      rowMode?: 'array';
      types?: import('pg').CustomTypesConfig;
    };
  };
  export default utils;
}

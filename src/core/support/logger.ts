/** The part of pino's interface that the library uses. `console` fits it too. */
export interface Logger {
  info(details: object, message: string): void;
  warn(details: object, message: string): void;
  error(details: object, message: string): void;
}

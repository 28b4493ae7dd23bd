// What plugins log through Yoga goes to the server's log. Yoga itself logs each error that it masks, without a
// message. Those are dropped, because we log them with their request's id.
import { format } from 'node:util';
import * as yoga from 'graphql-yoga';
import type { Logger } from '../../core/index.js';

type Level = keyof Logger;
type Writer = { write(level: Level, details: object | undefined, message: string | undefined): void };

const isError = (value: unknown): boolean => value instanceof Error;

export function loggerFor(logger: Logger): yoga.YogaLogger {
  // Yoga 6 takes only an instance of its own class, and at the level `info` has a line for every request.
  const { Logger: OfYoga6 } = { ...yoga } as {
    Logger?: new (options: { level: Level; writers: Writer[] }) => yoga.YogaLogger;
  };
  if (OfYoga6) {
    const write: Writer['write'] = (level, details, message) =>
      void (message && logger[level](details ?? {}, message));
    return new OfYoga6({ level: 'warn', writers: [{ write }] });
  }
  const at =
    (level: Level) =>
    (...given: unknown[]): void => {
      if (typeof given[0] === 'string')
        logger[level]({ err: given.find(isError) }, format(...given.filter((each) => !isError(each))));
    };
  return { debug() {}, info: at('info'), warn: at('warn'), error: at('error') };
}

import { GraphQLError } from 'graphql';

/** The request is wrong as HTTP or as an envelope, whatever its operation says. */
export const badRequest = (status: number, message: string, headers?: Record<string, string>): GraphQLError =>
  new GraphQLError(message, { extensions: { code: 'BAD_REQUEST', http: { status, headers } } });

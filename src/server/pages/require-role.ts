import { GraphQLError } from 'graphql';
import { authorize } from '../auth/access.js';
import type { Tokens } from '../auth/tokens.js';
import { STATUS_BY_CODE } from '../http/response.js';
import { type Route, writeText } from './page.js';

/**
 * The route, for callers whose token has the role, as under `@auth(role:)`. A refusal is answered with its status and
 * its message as text, and so is a `badInput` or an `unavailable` that the route throws before it has written a head.
 */
export const requireRole =
  ({ tokens }: { tokens: Tokens }, role: string, route: Route): Route =>
  async (request, response) => {
    try {
      const { authorization } = request.headers;
      authorize(authorization ? (await tokens.verify(authorization)).caller : null, { role });
      await route(request, response);
    } catch (error) {
      const status = error instanceof GraphQLError && STATUS_BY_CODE[String(error.extensions.code)];
      if (!status || response.headersSent) throw error;
      writeText(
        response,
        status,
        `${error.message}\n`,
        status === 401 ? { 'www-authenticate': 'Bearer' } : {},
      );
    }
  };

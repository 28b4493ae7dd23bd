import type { Route } from './routes.js';
import { writeText } from './http/write.js';
import type { Development } from './service.js';

/** GraphiQL with all its scripts inline, so it needs no network. That is 9 MB, loaded when first asked for. */
export function graphiql(development?: Development): Route {
  let page: Promise<Buffer> | undefined;
  return async (_request, response) => {
    page ??= render(development);
    writeText(response, 200, await page, 'text/html; charset=utf-8');
  };
}

async function render(development?: Development): Promise<Buffer> {
  const { renderGraphiQL } = await import('@graphql-yoga/render-graphiql');
  const headers =
    development && JSON.stringify({ Authorization: `Bearer ${development.userToken}` }, null, 2);
  return Buffer.from(renderGraphiQL({ title: 'Breakwater', endpoint: '/graphql', headers }));
}

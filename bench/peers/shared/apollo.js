import { ApolloServer, HeaderMap } from '@apollo/server';
import { listen, withBody } from './listen.js';

/** Apollo Server straight on node:http, with no framework between. */
export async function serveApollo({ context, ...options }) {
  const apollo = new ApolloServer({ ...options, stopOnTerminationSignals: false });
  await apollo.start();

  listen(
    withBody(async (request, response, chunks) => {
      const { status, headers, body } = await apollo.executeHTTPGraphQLRequest({
        httpGraphQLRequest: {
          method: request.method,
          headers: new HeaderMap(Object.entries(request.headers)),
          search: '',
          body: JSON.parse(Buffer.concat(chunks)),
        },
        context: () => context(request),
      });
      response.statusCode = status ?? 200;
      for (const [name, value] of headers) response.setHeader(name, value);
      response.end(body.string);
    }),
  );
}

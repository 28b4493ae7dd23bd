import { once } from 'node:events';
import { useBreakwater } from 'breakwater';
import { useServer } from 'graphql-ws/use/ws';
import { WebSocketServer } from 'ws';

export async function serve(schema, options) {
  const breakwater = useBreakwater({
    ...options,
    user: ({ connectionParams }) => connectionParams?.user,
    partition: ({ connectionParams }) => connectionParams?.tenant ?? null,
  });
  const wrapped = breakwater.wrapSchema(schema);
  await breakwater.start();

  const sockets = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  useServer({ schema: wrapped, context: (connection) => connection }, sockets);
  await once(sockets, 'listening');
  return sockets.address().port;
}

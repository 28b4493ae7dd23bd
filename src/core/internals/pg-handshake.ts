// Negotiates TLS and channel binding as psql does. Several of the `sslmode`s could not be honoured otherwise.
import { Socket } from 'node:net';
import type { ConnectionOptions, TLSSocket } from 'node:tls';
import type { Connection } from 'pg';

export interface Tls {
  options: ConnectionOptions;
  /** Why a server without TLS is refused, if it is. */
  requiredBy: string | undefined;
  /** Added to a refusal, when nobody has chosen the mode that led to it. */
  advice?: string;
}

// pg cannot go on without TLS when a server offers none, which is psql's default, nor insist on channel binding.

interface Insides extends Connection {
  ssl: unknown;
  requestSsl(): void;
  attachListeners(stream: Socket): void;
}

/** For pg's option `stream`. pg calls it as a method of each connection that it makes. */
export function handshake(tls: Tls | undefined, mustBind: boolean): () => Socket {
  return function (this: Insides) {
    const socket = new Socket();
    // When it cannot get a password, pg leaves the login open, and that holds a backend for a minute.
    this.on('error', () => this.stream.destroy());
    if (tls) negotiate(this, socket, tls);
    if (mustBind) insistOnBinding(this);
    return socket;
  };
}

function refuse(connection: Connection, reason: string): void {
  // The server may still accept the login, and the connection must not then be used.
  connection.removeAllListeners('readyForQuery').emit('error', new Error(reason));
}

function negotiate(connection: Insides, socket: Socket, { options, requiredBy, advice }: Tls): void {
  const advised = (reason: string): string =>
    advice ? `${reason.replace(/[.:\s]*$/, '.')} ${advice}` : reason;
  connection.prependOnceListener('error', (error: Error) => {
    const { authorizationError } = connection.stream as Partial<TLSSocket>;
    if (authorizationError) error.message = advised(error.message);
  });
  const requestSsl = connection.requestSsl.bind(connection);
  connection.requestSsl = () => {
    // The TLS options are set here and not in pg's, because MikroORM and knex make deep copies of those.
    connection.ssl = options;
    const [startTls] = socket.listeners('data') as [(answer: Buffer) => void];
    socket.removeAllListeners('data').once('data', (answer: Buffer) => {
      if (answer.toString() !== 'N') return startTls(answer);
      if (requiredBy)
        return refuse(
          connection,
          advised(`The server does not support SSL, which ${requiredBy} requires here.`),
        );
      connection.attachListeners(socket);
      connection.emit('sslconnect');
    });
    requestSsl();
  };
}

/** These listeners come before pg's own, so no password goes out. pg checks the server's proof itself. */
function insistOnBinding(connection: Connection): void {
  let bound = false;
  const unbound = (): void =>
    refuse(connection, 'The server did not use channel binding, which channel_binding requires.');
  connection
    .on('authenticationCleartextPassword', unbound)
    .on('authenticationMD5Password', unbound)
    .on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
      if (!mechanisms.includes('SCRAM-SHA-256-PLUS')) unbound();
    })
    .on('authenticationSASLFinal', () => (bound = true))
    .on('authenticationOk', () => bound || unbound())
    .once('readyForQuery', () => bound || unbound());
}

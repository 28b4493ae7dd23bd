/** A host that has no server: a wrapped schema under graphql's own `execute` and `subscribe`. */
import { makeExecutableSchema } from '@graphql-tools/schema';
import { execute, parse, subscribe } from 'graphql';
import { useBreakwater } from '../../../src/adapters/index.js';
import { directiveTypeDefs, sql } from '../../../src/core/index.js';
import { onCleanup } from '../../support/index.js';
import { BIKE, namesBy } from '../hosts/host.js';
import { openOrm, silent } from '../library.js';

export const schemaOf = (typeDefs?, resolvers = {}) =>
  makeExecutableSchema({
    typeDefs: [directiveTypeDefs, BIKE.typeDefs, typeDefs ?? []].flat(),
    resolvers: [BIKE.resolvers, resolvers].flat(),
  });

export const asSent = (result) => JSON.parse(JSON.stringify(result));

export async function startPlain({ url }, { typeDefs, resolvers, ...options } = {}) {
  const bike = namesBy(sql`select id, name from bike`);
  const breakwater = useBreakwater({
    orm: await openOrm(url),
    loaders: { bike },
    user: (context) => context?.user,
    logger: silent,
    auditRate: 0,
    ...options,
  });
  onCleanup(() => breakwater.stop());
  await breakwater.start();
  const schema = breakwater.wrapSchema(schemaOf(typeDefs, resolvers));
  const args = (query, contextValue) => ({ schema, document: parse(query), contextValue });
  return {
    breakwater,
    schema,
    bike,
    /** The data, or the first error's code or message. */
    async ask(query, context?) {
      const { data, errors } = asSent(await execute(args(query, context)));
      return errors ? (errors[0].extensions?.code ?? errors[0].message) : data;
    },
    async follow(query, context?) {
      const events = await subscribe(args(query, context));
      onCleanup(() => events.return());
      return async () => asSent((await events.next()).value);
    },
  };
}

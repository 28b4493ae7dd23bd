// Every statement is the `store`'s, which each file in clients/ writes in its own way. Only MikroORM's uses `em`.
import { makeExecutableSchema } from '@graphql-tools/schema';
import { defineLoader, directiveTypeDefs, indexBy, live } from 'breakwater';

const typeDefs = /* GraphQL */ `
  type Query {
    film(id: ID!): Film @cache(ttlSeconds: 3600, bloom: true)
    unfiltered(id: ID!): Film @cache(ttlSeconds: 3600)
    credit(id: ID!): Credit @cache(ttlSeconds: 3600)
    note(id: ID!): Note @cache(ttlSeconds: 3600)
  }
  type Mutation {
    addFilm(idempotencyKey: String!, title: String!, nested: Boolean, end: End = OK): Added @idempotent
    addAndRead(idempotencyKey: String!, title: String!): ReadBack @idempotent
  }
  type Subscription {
    filmChanged(id: ID!): Film @cache(ttlSeconds: 3600)
  }
  enum End {
    OK
    REFUSED
    THROWN
  }
  type Film {
    title: String!
  }
  type Credit {
    studio: String!
  }
  type Note {
    text: String!
  }
  type Added {
    outcome: End!
    replayed: Boolean!
    id: ID!
    film: Film @cache(ttlSeconds: 3600)
  }
  type ReadBack {
    byClient: String
    byLoader: String
  }
`;

const byId = (name, table, find) =>
  defineLoader({
    name,
    reads: { table, by: 'id', key: 'integer' },
    load: async (ids, em) => indexBy(await find(ids, em), ({ id }) => id),
  });

export const loadersOf = (store) => ({
  film: byId('film', 'film', store.films),
  // It joins `studio`, and does not say so.
  credit: byId('credit', 'film', store.credits),
  note: byId('note', 'note', store.notes),
});

/** Lets its callers go on in threes, within one tick: that is when a client may merge their statements. */
function barrier() {
  const waiting = [];
  return () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) === 3) for (const release of waiting.splice(0)) release();
    });
}

export function schemaOf(store) {
  const together = barrier();
  const film = (_, { id }, { loaders }) => loaders.film.load(id);
  const resolvers = {
    Query: {
      film,
      unfiltered: film,
      credit: (_, { id }, { loaders }) => loaders.credit.load(id),
      note: (_, { id }, { loaders }) => loaders.note.load(id),
    },
    Mutation: {
      async addFilm(_, { title, nested, end }, { em }) {
        const id = await (nested ? store.addInTransaction(title, em) : store.add(title, em));
        if (end === 'THROWN') throw new Error('Failed after the write.');
        return { outcome: end, id };
      },
      async addAndRead(_, { title }, { em, loaders }) {
        const id = await store.add(title, em);
        await together();
        const byClient = (await store.film(id, em))?.title;
        return { byClient, byLoader: (await loaders.film.load(id))?.title };
      },
    },
    Subscription: { filmChanged: live(film) },
    Added: { film: ({ id }, _, { loaders }) => loaders.film.load(id) },
  };
  return makeExecutableSchema({ typeDefs: [directiveTypeDefs, typeDefs], resolvers });
}

export const typeDefs = /* GraphQL */ `
  type Query {
    film(id: Int!): Film @cache(ttlSeconds: 3600)
  }

  type Mutation {
    addReview(filmId: Int!, text: String!, idempotencyKey: String): Review @idempotent
  }

  type Film {
    id: Int!
    title: String!
    reviews: [Review!]! @cache(ttlSeconds: 3600)
  }

  type Review {
    id: Int!
    author: String!
    text: String!
    film: Film! @cache(ttlSeconds: 3600)
  }
`;

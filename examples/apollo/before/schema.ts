export const typeDefs = /* GraphQL */ `
  type Query {
    film(id: Int!): Film
  }

  type Mutation {
    addReview(filmId: Int!, text: String!): Review
  }

  type Film {
    id: Int!
    title: String!
    reviews: [Review!]!
  }

  type Review {
    id: Int!
    author: String!
    text: String!
    film: Film!
  }
`;

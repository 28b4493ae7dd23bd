// Read by the Relay compiler only. Tests import what it writes to __generated__/.
import { graphql } from 'relay-runtime';

export const list = graphql`
  query documentsListQuery($after: String) {
    activities(first: 2, after: $after) @connection(key: "documents_activities") {
      edges {
        node {
          title
        }
      }
    }
  }
`;

export const places = graphql`
  fragment documents_places on Activity @refetchable(queryName: "documentsRefetchQuery") {
    remaining
  }
`;

export const register = graphql`
  mutation documentsRegisterMutation($key: String!, $id: ID!) {
    register(idempotencyKey: $key, activityId: $id) {
      outcome
      activity {
        ...documents_places
      }
    }
  }
`;

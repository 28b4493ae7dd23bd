// The code that docs/frontend.md shows.
import { ApolloLink, CombinedGraphQLErrors, gql, HttpLink } from '@apollo/client';
import { print } from 'graphql';
import { createClient } from 'graphql-sse';
import { Observable } from 'rxjs';
import { intent } from '../../public/retry.js';
import { REGISTER } from './sale.js';

export function signUpByFetch({ url, token }, id, options) {
  const signUp = intent(async (key) => {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', authorization: `Bearer ${token}` },
      body: JSON.stringify({ query: REGISTER, variables: { key, id } }),
      signal: AbortSignal.timeout(20_000),
    });
    return response.json();
  }, options);
  return signUp;
}

export function signUpByApollo(client, id, options) {
  const signUp = intent(async (key) => {
    const request = { mutation: gql(REGISTER), variables: { key, id }, errorPolicy: 'all' };
    const { data, error } = await client.mutate(request);
    if (error && !CombinedGraphQLErrors.is(error)) throw error;
    return { data, errors: error?.errors };
  }, options);
  return signUp;
}

export function signUpByUrql(client, id, options) {
  const signUp = intent(async (key) => {
    const { data, error } = await client.mutation(REGISTER, { key, id });
    if (error?.networkError) throw error.networkError;
    return { data, errors: error?.graphQLErrors };
  }, options);
  return signUp;
}

export function apolloLink({ url, headers }) {
  const sse = createClient({ url, headers });
  const link = ApolloLink.split(
    ({ operationType }) => operationType === 'subscription',
    new ApolloLink(
      ({ query, variables }) =>
        new Observable((sink) => sse.subscribe({ query: print(query), variables }, sink)),
    ),
    new HttpLink({ uri: url, headers, useGETForQueries: true }),
  );
  return link;
}

/** Add this to a schema's type definitions to use the directives. */
export const directiveTypeDefs = /* GraphQL */ `
  "Caches what this field's resolver loads, or a federated type's reference resolver. A change to the data replaces an entry before its time."
  directive @cache(
    ttlSeconds: Int!
    jitter: Float! = 0.2
    missTtlSeconds: Int! = 60
    staleSeconds: Int! = 0
    localTtlSeconds: Int! = 10
    bloom: Boolean! = false
    scope: CacheScope! = PUBLIC
  ) on FIELD_DEFINITION | OBJECT

  "The mutation takes effect at most once for each user and key. The key is the string at this path of its arguments."
  directive @idempotent(retainHours: Int! = 24, key: String! = "idempotencyKey") on FIELD_DEFINITION

  "Allows each caller this many calls in a window, over all instances."
  directive @rateLimit(max: Int!, windowSeconds: Int!) on FIELD_DEFINITION

  enum CacheScope {
    PUBLIC
    PRIVATE
  }
`;

import { mergeTypeDefs } from '@graphql-tools/merge';
import { makeExecutableSchema } from '@graphql-tools/schema';
import type { IResolvers } from '@graphql-tools/utils';
import type { DefinitionNode, DocumentNode, GraphQLSchema } from 'graphql';
import { isTypeExtensionNode, parse, print, validateSchema } from 'graphql';
import { type AnyLoader, type Command, directiveTypeDefs, SetupError } from '../../core/index.js';
import { authorize } from '../auth/access.js';
import { applyDeclarations } from './declarations.js';
import { defineFeature, type Feature } from './feature.js';
import { nodeResolver } from './node.js';

const AUTH = `"Needs a valid bearer token with this role."
  directive @auth(role: Role! = USER) on OBJECT | FIELD_DEFINITION
  enum Role { USER ADMIN }`;
/**
 * The only declaration of `@auth` that is enforced. Any other argument, type, location or repetition would be
 * ignored.
 */
const ENFORCED_AUTH =
  /^directive @auth(\(role: (Role|String)!?( = \S+)?\))? on( (OBJECT|INTERFACE|FIELD_DEFINITION)( \|)?)+$/;

/** Collects one part of all the features, by name. A name that two features have taken stops the start. */
export function gather<T>(
  features: readonly Feature[],
  what: string,
  entriesOf: (feature: Feature) => [string, T][],
): Record<string, T> {
  const owners = new Map<string, string>();
  const entries = features.flatMap((feature) =>
    entriesOf(feature).map((entry) => {
      const [name] = entry;
      if (owners.has(name))
        throw new SetupError(
          `The features ${owners.get(name)} and ${feature.name} both have the ${what} ${name}.`,
        );
      owners.set(name, feature.name);
      return entry;
    }),
  );
  return Object.fromEntries(entries);
}

/** The API that some features make together. `createTestKit` takes it as it is. */
export interface Api {
  schema: GraphQLSchema;
  loaders: Record<string, AnyLoader>;
  commands: Record<string, Command>;
  authorize: typeof authorize;
}

export function combineFeatures(features: readonly Feature[]): Api {
  if (!Array.isArray(features) || features.length === 0)
    throw new SetupError('features must be a list of at least one feature.');
  gather(features.map(defineFeature), 'name', ({ name }) => [[name, name]]);
  return {
    schema: schemaOf(features),
    loaders: gather(features, 'loader', ({ loaders = {} }) => Object.entries(loaders)),
    commands: gather(features, 'command', ({ commands = {} }) => Object.entries(commands)),
    authorize,
  };
}

const nameOf = (node: DefinitionNode): string | undefined =>
  'name' in node && !isTypeExtensionNode(node) ? node.name?.value : undefined;

/** Features may each declare `Node` or `PageInfo`, but only alike. Otherwise the merge could drop a field's `@auth`. */
function checkRedeclared(documents: DocumentNode[]): void {
  const declared = new Map<string, string>();
  for (const type of documents.flatMap(({ definitions }) => definitions)) {
    if (!('fields' in type)) continue;
    for (const field of type.fields ?? []) {
      const [name, text] = [
        `${type.name.value}.${field.name.value}`,
        print({ ...field, description: undefined }),
      ];
      if ((declared.get(name) ?? text) !== text)
        throw new SetupError(`Two features declare the field ${name} differently.`);
      declared.set(name, text);
    }
  }
}

function schemaOf(given: readonly Feature[]): GraphQLSchema {
  const nodes = gather(given, 'node type', (feature) => Object.entries(feature.nodes ?? {}));
  const unkept = given.flatMap((feature) =>
    feature.finishedResponses ? [] : Object.keys(feature.nodes ?? {}),
  );
  const node = { name: 'node', resolvers: { Query: { node: nodeResolver(nodes, unkept) } } };
  const features: readonly Feature[] = Object.keys(nodes).length > 0 ? [...given, node] : given;
  // A resolver that two features define stops the start. The merge would silently keep the later one.
  gather(features, 'resolver', ({ resolvers = {} }) =>
    Object.entries(resolvers as Record<string, object>).flatMap(([type, fields]) =>
      Object.keys(fields).map((field): [string, null] => [`${type}.${field}`, null]),
    ),
  );

  const documents = features.map(({ typeDefs = [] }) => mergeTypeDefs(typeDefs));
  checkRedeclared(documents);
  const auths = documents.flatMap(({ definitions }) => definitions).filter((each) => nameOf(each) === 'auth');
  // If two declarations of `@auth` differed, the merge would drop the default role of one.
  const [auth, other] = new Set(auths.map((each) => print({ ...each, description: undefined } as never)));
  if (other || (auth && !ENFORCED_AUTH.test(auth)))
    throw new SetupError('startServer enforces its own @auth(role:). Give your directive another name.');

  const own = mergeTypeDefs(features.flatMap(({ typeDefs }) => typeDefs ?? []));
  const defined = new Set(own.definitions.map(nameOf));
  const ours = parse(directiveTypeDefs + AUTH).definitions.filter((each) => !defined.has(nameOf(each)));
  const schema = makeExecutableSchema({
    typeDefs: [ours, own],
    resolvers: features.map(({ resolvers = {} }) => resolvers as IResolvers),
  });
  // With an invalid schema the server would start, and then fail every request.
  const [problem] = validateSchema(schema);
  if (problem) throw new SetupError(`The features' schema is not valid: ${problem.message}`);
  const stray = Object.keys(nodes).find((name) => !schema.getType(name));
  if (stray) throw new SetupError(`A feature has nodes of the type ${stray}, which the schema lacks.`);
  for (const feature of given) applyDeclarations(schema, feature);
  return schema;
}

import {
  type DocumentNode,
  type FieldNode,
  getNamedType,
  getNullableType,
  type GraphQLNamedType,
  type GraphQLResolveInfo,
  isInterfaceType,
  isListType,
  isObjectType,
  Kind,
  type SelectionSetNode,
  visit,
} from 'graphql';

/** The most fields that one item of this list can have, at any depth short of the next lists' items. */
export function fieldsPerItem({ schema, fragments, fieldNodes, returnType }: GraphQLResolveInfo): number {
  function count(parents: readonly FieldNode[], parentType: GraphQLNamedType): number {
    const byKey = new Map<string, { nodes: FieldNode[]; opens: GraphQLNamedType | undefined }>();
    const collect = (set: SelectionSetNode | undefined, on: GraphQLNamedType | undefined): void => {
      for (const node of set?.selections ?? []) {
        if (node.kind !== Kind.FIELD) {
          const { selectionSet, typeCondition } =
            node.kind === Kind.INLINE_FRAGMENT ? node : fragments[node.name.value]!;
          collect(selectionSet, typeCondition ? (schema.getType(typeCondition.name.value) ?? undefined) : on);
          continue;
        }
        const key = (node.alias ?? node.name).value;
        if (byKey.get(key)?.nodes.push(node)) continue;
        const type =
          isObjectType(on) || isInterfaceType(on) ? on.getFields()[node.name.value]?.type : undefined;
        byKey.set(key, {
          nodes: [node],
          opens: isListType(getNullableType(type)) ? undefined : getNamedType(type),
        });
      }
    };
    for (const { selectionSet } of parents) collect(selectionSet, parentType);
    return [...byKey.values()].reduce(
      (sum, { nodes, opens }) => sum + 1 + (opens ? count(nodes, opens) : 0),
      0,
    );
  }
  return count(fieldNodes, getNamedType(returnType));
}

const verdicts = new WeakMap<DocumentNode, boolean>();

/**
 * The resolvers of introspection are graphql's own, so they cannot be metered from within. And Yoga's executor takes
 * any object with the key `then` for a promise.
 */
export function needsOurExecutor(document: DocumentNode): boolean {
  let found = verdicts.get(document);
  if (found === undefined) {
    visit(document, {
      Field({ name, alias = name }) {
        found ||= /^__(schema|type)$/.test(name.value) || alias.value === 'then';
      },
    });
    verdicts.set(document, (found ??= false));
  }
  return found;
}

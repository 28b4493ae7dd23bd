import {
  type DocumentNode,
  type FieldNode,
  getNamedType,
  getNullableType,
  type GraphQLField,
  type GraphQLNamedType,
  type GraphQLSchema,
  isInterfaceType,
  isListType,
  isObjectType,
  Kind,
  type OperationDefinitionNode,
  type SelectionSetNode,
  valueFromASTUntyped,
} from 'graphql';
import { defaultOf } from '../../core/index.js';
import { MAX_PAGE_SIZE } from '../limits/limits.js';
import { fragmentsOf } from './shape.js';

/** A list without `first`, such as a product's SKUs, is taken to be this long. */
const USUAL_LIST_SIZE = 10;

type Variables = Record<string, unknown> | null | undefined;
type Field = GraphQLField<unknown, unknown>;
type Size = (variables: Variables) => number;

/** How many fields an operation's answer may have, given its variables. */
export type Cost = Size;

/** A number of fields, and the lists among them. */
interface Level {
  fields: number;
  lists: { size: Size; item: Level }[];
}

const total = ({ fields, lists }: Level, variables: Variables): number =>
  lists.reduce((sum, { size, item }) => sum + size(variables) * total(item, variables), fields);

/**
 * Reduces an operation to its lists, so that pricing a request takes a few multiplications. The document
 * must be valid and have passed `checkShape`, which bounds this walk.
 */
export function costOf(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
): Cost {
  const fragments = fragmentsOf(document);
  const enclosingLists: Field[] = [];

  function walk(
    set: SelectionSetNode,
    type: GraphQLNamedType | null | undefined,
    level: Level,
    page?: Size,
  ): void {
    for (const node of set.selections) {
      if (node.kind === Kind.FIELD) {
        // Introspection finds no field here, so its lists count once. The meter counts them as they are.
        const field =
          isObjectType(type) || isInterfaceType(type) ? type.getFields()[node.name.value] : undefined;
        walkField(node, field, level, page);
      } else {
        const { selectionSet, typeCondition } =
          node.kind === Kind.INLINE_FRAGMENT ? node : fragments.get(node.name.value)!;
        const narrowed = type && typeCondition ? schema.getType(typeCondition.name.value) : type;
        walk(selectionSet, narrowed, level, page);
      }
    }
  }

  function walkField(node: FieldNode, field: Field | undefined, level: Level, page?: Size): void {
    level.fields++;
    if (!node.selectionSet) return;
    const type = field && getNamedType(field.type);
    const ownPage = field && pageSize(node, field, operation);
    if (!field || !isListType(getNullableType(field.type)))
      return walk(node.selectionSet, type, level, ownPage);

    // Going round a cycle (skus, product, skus) multiplies a list by itself, so there it counts as long.
    const assumed = enclosingLists.includes(field) ? MAX_PAGE_SIZE : USUAL_LIST_SIZE;
    const item: Level = { fields: 0, lists: [] };
    level.lists.push({ size: ownPage ?? page ?? (() => assumed), item });
    enclosingLists.push(field);
    walk(node.selectionSet, type, item);
    enclosingLists.pop();
  }

  const root: Level = { fields: 0, lists: [] };
  walk(operation.selectionSet, schema.getRootType(operation.operation), root);
  return (variables) => total(root, variables);
}

/**
 * The value of a field's `first`, if it takes one. A value out of range is clamped, and left to the resolver to
 * refuse.
 */
function pageSize(node: FieldNode, field: Field, operation: OperationDefinitionNode): Size | undefined {
  const argument = field.args.find(({ name }) => name === 'first');
  if (!argument) return undefined;
  const given = node.arguments?.find(({ name }) => name.value === 'first')?.value;
  const variable = given?.kind === Kind.VARIABLE ? given.name.value : undefined;
  const literal = variable
    ? operation.variableDefinitions?.find((definition) => definition.variable.name.value === variable)
        ?.defaultValue
    : given;
  const fallback = literal ? valueFromASTUntyped(literal) : defaultOf(argument);
  return (variables) => {
    const first = (variable && variables?.[variable]) ?? fallback;
    return typeof first === 'number' ? Math.min(Math.max(first, 1), MAX_PAGE_SIZE) : MAX_PAGE_SIZE;
  };
}

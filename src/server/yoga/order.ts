// GraphQL has an answer's fields in the order of the query. Yoga's executor has them in the order in which they were
// resolved, which would also give the same answer different ETags.
import { type DocumentNode, type ExecutionArgs, getOperationAST, Kind, type SelectionSetNode } from 'graphql';
import { fragmentsOf } from '../documents/shape.js';

/** What is selected of an object, by key. It is empty for a scalar. */
type Order = Map<string, Order>;

function orderOf(document: DocumentNode, root: SelectionSetNode): Order {
  const fragments = fragmentsOf(document);
  function add({ selections }: SelectionSetNode, order: Order): Order {
    for (const node of selections) {
      if (node.kind === Kind.FIELD) {
        const key = (node.alias ?? node.name).value;
        const inner: Order = order.get(key) ?? new Map<string, Order>();
        order.set(key, node.selectionSet ? add(node.selectionSet, inner) : inner);
      } else {
        add(
          (node.kind === Kind.INLINE_FRAGMENT ? node : fragments.get(node.name.value)!).selectionSet,
          order,
        );
      }
    }
    return order;
  }
  return add(root, new Map());
}

function sorted(value: unknown, order: Order): unknown {
  if (order.size === 0 || typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => sorted(item, order));
  // An alias may be `__proto__`.
  const object = Object.create(null) as Record<string, unknown>;
  for (const [key, inner] of order)
    if (key in value) object[key] = sorted((value as Record<string, unknown>)[key], inner);
  return object;
}

export const inOrder = <Data>(data: Data, { document, operationName }: ExecutionArgs): Data =>
  sorted(data, orderOf(document, getOperationAST(document, operationName)!.selectionSet)) as Data;

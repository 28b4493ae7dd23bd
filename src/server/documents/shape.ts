import {
  type DocumentNode,
  type ExecutableDefinitionNode,
  type FragmentDefinitionNode,
  isExecutableDefinitionNode,
  Kind,
  type SelectionSetNode,
  type ValueNode,
} from 'graphql';
import { enforce } from '../limits/limits.js';

/** Everything selected under one name at one position of the answer. */
interface Position {
  count: number;
  weight: number;
  children: Map<string, Position>;
}

const newPosition = (): Position => ({ count: 0, weight: 0, children: new Map() });

export const fragmentsOf = ({ definitions }: DocumentNode): Map<string, FragmentDefinitionNode> =>
  new Map(
    definitions
      .filter((node) => node.kind === Kind.FRAGMENT_DEFINITION)
      .map((node) => [node.name.value, node]),
  );

/**
 * Walks a document with its fragments expanded, and throws at the first limit that it passes. Every step
 * counts as a selection, so a fragment bomb ends as early as anything else. Returns that count.
 */
export function checkShape(document: DocumentNode): number {
  const fragments = fragmentsOf(document);
  const reached = new Set<ExecutableDefinitionNode>();
  const entered = new Set<ExecutableDefinitionNode>();
  const total = { selections: 0, aliases: 0, directives: 0, repetition: 0 };
  const add = (limit: keyof typeof total, amount = 0): void => enforce(limit, (total[limit] += amount));

  // Validation compares each pair of fields at a position, arguments and all, and each pair of fragments. It
  // does so again for every fragment around them. This adds up that work before it is done.
  function occupy(parent: Position, name: string, weight: number, nesting: number): Position {
    const position = parent.children.get(name) ?? newPosition();
    parent.children.set(name, position);
    add('repetition', (position.weight + position.count * weight) * (nesting + 1));
    position.count++;
    position.weight += weight;
    return position;
  }

  function walk({ selections }: SelectionSetNode, position: Position, depth: number, nesting: number): void {
    enforce('depth', depth);
    enforce('nesting', nesting);
    for (const node of selections) {
      add('selections', 1);
      add('directives', node.directives?.length);
      if (node.kind === Kind.FIELD) {
        if (node.alias) add('aliases', 1);
        const weight = 1 + ARGUMENT_WEIGHT * sizeOf((node.arguments ?? []).map(({ value }) => value));
        const child = occupy(position, (node.alias ?? node.name).value, weight, nesting);
        if (node.selectionSet) walk(node.selectionSet, child, depth + 1, 0);
      } else if (node.kind === Kind.INLINE_FRAGMENT) {
        walk(node.selectionSet, position, depth, nesting + 1);
      } else {
        occupy(position, '...', 1, nesting);
        const fragment = fragments.get(node.name.value);
        // Unknown fragments and cycles are left to validation, which names them.
        if (fragment && !entered.has(fragment)) enter(fragment, position, depth, nesting + 1);
      }
    }
  }

  function enter(
    definition: ExecutableDefinitionNode,
    position: Position,
    depth: number,
    nesting: number,
  ): void {
    reached.add(definition);
    entered.add(definition);
    add('directives', definition.directives?.length);
    walk(definition.selectionSet, position, depth, nesting);
    entered.delete(definition);
  }

  const definitions = document.definitions.filter(isExecutableDefinitionNode);
  const operations = definitions.filter(({ kind }) => kind === Kind.OPERATION_DEFINITION);
  // Validation also works through the fragments that no operation uses.
  for (const definition of [...operations, ...definitions]) {
    if (!reached.has(definition)) enter(definition, newPosition(), 1, 0);
  }
  return total.selections;
}

/** Arguments are compared by printing them, which takes about this many times as long as comparing names. */
const ARGUMENT_WEIGHT = 5;

function sizeOf(values: readonly ValueNode[]): number {
  return values.reduce((size, node) => {
    if (node.kind === Kind.LIST) return size + 1 + sizeOf(node.values);
    if (node.kind === Kind.OBJECT) return size + 1 + sizeOf(node.fields.map(({ value }) => value));
    return size + 1 + (node.kind === Kind.STRING ? Math.floor(node.value.length / 100) : 0);
  }, 0);
}

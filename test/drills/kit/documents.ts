/** Valid documents, made from the schema: wide, deep, and drawn to lists. */
import { readFileSync } from 'node:fs';
import {
  buildSchema,
  getNamedType,
  getNullableType,
  type GraphQLCompositeType,
  type GraphQLField,
  isAbstractType,
  isCompositeType,
  isListType,
  isRequiredArgument,
} from 'graphql';
import { ROOT } from '../../support/index.js';
import type { Random } from '../chaos/random.js';
import { times } from './calls.js';

export const schema = buildSchema(readFileSync(`${ROOT}/schema.graphql`, 'utf8'));

const MAX_ALIASES = 100;
const MAX_SELECTIONS = 250;

type Field = GraphQLField<unknown, unknown>;
const isList = ({ type, args }: Field) =>
  isListType(getNullableType(type)) || args.some(({ name }) => name === 'first');

/** `ids` has some for each type that a root field finds by id. */
export function documentOf(
  random: Random,
  kind: 'query' | 'subscription',
  ids: Record<string, string[]>,
): string {
  let [aliases, selections] = [0, 0];
  const wantedDepth = 3 + random.below(7);

  function argumentsOf({ args, type }: Field): string {
    const values = args.flatMap(({ name }) => {
      if (name === 'id')
        return `id: "${random.pick(ids[getNamedType(type).name] ?? Object.values(ids).flat())}"`;
      return name === 'first' ? `first: ${random.pick([1, 5, 100, 100])}` : [];
    });
    return values.length > 0 ? `(${values.join()})` : '';
  }

  /** Once, or under many aliases. */
  function select(field: Field, depth: number, mayRepeat: boolean): string {
    const type = getNamedType(field.type);
    const copies = mayRepeat && random.chance(0.3) ? random.below(isCompositeType(type) ? 4 : 50) : 0;
    const names = times(Math.min(copies, MAX_ALIASES - aliases), () => `a${++aliases}: `);
    const one = (alias: string) => {
      selections++;
      const inner = isCompositeType(type) ? selectionOf(type, depth + 1) : '';
      return `${alias}${field.name}${argumentsOf(field)} ${inner}`;
    };
    return ['', ...names].map(one).join(' ');
  }

  function selectionOf(type: GraphQLCompositeType, depth: number): string {
    if (isAbstractType(type)) {
      const one = random.pick(schema.getPossibleTypes(type));
      return `{ __typename ... on ${one.name} ${selectionOf(one, depth)} }`;
    }
    const fields = random.shuffled(Object.values(type.getFields())).filter(canBeAsked);
    const branches = fields.filter((field) => isCompositeType(getNamedType(field.type)));
    const goesOn = depth < wantedDepth && selections < MAX_SELECTIONS;
    if (random.chance(0.7)) branches.sort((a, b) => Number(isList(b)) - Number(isList(a)));
    const leaves = fields.filter((field) => !branches.includes(field));
    const chosen = [
      ...branches.slice(0, goesOn ? random.pick([1, 1, 2]) : 0),
      ...leaves.slice(0, random.pick([0, 1, 2, 20])),
    ];
    return `{ ${chosen.map((field) => select(field, depth, true)).join(' ') || '__typename'} }`;
  }

  const root = kind === 'query' ? schema.getQueryType()! : schema.getSubscriptionType()!;
  const field = random.pick(Object.values(root.getFields()).filter(canBeAsked));
  return `${kind} { ${select(field, 0, kind === 'query')} }`;
}

const canBeAsked = ({ args }: Field) =>
  args.every((argument) => argument.name === 'id' || !isRequiredArgument(argument));

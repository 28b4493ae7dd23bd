import {
  type DocumentNode,
  type FieldNode,
  type FragmentDefinitionNode,
  getDirectiveValues,
  type GraphQLAbstractType,
  type GraphQLField,
  GraphQLIncludeDirective,
  type GraphQLLeafType,
  type GraphQLObjectType,
  type GraphQLOutputType,
  type GraphQLSchema,
  GraphQLSkipDirective,
  isAbstractType,
  isLeafType,
  isListType,
  isNonNullType,
  isObjectType,
  Kind,
  type NamedTypeNode,
  type OperationDefinitionNode,
  SchemaMetaFieldDef,
  type SelectionSetNode,
  TypeMetaFieldDef,
  TypeNameMetaFieldDef,
  visit,
} from 'graphql';
import { asVariableValues, runsPerRequest } from '../../core/index.js';
import { fragmentsOf } from '../documents/shape.js';
import { ListCalls } from './list-calls.js';
import {
  argumentsReader,
  type ReadArguments,
  type ReadVariables,
  type Values,
  variablesReader,
} from './values.js';

/** An operation has a plan for each set of values that its `@skip` and `@include` get. Further ones are made each time. */
const MAX_KEPT_PLANS = 4;
const META_FIELDS = [TypeNameMetaFieldDef, SchemaMetaFieldDef, TypeMetaFieldDef];

/** An output type, unwrapped once. Exactly one of the last four properties is set. */
export interface Shape {
  required: boolean;
  leaf: GraphQLLeafType | undefined;
  item: Shape | undefined;
  object: GraphQLObjectType | undefined;
  abstract: GraphQLAbstractType | undefined;
}

/** All that is selected under one key of an object. */
export interface Field {
  key: string;
  /** Its position among the fields that are selected with it. */
  index: number;
  /** The field whose value it is selected on. */
  parent: Field | undefined;
  /** Its directives say that its value is never kept for another request. */
  isHole: boolean;
  nodes: FieldNode[];
  parentType: GraphQLObjectType;
  definition: GraphQLField<unknown, unknown>;
  readArguments: ReadArguments;
  shape: Shape;
  /** For a list that a resolver makes. */
  calls: ListCalls | undefined;
  /** It takes `first`. */
  isPage: boolean;
  /** By the type that its value turns out to have. */
  subfields: Map<GraphQLObjectType, Field[]> | undefined;
}

export function shapeOf(given: GraphQLOutputType): Shape {
  const type = isNonNullType(given) ? given.ofType : given;
  return {
    required: type !== given,
    leaf: isLeafType(type) ? type : undefined,
    item: isListType(type) ? shapeOf(type.ofType) : undefined,
    object: isObjectType(type) ? type : undefined,
    abstract: isAbstractType(type) ? type : undefined,
  };
}

/** The specification's CollectFields for one operation of a valid document, done once for each place that is reached. */
export class Plan {
  readonly fragments: Record<string, FragmentDefinitionNode>;
  #root: Field[] | undefined;

  constructor(
    readonly schema: GraphQLSchema,
    readonly operation: OperationDefinitionNode,
    document: DocumentNode,
    private readonly conditions: Values,
  ) {
    this.fragments = Object.fromEntries(fragmentsOf(document));
  }

  rootFields(type: GraphQLObjectType): Field[] {
    return (this.#root ??= this.#collect(type, undefined));
  }

  subfields(field: Field, type: GraphQLObjectType): Field[] {
    let fields = field.subfields?.get(type);
    if (!fields) (field.subfields ??= new Map()).set(type, (fields = this.#collect(type, field)));
    return fields;
  }

  #collect(parentType: GraphQLObjectType, parent: Field | undefined): Field[] {
    const parents: { selectionSet?: SelectionSetNode }[] = parent?.nodes ?? [this.operation];
    const byKey = new Map<string, Field>();
    const spread = new Set<string>();
    const lists = new Set<object>();
    const add = ({ selectionSet }: (typeof parents)[0]): void => {
      for (const node of selectionSet?.selections ?? []) {
        if (node.kind === Kind.FRAGMENT_SPREAD && spread.has(node.name.value)) continue;
        if (getDirectiveValues(GraphQLSkipDirective, node, this.conditions)?.if === true) continue;
        if (getDirectiveValues(GraphQLIncludeDirective, node, this.conditions)?.if === false) continue;
        if (node.kind === Kind.FIELD) {
          const [key, name] = [(node.alias ?? node.name).value, node.name.value];
          const definition = META_FIELDS.find((meta) => meta.name === name) ?? parentType.getFields()[name]!;
          if (byKey.get(key)?.nodes.push(node)) continue;
          const shape = shapeOf(definition.type);
          const makesList = shape.item && definition.resolve;
          byKey.set(key, {
            key,
            index: byKey.size,
            parent,
            isHole: runsPerRequest(definition),
            nodes: [node],
            parentType,
            definition,
            readArguments: argumentsReader(definition, node),
            shape,
            calls: makesList && new ListCalls(definition, lists.has(definition)),
            isPage: definition.args.some((argument) => argument.name === 'first'),
            subfields: undefined,
          });
          if (makesList) lists.add(definition);
        } else {
          if (node.kind === Kind.FRAGMENT_SPREAD) spread.add(node.name.value);
          const fragment = node.kind === Kind.FRAGMENT_SPREAD ? this.fragments[node.name.value]! : node;
          if (this.#applies(fragment.typeCondition, parentType)) add(fragment);
        }
      }
    };
    parents.forEach(add);
    return [...byKey.values()];
  }

  #applies(condition: NamedTypeNode | undefined, type: GraphQLObjectType): boolean {
    const wanted = condition ? this.schema.getType(condition.name.value) : type;
    return wanted === type || (isAbstractType(wanted) && this.schema.isSubType(wanted, type));
  }
}

/** What is worked out once for an operation. */
export class Prepared {
  readonly readVariables: ReadVariables;
  readonly #conditions: string[];
  readonly #plans = new Map<string, Plan>();

  constructor(
    readonly schema: GraphQLSchema,
    private readonly document: DocumentNode,
    readonly operation: OperationDefinitionNode,
  ) {
    this.readVariables = variablesReader(schema, operation);
    this.#conditions = conditionsIn(document);
  }

  planFor(variables: Values): Plan {
    let key = '';
    for (const name of this.#conditions) key += `${String(variables[name])} `;
    let plan = this.#plans.get(key);
    if (!plan) {
      // Only these are kept with the plan: the rest are some user's.
      const conditions = Object.entries(variables).filter(([name]) => this.#conditions.includes(name));
      plan = new Plan(
        this.schema,
        this.operation,
        this.document,
        asVariableValues(Object.fromEntries(conditions)),
      );
      if (this.#plans.size < MAX_KEPT_PLANS) this.#plans.set(key, plan);
    }
    return plan;
  }
}

/** The variables that decide what is selected. */
function conditionsIn(document: DocumentNode): string[] {
  const names = new Set<string>();
  visit(document, {
    Directive({ name, arguments: [condition] = [] }) {
      if (/^(skip|include)$/.test(name.value) && condition?.value.kind === Kind.VARIABLE)
        names.add(condition.value.name.value);
    },
  });
  return [...names];
}

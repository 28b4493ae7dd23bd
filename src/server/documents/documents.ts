import {
  type DocumentNode,
  getOperationAST,
  GraphQLError,
  type GraphQLSchema,
  type OperationDefinitionNode,
  type OperationTypeNode,
  validate,
} from 'graphql';
import { LRUCache } from 'lru-cache';
import { type Cost, costOf } from './cost.js';
import { parseWithinLimits } from './parse.js';
import { checkShape } from './shape.js';

const CACHE_BYTES = 16 * 1024 * 1024;
const VALIDATION = { maxErrors: 20 };

/** Gives an error of graphql's the code and the status that Yoga would. */
function coded(error: GraphQLError, code: string): GraphQLError {
  error.extensions.code ??= code;
  error.extensions.http ??= { status: 400, spec: true };
  return error;
}

export interface KnownOperation {
  type: OperationTypeNode;
  cost: Cost;
}

/** Parses and validates within the limits, and keeps the valid documents. */
export class Documents {
  readonly #byText = new LRUCache<string, DocumentNode>({ maxSize: CACHE_BYTES });
  readonly #parsed = new WeakMap<DocumentNode, { text: string; size: number }>();
  readonly #validFor = new WeakMap<DocumentNode, GraphQLSchema>();
  /**
   * Keyed by the document too, because a plugin's copy of a document can share its operation and have other
   * fragments.
   */
  readonly #operations = new WeakMap<DocumentNode, Map<OperationDefinitionNode, KnownOperation>>();

  /** Whether this text has lately passed the limits and validation. */
  isValid(text: string): boolean {
    return this.#byText.has(text);
  }

  /** False for a document that a plugin has made or rewritten. */
  isParsedHere(document: DocumentNode): boolean {
    return this.#parsed.has(document);
  }

  /** Roughly what the document and its plans take in memory. */
  bytesOf(document: DocumentNode): number {
    return this.#parsed.get(document)?.size ?? 0;
  }

  readonly parse = (text: string): DocumentNode => {
    const known = this.#byText.get(text);
    if (known) return known;
    try {
      const { document, tokens } = parseWithinLimits(text);
      // A syntax tree is far larger than its text. Comments are nodes too, and plans hang on selections.
      const size = 2 * text.length + 300 * (tokens + text.split('#').length) + 1000 * checkShape(document);
      this.#parsed.set(document, { text, size });
      return document;
    } catch (error) {
      throw error instanceof GraphQLError ? coded(error, 'GRAPHQL_PARSE_FAILED') : error;
    }
  };

  readonly validate = (schema: GraphQLSchema, document: DocumentNode): readonly GraphQLError[] => {
    if (this.#validFor.get(document) === schema) return [];
    const errors = validate(schema, document, undefined, VALIDATION);
    if (errors.length > 0) return errors.map((error) => coded(error, 'GRAPHQL_VALIDATION_FAILED'));
    this.#validFor.set(document, schema);
    const parsed = this.#parsed.get(document);
    if (parsed) this.#byText.set(parsed.text, document, parsed);
    return errors;
  };

  /** The operation's cost may be asked for only once the document has proved valid. */
  operation(schema: GraphQLSchema, document: DocumentNode, name?: string): KnownOperation {
    const operation = getOperationAST(document, name);
    if (!operation) {
      const extensions = { code: 'OPERATION_RESOLUTION_FAILURE', http: { status: 400 } };
      throw new GraphQLError('Could not determine what operation to execute.', { extensions });
    }
    let operations = this.#operations.get(document);
    if (!operations)
      this.#operations.set(document, (operations = new Map<OperationDefinitionNode, KnownOperation>()));
    let known = operations.get(operation);
    if (!known) {
      let cost: Cost | undefined;
      known = {
        type: operation.operation,
        cost: (variables) => (cost ??= costOf(schema, document, operation))(variables),
      };
      operations.set(operation, known);
    }
    return known;
  }
}

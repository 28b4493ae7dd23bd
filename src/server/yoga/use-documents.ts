import {
  type DocumentNode,
  GraphQLError,
  print,
  specifiedRules,
  validate,
  type ValidationRule,
} from 'graphql';
import type { Documents } from '../documents/documents.js';
import { checkShape } from '../documents/shape.js';
import type { Around } from './exchange.js';

type Parse = (text: string, options?: unknown) => DocumentNode;

/** Holds each document to our limits, whichever plugin parses it, and keeps the valid ones. */
export function useDocuments(documents: Documents): Around {
  const agreesWith = new WeakMap<DocumentNode, Parse>();
  const withinLimits = new WeakSet<DocumentNode>();

  /** Our limits come first, since a plugin's parser may have none. If it reads the text as we do, it is asked once. */
  function parseWith(parse: Parse, text: string, options: unknown): DocumentNode {
    let ours: DocumentNode;
    try {
      ours = documents.parse(text);
    } catch (error) {
      if (error instanceof GraphQLError && error.extensions.limit) throw error;
      // It may know a syntax that graphql does not.
      return parse(text, options);
    }
    if (agreesWith.get(ours) === parse) return ours;
    const theirs = parse(text, options);
    if (theirs !== ours && print(theirs) !== print(ours)) return theirs;
    agreesWith.set(ours, parse);
    return ours;
  }

  const validateWithAdded = (
    ...[schema, document, rules]: [...Parameters<Documents['validate']>, ValidationRule[]]
  ): readonly GraphQLError[] => {
    const errors = documents.validate(schema, document);
    // The rules that plugins add may depend on who is asking, so they run every time.
    const added = rules.filter((rule) => !specifiedRules.includes(rule));
    return errors.length === 0 && added.length > 0 ? validate(schema, document, added) : errors;
  };

  return {
    before: {
      onParse: ({ setParseFn }) => setParseFn(documents.parse),
      onValidate({ params, setValidationFn }) {
        const document = params.documentAST as DocumentNode;
        if (!documents.isParsedHere(document) && !withinLimits.has(document)) {
          checkShape(document);
          withinLimits.add(document);
        }
        setValidationFn(validateWithAdded);
      },
    },
    after: {
      onParse({ parseFn, setParseFn }) {
        if (parseFn !== documents.parse)
          setParseFn((text: string, options: unknown) => parseWith(parseFn as Parse, text, options));
      },
    },
  };
}

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { CodegenConfig } from '@graphql-codegen/cli';

/** `export type SkuValue` in values.ts says what the resolvers of `Sku` get as their parent. */
const mappers = Array.from(
  readFileSync('src/sales/model/values.ts', 'utf8').matchAll(/^export (?:type|interface) (\w+)Value\b/gm),
  ([, type]) => [type, `../model/values.js#${type}Value`],
);

const config = {
  scalars: { DateTime: { input: 'Date', output: 'string' } },
  strictScalars: true,
  enumsAsTypes: true,
  immutableTypes: true,
  useTypeImports: true,
  disableDescriptions: true,
};

/** A page's operations.graphql becomes its generated.ts: the text of each operation, with its types. */
const pages = readdirSync('src/web')
  .filter((page) => existsSync(`src/web/${page}/operations.graphql`))
  .map((page) => [
    `src/web/${page}/generated.ts`,
    {
      documents: `src/web/${page}/operations.graphql`,
      plugins: ['typescript-operations', 'typed-document-node'],
      config: { ...config, scalars: { DateTime: 'string' }, documentMode: 'string' },
    },
  ]);

export default {
  schema: 'schema.graphql',
  emitLegacyCommonJSImports: false,
  generates: {
    ...Object.fromEntries(pages),
    'src/sales/generated/types.ts': { plugins: ['typescript'], config },
    'src/sales/generated/resolvers.ts': {
      plugins: [{ add: { content: "import type * as Types from './types.js';" } }, 'typescript-resolvers'],
      config: {
        ...config,
        namespacedImportName: 'Types',
        contextType: 'unknown',
        mappers: Object.fromEntries(mappers),
      },
    },
  },
} satisfies CodegenConfig;

import type { CodegenConfig } from '@graphql-codegen/cli';

/** Types whose resolvers get something other than the schema's shape. `values.ts` says what. */
const mapped = [
  'Activity',
  'Registration',
  'Product',
  'Sku',
  'Order',
  'Viewer',
  'ActivityPayload',
  'RegistrationPayload',
  'ProductPayload',
  'SkuPayload',
  'OrderPayload',
];

export default {
  schema: 'schema.graphql',
  emitLegacyCommonJSImports: false,
  generates: {
    'src/app/generated/graphql.ts': {
      plugins: ['typescript', 'typescript-resolvers'],
      config: {
        contextType: '../context.js#Context',
        mappers: Object.fromEntries(mapped.map((type) => [type, `../values.js#${type}Value`])),
        scalars: { DateTime: { input: 'Date', output: 'string' } },
        strictScalars: true,
        enumsAsTypes: true,
        immutableTypes: true,
        useTypeImports: true,
        disableDescriptions: true,
      },
    },
  },
} satisfies CodegenConfig;

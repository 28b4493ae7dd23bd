import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { importsRule } from './scripts/lint-imports.js';

/** All that src/core may import. */
const ENGINE_PACKAGES =
  `graphql @graphql-tools/utils pg sql-template-tag dataloader ioredis lru-cache bloomfilter
  cockatiel denque zod ipaddr.js @opentelemetry/api`.split(/\s+/);

export default defineConfig(
  globalIgnores([
    '**/dist/',
    '**/node_modules/',
    '.breakwater/',
    'coverage/',
    'src/sales/generated/',
    'src/web/*/generated.ts',
    '**/__generated__/',
  ]),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', varsIgnorePattern: '^_' }],
    },
  },
  { files: ['public/**', 'test/browser/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { breakwater: { rules: { imports: importsRule } } },
    rules: {
      'breakwater/imports': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', varsIgnorePattern: '^_' }],
      // Yoga types its hooks' callbacks as methods, and means them to be destructured.
      '@typescript-eslint/unbound-method': 'off',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    files: ['src/core/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: `^(?!\\.|node:|(${ENGINE_PACKAGES.join('|')})(/|$))`,
              message: 'The engine knows no ORM and no GraphQL server. Put this in src/adapters.',
            },
          ],
        },
      ],
    },
  },
);

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execFileSync } from 'node:child_process';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ROOT } from '../support/environment.js';

const FILES = {
  'core/index.ts': "export * from './inner.js';",
  'core/inner.ts': 'export const inner = 1;',
  'core/upward.ts': "await import('../server/index.js');",
  'server/index.ts': "export * from '../core/index.js';",
  'server/past.ts': "import '../core/inner.js';",
  'sales/a.ts': "import './b.js';",
  'sales/b.ts': "import type { A } from './a.js';",
  'sales/insides.ts': "import '../core/index.js'; import '../server/index.js';",
  'sales/deep/left/asks.ts': "import '../right/gives.js';",
  'sales/deep/left/gives.ts': 'export {};',
  'sales/deep/right/asks.ts': "import '../left/gives.js';",
  'sales/deep/right/gives.ts': 'export {};',
};

const LINT = `
  import { ESLint } from 'eslint';
  import { parser } from 'typescript-eslint';
  import { importsRule } from './scripts/lint-imports.js';
  const own = { files: ['**/*.ts'], languageOptions: { parser }, plugins: { own: { rules: { imports: importsRule } } } };
  const eslint = new ESLint({ cwd: process.argv[1], overrideConfigFile: true, overrideConfig: { ...own, rules: { 'own/imports': 2 } } });
  for (const { messages } of await eslint.lintFiles('src')) for (const { message } of messages) console.log(message);`;

test("the linter refuses a circle of files or folders, an import upward, and a reach past a layer's door", () => {
  const folder = mkdtempSync(join(tmpdir(), 'imports-'));
  try {
    for (const [name, text] of Object.entries(FILES)) {
      mkdirSync(dirname(join(folder, 'src', name)), { recursive: true });
      writeFileSync(join(folder, 'src', name), text);
    }
    const output = execFileSync(process.execPath, ['--input-type=module', '-e', LINT, folder], { cwd: ROOT });
    assert.equal(String(output).trim().split('\n').sort(), [
      'Import core through its index.ts.',
      'Import server through its public.ts.',
      'Import what the package exports, from adapters/public.ts.',
      'This import makes a circle: sales/a.ts → sales/b.ts.',
      'This import makes a circle: sales/b.ts → sales/a.ts.',
      'This import makes a circle: sales/deep/left → sales/deep/right.',
      'This import makes a circle: sales/deep/right → sales/deep/left.',
      'core may not import server: imports go down.',
    ]);
  } finally {
    rmSync(folder, { recursive: true });
  }
});

test.run();

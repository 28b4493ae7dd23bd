/** Compiles the test files once. Through tsx, each file's process spends a second more on loading its imports. */
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'esbuild';
import { onCleanup } from '../cleanup.js';
import { ROOT } from '../environment.js';

export const CHILD = 'test/support/runner/child.ts';

/** Code finds files from where its source is, not from where its compiled form is. */
const keepOwnUrl: Plugin = {
  name: 'keep own URL',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll(
        'import.meta.url',
        JSON.stringify(pathToFileURL(path).href),
      ),
      loader: 'ts',
    })),
};

/** Gives the compiled path of each file, and of `CHILD`. One that resolves modules by hand is left to tsx. */
export async function compile(files: string[]): Promise<Map<string, string>> {
  const entryPoints = [CHILD, ...files].filter(
    (file) => !readFileSync(join(ROOT, file), 'utf8').includes('import.meta.resolve'),
  );
  // Inside node_modules, so that packages are found from there.
  const cache = join(ROOT, 'node_modules', '.cache');
  mkdirSync(cache, { recursive: true });
  const outdir = mkdtempSync(join(cache, 'tests-'));
  onCleanup(() => rmSync(outdir, { recursive: true, force: true }));
  await build({
    absWorkingDir: ROOT,
    entryPoints,
    outdir,
    outbase: 'test',
    outExtension: { '.js': '.mjs' },
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    keepNames: true,
    tsconfigRaw: {},
    plugins: [keepOwnUrl],
  });
  return new Map(
    entryPoints.map((file) => [file, join(outdir, relative('test', file).replace(/\.ts$/, '.mjs'))]),
  );
}

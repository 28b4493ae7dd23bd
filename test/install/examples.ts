import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { copyExamples, EXAMPLES, tryUnitTests } from '../package/examples.js';
import { tryRentals } from '../package/rentals.js';
import { ROOT, tempFolder } from '../support/index.js';
import { run } from './tools.js';

export const BIN = 'node_modules/.bin/breakwater';

const { devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const pinned = (...names: string[]) => names.map((name) => `${name}@${devDependencies[name]}`);
const COMPILER = pinned('typescript', '@types/node');
const POTHOS = pinned('@pothos/core', '@pothos/plugin-relay');

export async function packTarball(): Promise<string> {
  const folder = tempFolder('tarball');
  const [{ filename }] = JSON.parse(await run(ROOT, 'npm', 'pack', '--json', '--pack-destination', folder));
  return join(folder, filename);
}

/** Compiles the examples in a folder below `host`, against what is installed there, and runs them. */
export async function tryExamples(host: string, names: string[]): Promise<void> {
  const hasRentals = names.includes('rentals');
  await run(host, 'npm', 'install', '--save-dev', ...COMPILER, ...(hasRentals ? POTHOS : []));
  const folder = join(host, 'examples');
  copyExamples(folder, names);
  copyFileSync(join(ROOT, 'test/package/entity-types.ts'), join(folder, 'entity-types.ts'));
  // As one program: most of the time goes on the packages' declarations.
  const configs = names.map((name) => readFileSync(join(folder, name, 'tsconfig.json'), 'utf8'));
  assert.is(new Set(configs).size, 1, 'the examples have the same compiler options');
  const compilerOptions = { ...JSON.parse(configs[0]!).compilerOptions, rootDir: '.' };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  // Other packages' declarations have errors of their own, so only ours and the examples' count.
  const output = await run(folder, '../node_modules/.bin/tsc', '--skipLibCheck', 'false').catch((error) => {
    assert.match(error.message, 'error TS');
    return error.cause.stdout;
  });
  const theirs = /^\.\.\/node_modules\/(?!breakwater\/dist\/)/;
  assert.equal(
    output.split('\n').filter((line) => line.includes('error TS') && !theirs.test(line)),
    [],
  );

  const compiled = (path: string) => join(folder, 'dist', `${path}.js`);
  await tryUnitTests(names, [], compiled);
  for (const name of names) await EXAMPLES[name]?.([compiled(`${name}/src/main`)]);
  if (!hasRentals) return;
  for (const tenancy of ['filter', 'rls'] as const) await tryRentals([compiled('rentals/src/main')], tenancy);
}

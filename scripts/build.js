// Brings dist/ up to date with src/, and does nothing when it already is. Incremental tsc alone would
// neither notice deleted output nor remove that of a deleted source.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const BUILD_INFO = 'node_modules/.cache/breakwater.tsbuildinfo';
const STAMP = 'node_modules/.cache/breakwater.built';
const SETTINGS = ['tsconfig.json', 'package.json', 'package-lock.json'];

function filesIn(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return names.map((name) => join(folder, name)).filter((path) => statSync(path).isFile());
}

function digest(files) {
  const hash = createHash('sha256');
  for (const file of files.toSorted()) hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest('hex');
}

function removeOrphans(sources) {
  const stem = (path) => path.replace(/^\w+/, '').replace(/(\.d)?\.\w+(\.map)?$/, '');
  const wanted = new Set(sources.map(stem));
  for (const file of filesIn('dist')) if (!wanted.has(stem(file))) rmSync(file);
}

function findCompiler() {
  try {
    return createRequire(import.meta.url).resolve('typescript/bin/tsc');
  } catch {
    return undefined;
  }
}

function build(compiler) {
  const sources = filesIn('src');
  const inputs = digest([...sources, ...SETTINGS.filter((file) => existsSync(file))]);
  const [builtOutputs, builtInputs] = existsSync(STAMP) ? readFileSync(STAMP, 'utf8').split(' ') : [];
  const intact = builtOutputs === digest(filesIn('dist'));
  if (intact && builtInputs === inputs) return 0;

  console.error('Building with tsc');
  if (!intact) rmSync(BUILD_INFO, { force: true });
  removeOrphans(sources);
  const status = spawnSync(process.execPath, [compiler], { stdio: 'inherit' }).status ?? 1;
  mkdirSync(dirname(STAMP), { recursive: true });
  writeFileSync(STAMP, `${digest(filesIn('dist'))} ${status === 0 ? inputs : 'failed'}`);
  return status;
}

const compiler = findCompiler();
if (compiler) {
  process.exitCode = build(compiler);
} else {
  console.error('TypeScript is not installed, so dist/ was not built. To build it: npm ci --include=dev');
  // `npm ci --omit=dev` runs this too, and is right where dist/ was built beforehand.
  process.exitCode = process.env.npm_lifecycle_event === 'prepare' ? 0 : 1;
}

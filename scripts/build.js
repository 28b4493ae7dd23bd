// Brings dist/ up to date with src/, and does nothing when it already is. Incremental tsc alone would
// neither notice deleted output nor remove that of a deleted source. With --pages, it only bundles.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundle, BUNDLED } from './bundle.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const BUILD_INFO = 'node_modules/.cache/breakwater.tsbuildinfo';
const STAMP = 'node_modules/.cache/breakwater.built';
const SETTINGS = [
  'tsconfig.json',
  'package.json',
  'package-lock.json',
  'public/retry.js',
  'scripts/build.js',
  'scripts/bundle.js',
];
const TOOLS = ['typescript', 'esbuild', ...BUNDLED];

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
  const status =
    (spawnSync(process.execPath, [compiler], { stdio: 'inherit' }).status ?? 1) || bundle(filesIn('src'));
  mkdirSync(dirname(STAMP), { recursive: true });
  writeFileSync(STAMP, `${digest(filesIn('dist'))} ${status === 0 ? inputs : 'failed'}`);
  return status;
}

/** Installs the lockfile's versions of what a build needs, and nothing else, in `folder`. */
function borrowTools(folder) {
  const locked = JSON.parse(readFileSync('package-lock.json', 'utf8')).packages;
  const versionOf = (name) => [name, locked[`node_modules/${name}`].version];
  const manifest = { dependencies: Object.fromEntries(TOOLS.map(versionOf)) };
  const paths = new Set(TOOLS.map((name) => `node_modules/${name}`));
  // The loop also visits what it adds. esbuild's program is in an optional package for each platform.
  for (const path of paths) {
    for (const name in { ...locked[path].dependencies, ...locked[path].optionalDependencies }) {
      const nested = `${path}/node_modules/${name}`;
      paths.add(nested in locked ? nested : `node_modules/${name}`);
    }
  }
  const entries = [...paths].map((path) => [path, { ...locked[path], dev: undefined }]);
  const lock = { lockfileVersion: 3, packages: { '': manifest, ...Object.fromEntries(entries) } };
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
  writeFileSync(join(folder, 'package-lock.json'), JSON.stringify(lock));
  const flags = [
    '--prefix',
    folder,
    '--include=optional',
    '--legacy-peer-deps',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ];
  const { status } = spawnSync('npm', ['ci', ...flags], { stdio: ['ignore', 'ignore', 'inherit'] });
  return status === 0 ? join(folder, 'node_modules/typescript/bin/tsc') : undefined;
}

/** Under NODE_ENV=production or --omit=dev. There are no types to check against, so this only strips them. */
function buildToRun() {
  const folder = mkdtempSync(join(tmpdir(), 'breakwater-tsc-'));
  try {
    // A package needs its declarations.
    const compiler = !['pack', 'publish'].includes(process.env.npm_command) && borrowTools(folder);
    if (!compiler) {
      console.error('TypeScript is not installed, so dist/ was not built. To build it: npm ci --include=dev');
      return 1;
    }
    console.error('Building with tsc, without declarations');
    removeOrphans(filesIn('src'));
    const flags = '--noCheck --noResolve --declaration false --incremental false --tsBuildInfoFile null';
    const { status } = spawnSync(process.execPath, [compiler, ...flags.split(' ')], { stdio: 'inherit' });
    return (status ?? 1) || bundle(filesIn('src'), folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const compiler = findCompiler();
if (process.argv.includes('--pages')) process.exitCode = bundle(filesIn('src'));
else if (compiler) process.exitCode = build(compiler);
// Without sources, dist/ was built elsewhere or is yet to be.
else if (existsSync('src')) process.exitCode = buildToRun();

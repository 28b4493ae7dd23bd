// Installs the dependencies when they are missing or differ from the lockfile. It runs on a fresh
// clone, so it can import nothing but Node's own modules. An argument names a folder with its own package.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL(`../${process.argv[2] ?? ''}`, import.meta.url)));

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

function isInstalled() {
  const locked = Object.entries(readJson('package-lock.json').packages);
  const required = locked.filter(([path, { optional, link }]) => path && !optional && !link);
  try {
    // npm writes this file last, so an interrupted install lacks it.
    readJson('node_modules/.package-lock.json');
    return required.every(([path, { version }]) => readJson(`${path}/package.json`).version === version);
  } catch {
    return false;
  }
}

if (!isInstalled()) {
  console.error('Installing dependencies with npm ci');
  // NODE_ENV=production would leave out the compiler and the test tools.
  const flags = ['--include=dev', '--no-audit', '--no-fund'];
  // On Node 20, npm would print 200 lines of warnings about the engines that packages prefer.
  process.exitCode = spawnSync('npm', ['ci', ...flags, '--loglevel=error'], { stdio: 'inherit' }).status ?? 1;
}

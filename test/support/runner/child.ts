/** The process for one test file. It runs uvu's queue itself, to see the failures that uvu exits 0 on. */
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { openScope } from '../cleanup.js';
import { progress } from './progress.js';

type QueuedSuite = () => Promise<[errors: string | true, passed: number, skipped: number, total: number]>;

const [file, tempFolder, module = file] = process.argv.slice(2) as [string, string, string?];
// Set only now, so that tsx keeps its cache in the usual place.
process.env.TMPDIR = tempFolder;
// The channel to the runner must not keep alive a test that waits for something that can never come.
process.channel?.unref();

const queue: QueuedSuite[] = [];
Object.assign(globalThis, { UVU_DEFER: 1, UVU_QUEUE: [queue] });

const counts = { passed: 0, failed: 0, skipped: 0 };
function fail(reason: string): void {
  console.log(reason);
  counts.failed++;
}

const closeFile = openScope();
await import(pathToFileURL(module).href);
for (const runSuite of queue) {
  const [errors, passed, skipped, total] = await runSuite();
  counts.passed += passed;
  counts.skipped += skipped;
  counts.failed += total - passed;
  if (errors !== true) console.log(errors);
  else if (passed < total)
    console.log(`A hook threw, so ${total - passed} did not finish. uvu hides the error.`);
}
await closeFile(counts.failed > 0);

// To uvu, a test that called `skip()` passed.
for (const line of progress.skips) console.log(`Skipped ${line}`);
counts.passed -= progress.skips.length;
counts.skipped += progress.skips.length;

if (counts.passed + counts.failed + counts.skipped === 0) fail('No test ran.');
else if (progress.unrunSuites.size > 0) fail('A suite was never run: it lacks its .run().');
if (/\.only\s*\(/.test(readFileSync(file, 'utf8'))) fail('A .only keeps the other tests from running.');

process.send!({ counts }, () => process.exit(0));

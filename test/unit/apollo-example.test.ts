/** What the manual says of examples/apollo's change. test/install/stacks runs both apps. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { ROOT } from '../support/environment.js';
import { suite } from '../support/suite.js';

const test = suite("the Apollo example's change");
const cwd = join(ROOT, 'examples/apollo');
const read = (path: string) => readFileSync(join(cwd, path), 'utf8');
const change = read('change.diff').split('\n');
const isEdit = (line: string) => /^[+-](?!\+\+ |-- )/.test(line);

test('change.diff has every line that differs', () => {
  const args = ['diff', '--no-index', '--no-color', '--no-ext-diff', 'before', 'after'];
  const actual = spawnSync('git', args, { cwd, encoding: 'utf8' }).stdout.split('\n');
  assert.equal(change.filter(isEdit).sort(), actual.filter(isEdit).sort());
});

test('it takes under 30 lines beside the directives, and touches no resolver or batch function', () => {
  const written = change.filter(
    (line) => isEdit(line) && line[0] === '+' && !/@(cache|idempotent)/.test(line),
  );
  assert.ok(written.length > 0 && written.length < 30, `${written.length} lines`);
  for (const file of ['resolvers.ts', 'batches.ts']) assert.is(read(`after/${file}`), read(`before/${file}`));
});

test.run();

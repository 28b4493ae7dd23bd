import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { ROOT, suite } from '../support/index.js';
import { run } from './tools.js';

const test = suite('the Relay compiler');

// It is 118 MB, so it is no dependency. The same command without --validate rewrites the artifacts.
test('accepts the schema, and gives the artifacts that the client tests run', async () => {
  const { devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const compiler = `relay-compiler@${devDependencies['relay-runtime']}`;
  const output = await run(
    join(ROOT, 'test/clients/relay'),
    'npx',
    '--yes',
    compiler,
    'relay.config.json',
    '--validate',
  );
  assert.match(output, /compiled documents/i);
});

test.run();

import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { VERSION } from '../../../src/core/version.js';

test("the version that Postgres is told is the package's, and is three numbers", () => {
  const { version } = JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'));
  assert.is(VERSION, version);
  assert.match(VERSION, /^\d+\.\d+\.\d+$/);
});

test.run();

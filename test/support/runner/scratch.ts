import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { canEnter, postgresAccount } from '../../../src/cli/services/account.js';
import { afterOwnExit } from '../../../src/cli/services/watchdog.js';
import { onCleanup } from '../cleanup.js';

/** The folder for everything that one run writes. Removed on cleanup, or soon after the runner is killed. */
export function scratchFolder(): string {
  const parent = canEnter(postgresAccount(), tmpdir()) ? tmpdir() : '/tmp';
  const folder = mkdtempSync(join(parent, 'breakwater-test-'));
  chmodSync(folder, 0o711);
  // The pause lets the servers' own watchdogs end them first.
  const callOff = afterOwnExit('sleep 2; rm -rf "$1"', [folder]);
  onCleanup(() => {
    rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
    callOff();
  });
  return folder;
}

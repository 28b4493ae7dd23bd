import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning, readRecord, writeRecord } from './process-record.js';

/** Claims `folder` for this process, and returns the function that gives it up. */
export function lockFolder(folder: string): () => void {
  const claims = join(folder, 'claims');
  const mine = join(claims, randomUUID());
  const release = (): void => rmSync(mine, { force: true });

  // Each start writes its claim before it looks for others, so two at once cannot both go on.
  mkdirSync(claims, { recursive: true });
  writeRecord(mine, process.pid);
  for (const file of readdirSync(claims).map((name) => join(claims, name))) {
    const owner = readRecord(file);
    if (file === mine || !owner) continue;
    if (isRunning(owner)) {
      release();
      throw new Error(
        `Breakwater is already running on ${folder}, as process ${owner.pid}. Stop that first.`,
      );
    }
    rmSync(file, { force: true });
  }
  return release;
}

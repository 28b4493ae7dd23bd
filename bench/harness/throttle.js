// Holds a process to a share of one core, by stopping and continuing it. A thread of its own keeps the time.
import { once } from 'node:events';
import { isMainThread, Worker, workerData } from 'node:worker_threads';

const PERIOD_MS = 16;

/** Runs `use` while the process gets only `share` of the time. */
export async function throttled(pid, share, use) {
  const ended = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(new URL(import.meta.url), { workerData: { pid, share, ended } });
  const exited = once(worker, 'exit');
  await once(worker, 'online');
  try {
    return await use();
  } finally {
    Atomics.store(ended, 0, 1);
    await exited;
  }
}

if (!isMainThread) {
  const { pid, share, ended } = workerData;
  // A wake-up can come late, so each pause makes up for what the process has really had.
  const began = performance.now();
  for (let ranMs = 0; Atomics.load(ended, 0) === 0;) {
    const from = performance.now();
    Atomics.wait(ended, 0, 0, PERIOD_MS * share);
    process.kill(pid, 'SIGSTOP');
    ranMs += performance.now() - from;
    Atomics.wait(ended, 0, 0, Math.max(began + ranMs / share - performance.now(), 0));
    process.kill(pid, 'SIGCONT');
  }
}

// For `node --import`: on SIGUSR2 the event loop starts to spend most of its time blocked.
const STALL_MS = 250;
const BETWEEN_MS = 15;

function stall() {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, STALL_MS);
  console.log('stalled');
  setTimeout(stall, BETWEEN_MS);
}

process.once('SIGUSR2', stall);

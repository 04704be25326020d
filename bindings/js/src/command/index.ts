#!/usr/bin/env node
/**
 * The `gait` command. It runs on a thread of its own, so that this one can hear an interrupt, and
 * defer it while a file is half written.
 */
import { Worker } from 'node:worker_threads';
import { HOLDING, INTERRUPTED, type Start } from './shared.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const flags = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
let noted: NodeJS.Signals | undefined;

function endBy(signal: NodeJS.Signals): void {
  process.off(signal, note);
  // Windows cannot raise SIGHUP, and ends a process in the same way for every signal.
  process.kill(process.pid, process.platform === 'win32' ? 'SIGTERM' : signal);
}

function note(signal: NodeJS.Signals): void {
  noted = signal;
  Atomics.store(flags, INTERRUPTED, 1);
  if (!Atomics.load(flags, HOLDING)) endBy(signal);
}

for (const signal of SIGNALS) process.on(signal, note);

const workerData: Start = { words: process.argv.slice(2), flags };
// The thread writes to descriptors itself. Forwarding its streams would make those non-blocking.
const options = { workerData, stdout: true, stderr: true };
new Worker(new URL('./thread.js', import.meta.url), options).on('exit', (code) => {
  process.exitCode = code;
  if (noted) endBy(noted);
});

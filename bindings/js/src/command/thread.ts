/** Runs the command's C code, on Node.js's file system. See cli/platform/wasm/process.c. */
import { readFileSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import { instantiate } from '../convert/module.ts';
import { Exit } from '../convert/system.ts';
import { call } from '../native/call.ts';
import { within } from '../native/memory.ts';
import { nodeFiles } from './node-files.ts';
import { HOLDING, INTERRUPTED, type Start } from './shared.ts';

const { words, flags } = workerData as Start;

const isInterrupted = () => Atomics.load(flags, INTERRUPTED) !== 0;

function setHolding(holds: number): void {
  Atomics.store(flags, HOLDING, holds);
  if (isInterrupted()) throw new Exit(1); // The main thread then ends the process by the signal.
}

const isWindows = () => process.platform === 'win32';
const instance = await instantiate(nodeFiles, { setHolding, isInterrupted, isWindows });
const page =
  words[0] === 'view' ? readFileSync(new URL('./page.html', import.meta.url), 'utf8') : '';
try {
  process.exit(
    within(instance, () => call('gait_js_main', ['gait', ...words], words.length + 1, page)),
  );
} catch (error) {
  if (error instanceof Exit) process.exit(error.status);
  throw error;
}

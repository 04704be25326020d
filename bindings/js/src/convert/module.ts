/** Loads gait-convert.wasm. Each job gets a new instance, whose memory is dropped with it. */
import { prepare, type Instance } from '../native/memory.ts';
import { binary } from './binary.ts';
import { codecs, codecsReady } from './codecs.ts';
import { systemImports, type FileSystem } from './system.ts';

let compiled: Promise<WebAssembly.Module> | undefined;

/** What wasm/convert/job_glue.c and cli/platform/wasm/process.c import. */
interface Callbacks {
  progress?: (context: number, stage: number, done: number, total: number) => boolean;
  setHolding?: (holds: number) => void;
  isInterrupted?: () => boolean;
  isWindows?: () => boolean;
}

const never = () => false;
const DEFAULTS = {
  progress: () => true,
  setHolding: never,
  isInterrupted: never,
  isWindows: never,
};

export async function instantiate(files: FileSystem, callbacks?: Callbacks): Promise<Instance> {
  compiled ??= WebAssembly.compile(binary());
  const [module] = await Promise.all([compiled, codecsReady()]);
  const imports = { ...systemImports(files), codecs, process: { ...DEFAULTS, ...callbacks } };
  return prepare(await WebAssembly.instantiate(module, imports));
}

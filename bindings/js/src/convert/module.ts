/** Loads gait-convert.wasm. Each job gets a new instance, whose memory is dropped with it. */
import { prepare, type Instance } from '../native/memory.ts';
import { binary } from './binary.ts';
import { codecs, codecsReady } from './codecs.ts';
import { systemImports, type FileSystem } from './system.ts';

let compiled: Promise<WebAssembly.Module> | undefined;

/** `progress` is what wasm/convert/job_glue.c imports. */
export async function instantiate(
  files: FileSystem,
  progress: (context: number, stage: number, done: number, total: number) => boolean = () => true,
): Promise<Instance> {
  compiled ??= WebAssembly.compile(binary());
  const [module] = await Promise.all([compiled, codecsReady()]);
  const imports = { ...systemImports(files), codecs, job: { progress } };
  return prepare(await WebAssembly.instantiate(module, imports));
}

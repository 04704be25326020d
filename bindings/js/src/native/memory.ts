/**
 * The one WebAssembly instance, and access to its memory. Views of that memory are detached whenever
 * it grows. Arguments are put in scratch memory, which works as a stack.
 */
import { binary } from './binary.ts';
import type { Enums } from './generated.ts';
import type { Memory } from './types.ts';

/** The kind of a failure: a value of `gait_status`. */
export type ErrorCode = Exclude<Enums['gait_status'], 'ok'>;

/** Thrown when libgait refuses a call. The objects that were passed to it are unchanged. */
export class GaitError extends Error {
  override name = 'GaitError';

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

const SCRATCH_BYTES = 1 << 16; // Arguments that do not fit are allocated one by one.
const SCRATCH_ALIGNMENT = 8;
const MEMORY_LIMIT = 2 ** 31; // bytes, as in Wasm.cmake

/** libc's printf brings its file functions with it. libgait never uses them. */
const WASI_BAD_FILE = 8;
const refuse = () => WASI_BAD_FILE;
const NO_FILES = { fd_close: refuse, fd_seek: refuse, fd_write: refuse };

let instance: WebAssembly.Exports | undefined;
let loading: Promise<void> | undefined;
let bytes = new Uint8Array(0);
let view = new DataView(bytes.buffer);
let scratchTop = 0;
let scratchEnd = 0;
const oversized: number[] = [];

/** @internal Instantiates the module, once. `host` has the functions that wasm/glue.c imports. */
export function load(host: WebAssembly.ModuleImports): Promise<void> {
  const imports = { host, wasi_snapshot_preview1: NO_FILES };
  loading ??= WebAssembly.instantiate(binary(), imports).then((loaded) => {
    instance = loaded.instance.exports;
    scratchTop = allocate(SCRATCH_BYTES);
    scratchEnd = scratchTop + SCRATCH_BYTES;
  });
  return loading;
}

function exported(name: string): WebAssembly.ExportValue | undefined {
  if (!instance) throw new Error('gait is not loaded: await init() first');
  return instance[name];
}

/** @internal A C function as WebAssembly has it, with nothing converted. See call.ts. */
export const rawFunction = (name: string) => exported(name) as (...values: number[]) => number;

/** @internal The memory's bytes. Keep neither this nor `data()` across anything that allocates. */
export function heap(): Uint8Array<ArrayBuffer> {
  const isDetached = bytes.length === 0;
  if (isDetached) {
    bytes = new Uint8Array((exported('memory') as WebAssembly.Memory).buffer);
    view = new DataView(bytes.buffer);
  }
  return bytes;
}

/** @internal */
export function data(): DataView {
  heap();
  return view;
}

/** The size of WebAssembly's memory, in bytes. It grows as needed, and freed memory is reused. */
export const memorySize = (): number => heap().length;

/** @internal Allocates a block that lasts until it is passed to gait_js_free. */
export function allocate(size: number): Memory {
  const pointer = size < MEMORY_LIMIT ? rawFunction('gait_js_allocate')(Math.max(size, 1)) : 0;
  if (!pointer) throw new GaitError('memory', `out of memory for ${size} bytes`);
  return pointer as Memory;
}

/** @internal Allocates a block that lasts until the innermost `scoped` ends. */
export function scratch(size: number): Memory {
  const start = scratchTop;
  const end = start + Math.ceil(size / SCRATCH_ALIGNMENT) * SCRATCH_ALIGNMENT;
  if (end <= scratchEnd) {
    scratchTop = end;
    return start as Memory;
  }
  const pointer = allocate(size);
  oversized.push(pointer);
  return pointer;
}

/** @internal Runs `work`, then frees the scratch memory that it took. */
export function scoped<T>(work: () => T): T {
  const top = scratchTop;
  const count = oversized.length;
  try {
    return work();
  } finally {
    scratchTop = top;
    while (oversized.length > count) rawFunction('gait_js_free')(oversized.pop() ?? 0);
  }
}

/** @internal Copies an array's bytes into a block from `reserve`. */
export function copyIn(array: ArrayBufferView, reserve = scratch): Memory {
  // Reserving may grow memory, which would detach an array that is a view of it.
  const whole = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  const source = array.buffer === heap().buffer ? whole.slice() : whole;
  const pointer = reserve(source.length);
  heap().set(source, pointer);
  return pointer;
}

/** @internal A view of floats in memory. The next allocation may detach it. */
export const floatsAt = (pointer: number, count: number) =>
  new Float32Array(heap().buffer, pointer, count);

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** @internal Copies a string to scratch memory. */
export const textIn = (text: string) => copyIn(encoder.encode(text + '\0'));

/** @internal Reads a C string. NULL gives "". */
export const textAt = (pointer: number): string =>
  pointer ? decoder.decode(heap().subarray(pointer, heap().indexOf(0, pointer))) : '';

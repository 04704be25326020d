/**
 * The WebAssembly instance in use, and access to its memory. Views of that memory are detached
 * whenever it grows. Arguments are put in scratch memory, which works as a stack.
 *
 * That instance is the runtime's, except while a conversion runs in one of its own.
 */
import type { Enums } from './generated.ts';
import type { Memory } from './types.ts';

/** The kind of a failure: a value of `gait_status`. */
export type ErrorCode = Exclude<Enums['gait_status'], 'ok'>;

/** Thrown when libgait refuses a call. The objects that were passed to it are unchanged. */
export class GaitError extends Error {
  /** The name of its class. */
  override name = 'GaitError';

  constructor(
    /** The kind of failure, which stays the same between versions. */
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

/** @internal */
export interface Instance {
  readonly exports: WebAssembly.Exports;
  bytes: Uint8Array<ArrayBuffer>;
  view: DataView;
  scratchTop: number;
  scratchEnd: number;
  readonly oversized: number[];
}

let runtime: Instance | undefined;
let borrowed: Instance | undefined;
let loading: Promise<void> | undefined;

function current(): Instance {
  const instance = borrowed ?? runtime;
  if (!instance) throw new Error('gait is not loaded: await init() first');
  return instance;
}

/** @internal Runs `work` with calls going to an instance, or to the runtime if that is undefined. */
export function within<T>(instance: Instance | undefined, work: () => T): T {
  const before = borrowed;
  borrowed = instance;
  try {
    return work();
  } finally {
    borrowed = before;
  }
}

/** @internal Gives a new instance its scratch memory. */
export function prepare({ exports }: WebAssembly.Instance): Instance {
  const bytes = new Uint8Array(0);
  const view = new DataView(bytes.buffer);
  const instance = { exports, bytes, view, scratchTop: 0, scratchEnd: 0, oversized: [] };
  instance.scratchTop = within(instance, () => allocate(SCRATCH_BYTES));
  instance.scratchEnd = instance.scratchTop + SCRATCH_BYTES;
  return instance;
}

/** @internal Instantiates the runtime, once. `host` has the functions that wasm/glue.c imports. */
export function load(binary: () => BufferSource, host: WebAssembly.ModuleImports): Promise<void> {
  const imports = { host, wasi_snapshot_preview1: NO_FILES };
  loading ??= WebAssembly.instantiate(binary(), imports).then(({ instance }) => {
    runtime = prepare(instance);
  });
  return loading;
}

/** @internal A C function as WebAssembly has it, with nothing converted. See call.ts. */
export const rawFunction = (name: string) =>
  current().exports[name] as (...values: number[]) => number;

/** @internal The memory's bytes. Keep neither this nor `data()` across anything that allocates. */
export function heap(): Uint8Array<ArrayBuffer> {
  const instance = current();
  const isDetached = instance.bytes.length === 0;
  if (isDetached) {
    instance.bytes = new Uint8Array((instance.exports.memory as WebAssembly.Memory).buffer);
    instance.view = new DataView(instance.bytes.buffer);
  }
  return instance.bytes;
}

/** @internal */
export function data(): DataView {
  heap();
  return current().view;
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
  const instance = current();
  const start = instance.scratchTop;
  const end = start + Math.ceil(size / SCRATCH_ALIGNMENT) * SCRATCH_ALIGNMENT;
  if (end <= instance.scratchEnd) {
    instance.scratchTop = end;
    return start as Memory;
  }
  const pointer = allocate(size);
  instance.oversized.push(pointer);
  return pointer;
}

/** @internal Runs `work`, then frees the scratch memory that it took. */
export function scoped<T>(work: () => T): T {
  const instance = current();
  const { scratchTop, oversized } = instance;
  const count = oversized.length;
  try {
    return work();
  } finally {
    instance.scratchTop = scratchTop;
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

/** @internal A view of bytes in memory. The next allocation may detach it. */
export const bytesAt = (pointer: number, size: number) => heap().subarray(pointer, pointer + size);

/** @internal A view of floats in memory. The next allocation may detach it. */
export const floatsAt = (pointer: number, count: number) =>
  new Float32Array(heap().buffer, pointer, count);

/** @internal A copy of doubles in memory. */
export const doublesAt = (pointer: number, count: number): number[] => [
  ...new Float64Array(heap().buffer, pointer, count),
];

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** @internal Copies a string to scratch memory. */
export const textIn = (text: string) => copyIn(encoder.encode(text + '\0'));

/** @internal Reads a C string. NULL gives "". */
export const textAt = (pointer: number): string =>
  pointer ? decoder.decode(heap().subarray(pointer, heap().indexOf(0, pointer))) : '';

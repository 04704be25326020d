/** The one WebAssembly instance, and access to its memory, which moves whenever it grows. */
import { binary } from './binary.ts';
import type { Functions } from './functions.ts';

/** What went wrong, by the names of `gait_status`. */
export type ErrorCode = (typeof CODES)[number];
const CODES = ['memory', 'argument', 'not found', 'data', 'unsupported', 'limit', 'io'] as const;

/** A call that libgait refused. The objects that it was given are as they were. */
export class GaitError extends Error {
  override name = 'GaitError';

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** @internal */
export const failure = (status: number, message: string) =>
  new GaitError(CODES[status - 1] ?? 'data', message);

const SCRATCH_BYTES = 1 << 16; // arguments that are larger are allocated one by one

let instance: (Functions & { memory: WebAssembly.Memory }) | undefined;
let loading: Promise<void> | undefined;
let bytes = new Uint8Array(0);
let view = new DataView(bytes.buffer);
let scratchTop = 0;
let scratchEnd = 0;
const oversized: number[] = [];

/** @internal */
export function load(host: WebAssembly.ModuleImports): Promise<void> {
  loading ??= WebAssembly.instantiate(binary(), { host }).then((loaded) => {
    instance = loaded.instance.exports as unknown as typeof instance;
    scratchTop = allocate(SCRATCH_BYTES);
    scratchEnd = scratchTop + SCRATCH_BYTES;
  });
  return loading;
}

/** @internal */
export function functions() {
  if (!instance) throw new Error('gait is not loaded: await init() first');
  return instance;
}

/** @internal Memory as it is now. Keep neither this nor `data()` across anything that allocates. */
export function heap(): Uint8Array<ArrayBuffer> {
  if (bytes.length === 0) {
    // Growing has detached the old buffer.
    bytes = new Uint8Array(functions().memory.buffer);
    view = new DataView(bytes.buffer);
  }
  return bytes;
}

/** @internal */
export function data(): DataView {
  heap();
  return view;
}

/** The bytes of WebAssembly memory. It grows as needed; what is freed is used again. */
export const memorySize = (): number => heap().length;

/** @internal */
export function allocate(size: number): number {
  const pointer = size < 2 ** 31 ? functions().malloc(Math.max(size, 1)) : 0;
  if (!pointer) throw new GaitError('memory', `out of memory for ${size} bytes`);
  return pointer;
}

/** @internal Room that lasts until the innermost `scoped` ends. */
export function scratch(size: number): number {
  const rounded = Math.ceil(size / 8) * 8;
  if (scratchTop + rounded <= scratchEnd) return (scratchTop += rounded) - rounded;
  const pointer = allocate(size);
  oversized.push(pointer);
  return pointer;
}

/** @internal */
export function scoped<T>(work: () => T): T {
  const top = scratchTop;
  const count = oversized.length;
  try {
    return work();
  } finally {
    scratchTop = top;
    while (oversized.length > count) functions().free(oversized.pop() ?? 0);
  }
}

/** @internal */
export function copyIn(array: ArrayBufferView, reserve = scratch): number {
  // Reserving may grow memory, and so detach an array that is a view of it.
  const whole = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  const source = array.buffer === heap().buffer ? whole.slice() : whole;
  const pointer = reserve(source.length);
  heap().set(source, pointer);
  return pointer;
}

/** @internal A view, which the next allocation may detach. */
export const floatsAt = (pointer: number, count: number) =>
  new Float32Array(heap().buffer, pointer, count);

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** @internal */
export const textIn = (text: string) => copyIn(encoder.encode(text + '\0'));

/** @internal */
export function textAt(pointer: number): string {
  const start = pointer;
  return start ? decoder.decode(heap().subarray(start, heap().indexOf(0, start))) : '';
}

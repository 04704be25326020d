/**
 * Converts between JavaScript values and C values in memory. Each generated type description is
 * turned into a codec once, so that a call does not have to interpret it again.
 */
import { ENUMS, GAIT_AUTO, LAYOUTS, type Inputs, type Outputs } from './generated.ts';
import { bytesAt, copyIn, data, heap, rawFunction, scoped, scratch } from './memory.ts';
import { textAt, textIn } from './memory.ts';
import type { CType, Handle, Pointer, Scalar, StructLayout } from './types.ts';

/** The fields of a struct that a user may set: all but pointers to C objects and callbacks. */
export type Options<Name extends keyof Inputs> = {
  [
    Key in keyof Inputs[Name] as Extract<Inputs[Name][Key], Handle> extends never ? Key : never
  ]: Inputs[Name][Key];
};

/** @internal How the values of one C type cross between JavaScript and WebAssembly. */
export interface Codec {
  /** In bytes. */
  readonly size: number;
  /** Reads a value from memory. The pointers in a struct are left out. */
  read(at: number): unknown;
  /** Writes a value to memory. Fields and elements that are undefined keep their old values. */
  write(at: number, value: unknown): void;
  /** Converts a value to an argument. Strings, arrays and structs are put in scratch memory. */
  toArgument(value: unknown): number;
  /** Converts the result of a function. For a struct, that is its address. */
  fromResult(number: number): unknown;
  /** Allocates one in scratch memory, set to the type's defaults or else to zero. */
  reserve(): number;
}

type Fields = Record<string, unknown>;

interface Storage {
  Array: { new (numbers: ArrayLike<number>): ArrayBufferView; BYTES_PER_ELEMENT: number };
  get: (at: number) => number;
  set: (at: number, number: number) => void;
}

/* eslint-disable @typescript-eslint/no-confusing-void-expression -- one line for each type */
// prettier-ignore
const STORAGE: Record<Scalar, Storage> = {
  i8: { Array: Int8Array, get: (at) => data().getInt8(at), set: (at, n) => data().setInt8(at, n) },
  u8: { Array: Uint8Array, get: (at) => data().getUint8(at), set: (at, n) => data().setUint8(at, n) },
  i16: { Array: Int16Array, get: (at) => data().getInt16(at, true), set: (at, n) => data().setInt16(at, n, true) },
  u16: { Array: Uint16Array, get: (at) => data().getUint16(at, true), set: (at, n) => data().setUint16(at, n, true) },
  i32: { Array: Int32Array, get: (at) => data().getInt32(at, true), set: (at, n) => data().setInt32(at, n, true) },
  u32: { Array: Uint32Array, get: (at) => data().getUint32(at, true), set: (at, n) => data().setUint32(at, n, true) },
  f32: { Array: Float32Array, get: (at) => data().getFloat32(at, true), set: (at, n) => data().setFloat32(at, n, true) },
  f64: { Array: Float64Array, get: (at) => data().getFloat64(at, true), set: (at, n) => data().setFloat64(at, n, true) },
};
/* eslint-enable @typescript-eslint/no-confusing-void-expression */

const isScalar = (kind: string): kind is Scalar => kind in STORAGE;

function zeroed(size: number): number {
  const at = scratch(size);
  heap().fill(0, at, at + size);
  return at;
}

/** The codec of a type that is a single number in C. */
function numberCodec(
  scalar: Scalar,
  toArgument: Codec['toArgument'],
  fromResult: Codec['fromResult'],
): Codec {
  const { Array, get, set } = STORAGE[scalar];
  return {
    size: Array.BYTES_PER_ELEMENT,
    read: (at) => fromResult(get(at)),
    write: (at, value) => {
      set(at, toArgument(value));
    },
    toArgument,
    fromResult,
    reserve: () => zeroed(Array.BYTES_PER_ELEMENT),
  };
}

/** The codec of a struct or an array, which is passed by its address. */
function blockCodec(
  size: number,
  read: Codec['read'],
  write: Codec['write'],
  init?: string,
): Codec {
  function reserve(): number {
    if (!init) return zeroed(size);
    const at = scratch(size);
    rawFunction(init)(at, size);
    return at;
  }
  function toArgument(value: unknown): number {
    const at = reserve();
    if (value !== undefined) write(at, value);
    return at;
  }
  return { size, read, write, toArgument, fromResult: read, reserve };
}

function enumCodec(name: string): Codec {
  const values = new Map<unknown, number>(Object.entries(ENUMS[name] ?? {}));
  const names = new Map([...values].map(([key, value]) => [value, key]));
  function toArgument(key: unknown): number {
    const value = values.get(key);
    if (value !== undefined) return value;
    throw new TypeError(`"${String(key)}" is none of: ${[...values.keys()].join(', ')}`);
  }
  return numberCodec('i32', toArgument, (number) => names.get(number));
}

function pointerCodec(name: string, target: CType | undefined): Codec {
  // This waits for the first use, because a struct may point to its own type.
  let codec: Codec | undefined;
  function toArgument(value: unknown): number {
    if (value === undefined) return 0;
    if (typeof value === 'number') return value;
    const { pointer } = value as Partial<Handle>;
    if (pointer !== undefined) return pointer;
    if (name === 'void' && ArrayBuffer.isView(value)) return copyIn(value);
    if (!target) throw new TypeError('expected an object that gait made');
    const list = value as ArrayLike<number>;
    if (isScalar(target.kind)) return copyIn(new STORAGE[target.kind].Array(list));
    codec ??= codecOf(target);
    if (target.kind === 'struct')
      return ArrayBuffer.isView(value) ? copyIn(value) : codec.toArgument(value);
    return copyIn(Int32Array.from(list, (item) => codec?.toArgument(item) ?? 0));
  }
  return numberCodec('i32', toArgument, Number);
}

function arrayCodec(element: Codec, length: number, keys?: string[]): Codec {
  function read(at: number): unknown {
    const items = Array.from({ length }, (_, i) => element.read(at + i * element.size));
    return keys ? Object.fromEntries(keys.map((key, i) => [key, items[i]])) : items;
  }
  function write(at: number, items: unknown): void {
    for (const key of keys ? Object.keys(items as Fields) : [])
      if (!keys?.includes(key)) throw new TypeError(`"${key}" is none of: ${String(keys)}`);
    for (let i = 0; i < length; i++) {
      const item = (items as Fields)[keys?.[i] ?? i];
      if (item !== undefined) element.write(at + i * element.size, item);
    }
  }
  return blockCodec(length * element.size, read, write);
}

/** Options must all be known. A plain struct, such as a vector, may come from any object. */
function makeStructCodec({ size, init, fields }: StructLayout): Codec {
  const members = Object.entries(fields).map(([key, { type, offset, lengthOf }]) => {
    return { key, offset, lengthOf, codec: codecOf(type), isPointer: type.kind === 'pointer' };
  });
  function read(at: number): Fields {
    const values: Fields = {};
    for (const { key, offset, codec, isPointer } of members)
      if (!isPointer) values[key] = codec.read(at + offset);
    return values;
  }
  function write(at: number, given: unknown): void {
    const values = given as Fields;
    if (init)
      for (const key of Object.keys(values))
        if (!Object.hasOwn(fields, key)) throw new TypeError(`there is no option "${key}"`);
    for (const { key, offset, lengthOf, codec, isPointer } of members) {
      const value = lengthOf ? (values[lengthOf] as unknown[] | undefined)?.length : values[key];
      if (value === undefined) continue;
      // A number here would be taken for an address.
      if (isPointer && typeof value !== 'object')
        throw new TypeError(`the option "${key}" must be an object or an array`);
      codec.write(at + offset, value);
    }
  }
  return blockCodec(size, read, write, init);
}

const structCodecs = new Map<string, Codec>();

/** @internal */
export function structCodec(name: keyof Outputs): Codec {
  let codec = structCodecs.get(name);
  if (!codec) {
    codec = makeStructCodec(LAYOUTS[name] as StructLayout);
    structCodecs.set(name, codec);
  }
  return codec;
}

/** @internal */
export function codecOf(type: CType): Codec {
  switch (type.kind) {
    case 'bool':
      return numberCodec('u8', (value) => (value ? 1 : 0), Boolean);
    case 'flag':
      return numberCodec(
        'i32',
        (value) => (type.orAuto && value === 'auto' ? GAIT_AUTO : Number(Boolean(value))),
        (number) => (type.orAuto && number === GAIT_AUTO ? 'auto' : number !== 0),
      );
    case 'text':
      return numberCodec(
        'i32',
        (text) => (text === undefined ? 0 : textIn(text as string)),
        textAt,
      );
    case 'chars':
      return blockCodec(type.length, textAt, () => {
        throw new TypeError('a char array can only be read');
      });
    case 'enum':
      return enumCodec(type.name);
    case 'struct':
      return structCodec(type.name as keyof Outputs);
    case 'array':
      return arrayCodec(codecOf(type.of), type.length, type.keys);
    case 'pointer':
      return pointerCodec(type.name, type.to);
    case 'u32':
      return numberCodec('u32', Number, (number) => number >>> 0);
    default:
      return numberCodec(type.kind, Number, Number);
  }
}

/** @internal A C variable in scratch memory, for a function to store a result in. */
export interface Variable<Name extends string, Value> extends Handle<Name> {
  read(): Value;
}

const variable = (codec: Codec, at = codec.reserve()) => ({
  pointer: at as Pointer,
  read: () => codec.read(at),
});

/** @internal */
export const doubleVariable = () =>
  variable(codecOf({ kind: 'f64' })) as Variable<'double', number>;

/** @internal For an `int`, a `size_t` or a pointer. */
export function intVariable(value = 0) {
  const codec = codecOf({ kind: 'i32' });
  const at = codec.reserve();
  codec.write(at, value);
  return variable(codec, at) as Variable<never, number>;
}

/** @internal Copies the state block whose address `find` returns, and whose size it stores. */
export function copyOfBlock(find: (size: Variable<never, number>) => number): Uint8Array {
  return scoped(() => {
    const size = intVariable();
    return bytesAt(find(size), size.read()).slice();
  });
}

/** @internal */
export const boolVariable = () => variable(codecOf({ kind: 'bool' })) as Variable<never, boolean>;

/** @internal */
export function structVariable<Name extends keyof Outputs>(name: Name, value?: Inputs[Name]) {
  const codec = structCodec(name);
  return variable(codec, codec.toArgument(value)) as Variable<Name, Outputs[Name]>;
}

/** @internal Reads a struct that C has filled or passed to a callback. */
export const readStruct = <Name extends keyof Outputs>(name: Name, at: number) =>
  structCodec(name).read(at) as Outputs[Name];

/** @internal The address of each struct in a C array. NULL has none. */
export const addressesOf = (name: keyof Outputs, array: number, count: number): number[] =>
  Array.from({ length: array ? count : 0 }, (_, i) => array + i * structCodec(name).size);

/** @internal Fills a struct that C has passed to a callback. */
export function fillStruct<Name extends keyof Inputs>(name: Name, at: number, value: Inputs[Name]) {
  structCodec(name).write(at, value);
}

/** @internal Reads a pointer field of a struct. */
export function pointerField<Name extends keyof Inputs>(
  name: Name,
  struct: Handle<Name> | number,
  field: keyof Inputs[Name] & string,
): number {
  const at = typeof struct === 'number' ? struct : struct.pointer;
  return STORAGE.i32.get(at + (LAYOUTS[name]?.fields[field]?.offset ?? NaN));
}
